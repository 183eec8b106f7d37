"""A release's runs, ranked."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import QuerySet

from curation.models import ModelPolicy, Release, Screening
from curation.screening.results import panel_jobs
from grading.conditions import settings_of
from grading.keeping import key_for
from grading.metrics import shared_ranks
from grading.models import Run
from grading.results import Result, results_of
from stumper.inference.models import Job
from stumper.inference.prompts import JUDGE_PROMPT_NAME
from stumper.inference.protocols import Protocol
from stumper.keeping import kept


@dataclass(frozen=True)
class Entry:
    run: Run
    result: Result
    on_panel: bool
    why_unranked: str
    rank: int | None = None

    @property
    def settings(self) -> str:
        return settings_of(self.run)


@dataclass(frozen=True)
class Leaderboard:
    release: Release
    text_only: bool
    has_images: bool
    prompts: list[str]  # Of all the release's runs, shown or not.
    entries: list[Entry]

    @property
    def warnings(self) -> list[str]:
        """The ways in which the runs shown were not treated alike."""
        runs = [entry.run for entry in self.entries]
        found = []
        if len(prompts := sorted({run.prompt for run in runs})) > 1:
            found.append(f"These runs had different prompts: {', '.join(prompts)}.")
        elif prompts == ["unknown"] and len(runs) > 1:
            found.append("These runs were imported, and may have had different prompts.")
        if len({_marking(run) for run in runs}) > 1:
            found.append("These runs were not all marked in the same way.")
        return found


def leaderboard_of(
    release: Release, runs: QuerySet[Run], *, text_only: bool = False, prompt: str = ""
) -> Leaderboard:
    """One entry for each model and prompt among `runs`."""
    every = list(runs.filter(release=release).order_by("pk"))
    wanted, prompts = _of_one_protocol(every, prompt)
    has_images = release.has_images
    results, panel = results_of(wanted, text_only=text_only and has_images), panel_of(release)
    entries = [
        Entry(
            run,
            result,
            on_panel=run.job.model.model_id in panel,
            why_unranked=_why_unranked(run, result, text_only),
        )
        for run in wanted
        if (result := results.get(run.pk))
        and not (result.open and run.job.state == Job.State.CANCELLED)
    ]
    return Leaderboard(
        release=release,
        text_only=text_only,
        has_images=has_images,
        prompts=prompts,
        entries=_ranked(_one_for_each_model(entries, release)),
    )


def _of_one_protocol(runs: list[Run], prompt: str) -> tuple[list[Run], list[str]]:
    """The runs to show, and what `prompt` can be. The name of the tool protocol means all its runs.

    Runs with and without the tool are never ranked together.
    """
    with_tool = [run for run in runs if run.job.tools]
    plain = [run for run in runs if not run.job.tools]
    groups = {name: [r for r in runs if r.prompt == name] for name in {r.prompt for r in runs}}
    prompts = sorted(groups) + ([Protocol.PYTHON_TOOL.value] if with_tool and plain else [])
    groups |= {"": plain or with_tool, Protocol.PYTHON_TOOL: with_tool}
    return groups.get(prompt, []), prompts


def _why_unranked(run: Run, result: Result, text_only: bool) -> str:
    if result.open:
        return "incomplete"
    return "text only" if run.is_text_only and not text_only else ""


def _marking(run: Run) -> tuple[int | None, bool, str]:
    return run.job.judge_id, run.job.uses_rules, run.judge_prompt


def _one_for_each_model(entries: Sequence[Entry], release: Release) -> list[Entry]:
    """Chosen without looking at the score, so that trying several judges gains nothing."""
    policy = ModelPolicy.objects.filter(benchmark=release.benchmark_id)
    judge = policy.values_list("judge", flat=True).first()

    def preference(entry: Entry) -> tuple[bool, bool, int, int]:
        is_usual = _marking(entry.run) == (judge, True, JUDGE_PROMPT_NAME if judge else "")
        return not entry.why_unranked, is_usual, entry.run.repeats, -entry.run.pk

    best = {(e.run.job.model_id, e.run.prompt): e for e in sorted(entries, key=preference)}
    return list(best.values())


def _ranked(entries: list[Entry]) -> list[Entry]:
    entries.sort(key=lambda e: (-(e.result.figures.accuracy_all or 0), e.run.pk))
    complete = [entry for entry in entries if not entry.why_unranked]
    key = key_for("ranks", *(entry.result.key for entry in complete))
    ranks = kept(key, lambda: shared_ranks([entry.result.outcomes for entry in complete]))
    ranked = [replace(entry, rank=rank) for entry, rank in zip(complete, ranks, strict=True)]
    return ranked + [entry for entry in entries if entry.why_unranked]


def panel_of(release: Release) -> set[str]:
    """The ids of the models that screened any version of any of its questions."""

    def read() -> set[str]:
        questions = release.items.values("revision__question")
        jobs = panel_jobs(Screening.objects.filter(revision__question__in=questions))
        return set(jobs.values_list("model__model_id", flat=True).distinct())

    screened = Screening.jobs.through.objects.count()  # These rows are only ever added.
    return kept(("panel", release.pk, release.sealed_at, screened), read)


def describe_leaderboard(board: Leaderboard) -> dict[str, Any]:
    return {
        "release": board.release.name,
        "content_hash": board.release.content_hash,
        "text_only": board.text_only,
        "warnings": board.warnings,
        "entries": [
            {
                "rank": entry.rank,
                "why_unranked": entry.why_unranked or None,
                "run": entry.run.pk,
                "model": str(entry.run.job.model),
                "settings": entry.settings,
                "protocol": entry.run.job.protocol.value,
                "prompt": entry.run.prompt,
                "marking": entry.run.marking,
                "on_panel": entry.on_panel,
                "marked_by_hand": entry.result.marked_by_hand,
                **asdict(entry.result.figures),
                "usage": asdict(entry.result.usage),
            }
            for entry in board.entries
        ],
    }
