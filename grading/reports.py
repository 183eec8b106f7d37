"""A stored run's figures, for pages, the API and the command line alike."""

from dataclasses import asdict
from typing import Any

from grading.metrics import Outcomes, headline
from grading.models import Run
from grading.tools.marks import describe_passes
from stumper.inference.progress import progress_of


def outcomes_of(run: Run) -> Outcomes:
    """In the release's order. An attempt that is not done counts as unscored."""
    rows = run.job.attempts.order_by("pk").values_list("problem", "correct", "confidence")
    return Outcomes.from_rows(rows.iterator())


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
        **asdict(headline(outcomes_of(run))),
        **describe_passes(run),
        "complete": progress.is_complete,
        "pending": progress.pending,
        "per_second": progress.per_second,
        "seconds_left": progress.seconds_left,
        "unscored_reasons": {group.reason: group.count for group in progress.unscored},
        "errors": {group.reason: group.example for group in progress.unscored},
        **describe_run(run),
    }
