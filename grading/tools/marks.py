"""What became of each attempt of a run, read once for all its figures."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Case, Q, When

from grading.attempts import ANSWERS
from grading.keeping import kept_by_run
from grading.metrics.passes import Marks, PassFigures, State, marks_from, pass_curve, pass_figures
from grading.models import Run
from stumper.inference.models import Attempt
from stumper.inference.outcomes import FINAL_REASONS, Stage

# The database works each mark out: a run that is going is read again for every view.
STATE = Case(
    When(correct=True, then=State.RIGHT.value),
    When(correct=False, then=State.WRONG.value),
    When(stage__lt=Stage.DONE, then=State.PENDING.value),
    When(reason__in=FINAL_REASONS, then=State.UNFINISHED.value),
    default=State.HELD.value,
)
CONDITIONS = (
    Q(reply__isnull=False),
    ANSWERS["missing"],
    *(Q(**{f"reply__trace__python_{count}__gt": 0}) for count in ("calls", "successes")),
)
FLAGS = [Case(When(condition, then=1), default=0) for condition in CONDITIONS]


def marks_of(runs: Sequence[Run]) -> dict[int, Marks]:
    return kept_by_run("marks", runs, _read)


def figures_of(run: Run, marks: Marks) -> PassFigures:
    return pass_figures(marks, run.repeats, has_tool=bool(run.job.tools))


def passes_of(run: Run) -> PassFigures | None:
    return figures_of(run, marks_of([run])[run.pk]) if _has_passes(run) else None


def describe_passes(run: Run) -> dict[str, Any]:
    if not _has_passes(run):
        return {}
    marks = marks_of([run])[run.pk]
    curve = [asdict(point) for point in pass_curve(marks, run.repeats)]
    return {**asdict(figures_of(run, marks)), "pass_curve": curve}


def _has_passes(run: Run) -> bool:
    """For single replies without a tool, they would only repeat the accuracy."""
    return bool(run.job.tools) or run.repeats > 1


def _read(runs: Sequence[Run]) -> dict[int, Marks]:
    run_of = {run.job_id: run.pk for run in runs}
    columns: tuple[Any, ...] = (
        "job",
        "problem",
        "repeat",
        "pk",
        STATE,
        *FLAGS,
        "reply__completion_tokens",
    )
    rows = Attempt.objects.filter(job__in=run_of).order_by("job").values_list(*columns)
    return {run.pk: marks_from([]) for run in runs} | {
        run_of[job]: marks_from(row[1:] for row in group)
        for job, group in groupby(rows.iterator(5000), itemgetter(0))
    }
