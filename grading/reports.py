"""A stored run's figures, for pages, the API and the command line alike."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import Count, Q

from grading.keeping import kept_by_run, kept_for
from grading.metrics import CalibrationReport, calibration_report
from grading.models import Run
from grading.results import IS_OPEN, result_of
from grading.tools.marks import describe_passes
from stumper.inference.models import Attempt
from stumper.inference.progress import progress_of

TALLY = {
    "attempts": Count("pk"),
    "right": Count("pk", filter=Q(correct=True)),
    "scored": Count("correct"),
    "unscored": Count("pk", filter=Q(correct=None)),
    "open": Count("pk", filter=IS_OPEN),
}


def tallies_of(runs: Sequence[Run]) -> dict[int, dict[str, float]]:
    """By run, the few counts that are quick to get while it is running."""

    def read(new: Sequence[Run]) -> dict[int, dict[str, float]]:
        run_of = {run.job_id: run.pk for run in new}
        rows: Iterable[Any] = Attempt.objects.filter(job__in=run_of).values("job").annotate(**TALLY)
        return {run_of[t["job"]]: {**t, "percent": 100 * t["right"] / t["attempts"]} for t in rows}

    return kept_by_run("tally", runs, read)


def calibration_of(run: Run) -> CalibrationReport | None:
    return kept_for("calibration", [run], lambda: calibration_report(result_of(run).outcomes))


def sources_of(run: Run) -> dict[int, int]:
    """How many of its verdicts come from each source."""
    counts = run.job.attempts.values_list("verdict__source").annotate(Count("pk"))
    return kept_for("sources", [run], lambda: dict(counts))


def describe_run(run: Run) -> dict[str, Any]:
    job = run.job
    return {
        "id": run.pk,
        "benchmark": run.benchmark.slug,
        "release": run.release.name,
        "content_hash": run.release.content_hash,
        "model": str(job.model),
        "judge": job.judge and str(job.judge),
        "uses_rules": job.uses_rules,
        "prompt": run.prompt,
        "protocol": job.protocol,
        "tool_settings": job.tools or None,
        "judge_prompt": run.judge_prompt or None,
        "imported": run.is_imported,
        "repeats": run.repeats,
        "text_only": run.is_text_only,
        "describe_images": run.job.describes_images,
        "state": job.state,
        "notice": job.notice,
        "budget": job.budget,
        "cost": run.spent,
        "calls_of_unknown_cost": job.calls_of_unknown_cost,
        "failed_calls": job.failed_calls,
    }


def report_run(run: Run) -> dict[str, Any]:
    progress = progress_of(run.job)
    return {
        **asdict(result_of(run).figures),
        **describe_passes(run),
        "complete": progress.is_complete,
        "pending": progress.pending,
        "per_second": progress.per_second,
        "seconds_left": progress.seconds_left,
        "unscored_reasons": {group.reason: group.count for group in progress.unscored},
        "errors": {group.reason: group.example for group in progress.unscored},
        **describe_run(run),
    }
