"""A run's figures are worked out once for each state that the run is in."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from django.db.models import Count

from grading.models import Run
from stumper.inference.models import Attempt, Job
from stumper.keeping import Key, kept, kept_each

T = TypeVar("T")
# Only a retry or a person can change a finished run, and each leaves its time.
STATE = ("pk", "started_at", "job__resumed_at", "marked_by_hand_at")


def states_of(runs: Sequence[Run]) -> dict[int, Key]:
    """By run, as stored now. One that is running has none."""
    stored = Run.objects.filter(pk__in=[run.pk for run in runs])
    rows = list(stored.values_list(*STATE, "job__state"))
    states: dict[int, Key] = {row[0]: None if row[-1] == Job.State.RUNNING else row for row in rows}
    # A stopped run still stores the calls that were in flight, which moves their attempts on.
    if stopped := [row[0] for row in rows if row[-1] in (Job.State.PAUSED, Job.State.CANCELLED)]:
        attempts = Attempt.objects.filter(job__run__in=stopped).order_by("stage")
        for pk, *count in attempts.values_list("job__run", "stage").annotate(Count("pk")):
            states[pk] = (states[pk], *count)
    return states


def key_for(name: object, *states: Key) -> Key:
    return (name, *states) if all(states) else None


def kept_for(name: object, runs: Sequence[Run], compute: Callable[[], T]) -> T:
    """One thing that depends on all these runs."""
    states = states_of(runs)
    return kept(key_for(name, *(states[run.pk] for run in runs)), compute)


def kept_by_run(
    name: object, runs: Sequence[Run], read: Callable[[Sequence[Run]], Mapping[int, T]]
) -> dict[int, T]:
    """What `read` gives for each run."""
    keys = {pk: key_for(name, state) for pk, state in states_of(runs).items()}
    return kept_each(keys, lambda new: read([run for run in runs if run.pk in new]))
