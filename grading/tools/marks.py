"""What became of each attempt of a run, read once for all its figures."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from grading.keeping import kept_by_run
from grading.metrics.passes import Marks, PassFigures, State, marks_from, pass_curve, pass_figures
from grading.models import Run
from stumper.inference.models import Attempt
from stumper.inference.outcomes import FINAL_REASONS, Reason, Stage

COLUMNS = (
    *("job", "problem", "repeat", "pk", "stage", "correct", "reason", "answer", "reply"),
    *("reply__trace__python_calls", "reply__trace__python_successes", "reply__completion_tokens"),
)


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
    rows = Attempt.objects.filter(job__in=run_of).order_by("job").values_list(*COLUMNS)
    return {run.pk: marks_from([]) for run in runs} | {
        run_of[job]: marks_from(map(_mark, group))
        for job, group in groupby(rows.iterator(5000), itemgetter(0))
    }


def _mark(row: tuple[Any, ...]) -> tuple[Any, ...]:
    _, problem, repeat, pk, stage, correct, reason, answer, reply, calls, successes, tokens = row
    if correct is not None:
        state = State.RIGHT if correct else State.WRONG
    elif stage != Stage.DONE:
        state = State.PENDING
    else:
        state = State.UNFINISHED if reason in FINAL_REASONS else State.HELD
    # Until a judge has read such a reply it is held, but no answer was found all the same.
    no_answer = reason == Reason.NO_ANSWER or bool(state == State.HELD and reply and not answer)
    return problem, repeat, pk, state, bool(reply), no_answer, bool(calls), bool(successes), tokens
