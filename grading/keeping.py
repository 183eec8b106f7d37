"""What is read from many rows and then cannot change is kept in the data folder."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

from grading.models import Run
from stumper.inference.models import Job

T = TypeVar("T")
# Raise the version when the fields of anything that is kept change.
KEEPING = {"VERSION": 1, "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 1000}}


def store() -> FileBasedCache:
    return FileBasedCache(str(settings.DATA_DIR / "cache"), KEEPING)


def kept_by_run(
    name: str, runs: Sequence[Run], read: Callable[[Sequence[Run]], dict[int, T]]
) -> dict[int, T]:
    """What `read` gives for each run. A finished run is read only once."""
    # Only a retry or a person can change a finished run, and each leaves its time.
    keys = {
        run.pk: f"{run.pk}/{name}/{run.job.resumed_at.timestamp()}/"
        f"{run.marked_by_hand_at and run.marked_by_hand_at.timestamp()}"
        for run in runs
        if run.job.state == Job.State.FINISHED
    }
    kept = store()
    found = {pk: value for pk, key in keys.items() if (value := kept.get(key)) is not None}
    fresh = read([run for run in runs if run.pk not in found])
    kept.set_many({keys[pk]: value for pk, value in fresh.items() if pk in keys})
    return found | fresh
