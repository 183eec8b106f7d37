"""Many runs' outcomes at once, for ranking them. Those of a finished run are read only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache
from django.db.models import Count, Q

from grading.metrics import Headline, Outcomes, headline
from grading.models import Run
from grading.usage import Usage, usage_by
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import FINAL_REASONS, Source

# What a retry, a judge or a person could still settle.
IS_OPEN = Q(correct=None) & ~Q(reason__in=FINAL_REASONS)
# Raise the version when a field of Result, Outcomes or Usage changes.
KEEPING = {"VERSION": 1, "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 1000}}


@dataclass(frozen=True)
class Result:
    outcomes: Outcomes
    usage: Usage
    open: int
    marked_by_hand: int

    @cached_property
    def figures(self) -> Headline:
        return headline(self.outcomes)


def results_of(runs: Sequence[Run], *, text_only: bool) -> dict[int, Result]:
    """By run. One that has no such questions is left out."""
    # Only a retry or a person can change a finished run, and each leaves its time.
    keys = {
        run.pk: f"{run.pk}/{text_only}/{run.job.resumed_at.timestamp()}/"
        f"{run.marked_by_hand_at and run.marked_by_hand_at.timestamp()}"
        for run in runs
        if run.job.state == Job.State.FINISHED
    }
    kept = FileBasedCache(str(settings.DATA_DIR / "cache"), KEEPING)
    results = {pk: result for pk, key in keys.items() if (result := kept.get(key))}
    fresh = _read([run for run in runs if run.pk not in results], text_only)
    kept.set_many({keys[pk]: result for pk, result in fresh.items() if pk in keys})
    return results | fresh


def _read(runs: Sequence[Run], text_only: bool) -> dict[int, Result]:
    run_of = {run.job_id: run.pk for run in runs}
    attempts = Attempt.objects.filter(job__in=run_of)
    attempts = attempts.filter(problem__image="") if text_only else attempts
    usage = usage_by(attempts, "job")
    # Read before the outcomes, so that a run is never taken as complete on incomplete figures.
    still_open = dict(attempts.filter(IS_OPEN).values_list("job").annotate(Count("pk")))
    # A later run of a model takes over what people said of its replies.
    marked = Run.objects.exclude(marked_by_hand_at=None).values("job__model")
    jobs = Job.objects.filter(pk__in=run_of, model__in=marked).values_list("pk", flat=True)
    by_people = attempts.filter(job__in=list(jobs), verdict__source=Source.PERSON)
    by_hand = dict(by_people.values_list("job").annotate(Count("pk")))
    rows = attempts.order_by("job", "pk").values_list("problem", "correct", "confidence", "job")
    results = {}
    for job, group in groupby(rows.iterator(5000), itemgetter(3)):
        outcomes = Outcomes.from_rows(row[:3] for row in group)
        results[run_of[job]] = Result(
            outcomes, usage[job], still_open.get(job, 0), by_hand.get(job, 0)
        )
    return results
