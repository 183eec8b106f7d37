"""Many runs' outcomes at once, for ranking them. Those of a finished run are read only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter

from django.db.models import Count, Q

from grading.keeping import kept_by_run
from grading.metrics import Headline, Outcomes, headline
from grading.models import Run
from grading.usage import Usage, usage_by
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import FINAL_REASONS, Source

# What a retry, a judge or a person could still settle.
IS_OPEN = Q(correct=None) & ~Q(reason__in=FINAL_REASONS)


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
    return kept_by_run(f"results/{text_only}", runs, partial(_read, text_only=text_only))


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
