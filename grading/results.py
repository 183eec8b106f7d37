"""Many runs' outcomes and figures at once, for ranking them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from django.db.models import Count, IntegerField, Q, QuerySet
from django.db.models.functions import Cast

from grading.keeping import key_for, states_of
from grading.metrics import Headline, Outcomes, headline
from grading.models import Run
from grading.usage import Usage, usage_by
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import FINAL_REASONS, Source
from stumper.keeping import Key, kept_each

# What a retry, a judge or a person could still settle.
IS_OPEN = Q(correct=None) & ~Q(reason__in=FINAL_REASONS)
# Django would turn each number into a bool, at more than the cost of reading it.
OUTCOME = ("problem", Cast("correct", IntegerField()), "confidence")


@dataclass(frozen=True)
class Result:
    key: Key  # For keeping whatever is worked out from it.
    outcomes: Outcomes  # In the release's order. An attempt that is not done is unscored.
    figures: Headline
    usage: Usage
    open: int
    marked_by_hand: int


def result_of(run: Run) -> Result:
    return results_of([run], text_only=False)[run.pk]


def results_of(runs: Sequence[Run], *, text_only: bool) -> dict[int, Result]:
    """By run. One that has no such questions is left out."""
    keys = {pk: key_for(("result", text_only), state) for pk, state in states_of(runs).items()}

    def read(new: list[int]) -> dict[int, Result]:
        run_of = {run.job_id: run.pk for run in runs if run.pk in new}
        attempts = Attempt.objects.filter(job__in=run_of)
        return _read(attempts.filter(problem__image="") if text_only else attempts, run_of, keys)

    return kept_each(keys, read)


def _read(
    attempts: QuerySet[Attempt], run_of: dict[int, int], keys: dict[int, Key]
) -> dict[int, Result]:
    usage = usage_by(attempts, "job")
    # Read before the outcomes, so that a run is never taken as complete on incomplete figures.
    still_open = dict(attempts.filter(IS_OPEN).values_list("job").annotate(Count("pk")))
    # A later run of a model takes over what people said of its replies.
    marked = Run.objects.exclude(marked_by_hand_at=None).values("job__model")
    jobs = Job.objects.filter(pk__in=run_of, model__in=marked).values_list("pk", flat=True)
    by_people = attempts.filter(job__in=list(jobs), verdict__source=Source.PERSON)
    by_hand = dict(by_people.values_list("job").annotate(Count("pk")))
    rows = attempts.order_by("job", "pk").values_list(*OUTCOME, "job")
    results = {}
    for job, group in groupby(rows.iterator(5000), itemgetter(3)):
        outcomes, pk = Outcomes.from_rows(map(itemgetter(0, 1, 2), group)), run_of[job]
        counts = still_open.get(job, 0), by_hand.get(job, 0)
        results[pk] = Result(keys[pk], outcomes, headline(outcomes), usage[job], *counts)
    return results
