"""All that leaves a private set. Pages, the API, commands and publications read it from here."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import TextChoices

from curation.models import Release
from curation.releases.statistics import MIN_SLICE
from grading.exports.summaries import ACCURACY_NOTE
from grading.exports.typesetting import Table
from grading.leaderboard import leaderboard_of
from grading.models import Disclosure, Run
from grading.private.disclosure import RUN_PARTS, disclosures_of
from grading.results import Result, results_of
from stumper.filters import interval, number, percent
from stumper.intervals import Interval

STAND_IN_NOTE = (
    f"‡ From another private set, which differs in fewer than {MIN_SLICE} questions. "
    "A new total would give those away."
)


class Status(TextChoices):
    COMPLETE = "complete"
    STAND_IN = "stand_in", "From another set"
    WITHHELD = "withheld", "Withheld: too few questions"
    RUNNING = "running"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True)
class Figures:
    """No tokens, cost or time: those would tell the length of a question or a reply."""

    questions: int
    unscored: int
    accuracy_all: float
    accuracy_all_ci: Interval
    rms_calibration_error: float | None


@dataclass(frozen=True)
class Total:
    run: Run
    status: Status
    counted: Run | None = None  # The run that the figures come from.
    figures: Figures | None = None

    @property
    def is_stand_in(self) -> bool:
        return self.status == Status.STAND_IN


def totals_of(release: Release) -> list[Total]:
    """One for each model and prompt, the best first."""
    runs = release.runs.select_related(*RUN_PARTS)
    protocols = (runs.filter(job__tools={}), runs.exclude(job__tools={}))
    entries = [
        e for some in protocols if some.exists() for e in leaderboard_of(release, some).entries
    ]
    disclosures = disclosures_of(
        release,
        complete=[entry.run for entry in entries if not entry.result.open],
        incomplete=[entry.run for entry in entries if entry.result.open],
    )
    earlier = [each.too_close_to for each in disclosures.values() if each.too_close_to]
    results = results_of(earlier, text_only=False) | {e.run.pk: e.result for e in entries}
    totals = [_total(entry.run, disclosures.get(entry.run.pk), results) for entry in entries]
    # The leaderboard's order would tell of scores that are unfinished or withheld.
    return sorted(totals, key=_order)


def _order(total: Total) -> tuple[bool, float, int]:
    score = total.figures.accuracy_all if total.figures else -1
    return bool(total.run.job.tools), -score, total.run.pk


def _total(run: Run, disclosure: Disclosure | None, results: dict[int, Result]) -> Total:
    counted, status = run, Status.COMPLETE
    if disclosure and not disclosure.is_shown:
        earlier = disclosure.too_close_to
        if not earlier or earlier.is_text_only != run.is_text_only:
            return Total(run, Status.WITHHELD)
        counted, status = earlier, Status.STAND_IN
    if results[counted.pk].open:
        return Total(run, Status.RUNNING if run.job.is_running else Status.INCOMPLETE)
    return Total(run, status, counted, _figures(results[counted.pk]))


def _figures(result: Result) -> Figures:
    exact = result.figures
    assert exact.accuracy_all is not None and exact.accuracy_all_ci
    low, high = exact.accuracy_all_ci
    stated = result.outcomes.per_question(result.outcomes.has_confidence)
    error = exact.rms_calibration_error if (stated > 0).sum() >= MIN_SLICE else None
    return Figures(
        questions=exact.questions,
        unscored=exact.unscored,
        accuracy_all=round(exact.accuracy_all, 1),
        accuracy_all_ci=(round(low, 1), round(high, 1)),
        rms_calibration_error=error and round(error, 1),
    )


def describe_total(total: Total) -> dict[str, Any]:
    return {
        "model": str(total.run.job.model),
        "prompt": total.run.prompt,
        "text_only": total.run.is_text_only,
        "status": total.status.value,
        "scored_on": total.counted and total.counted.release.name,
        "figures": total.figures and asdict(total.figures),
    }


def describe_totals(release: Release) -> dict[str, Any]:
    totals = [describe_total(total) for total in totals_of(release)]
    return {"release": release.name, "release_id": release.pk, "totals": totals}


def totals_table(release: Release, totals: list[Total]) -> Table:
    rows = []
    for total in totals:
        name = f"{total.run.job.model}{' (text only)' * total.run.is_text_only}"
        cells = [str(total.status.label), "–", "–", "–", "–"]
        if found := total.figures:
            cells = [
                percent(found.accuracy_all) + " ‡" * total.is_stand_in,
                interval(found.accuracy_all_ci),
                *map(number, (found.questions, found.unscored)),
                percent(found.rms_calibration_error),
            ]
        rows.append([name, total.run.prompt, *cells])
    header = ["Accuracy", "95% interval", "Questions", "Unscored", "RMS calibration error"]
    notes = [f"Private set {release}.", ACCURACY_NOTE]
    notes += [STAND_IN_NOTE] * any(total.is_stand_in for total in totals)
    return Table(["Model", "Prompt", *header], rows, 2, notes)
