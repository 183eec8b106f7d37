"""Two runs side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from curation.models import Revision
from grading.conditions import conditions_of, side_by_side
from grading.keeping import kept_for
from grading.metrics import Comparison, compare
from grading.models import Run
from grading.results import IS_OPEN, result_of
from stumper.inference.models import Attempt
from stumper.keeping import kept

# The conditions that should be equal, if the difference is to be the models' alone.
LIKE_FOR_LIKE = ("Prompt", "Marking", "Release")


@dataclass(frozen=True)
class Pair:
    a: Run
    b: Run
    comparison: Comparison | None  # None if no question is complete in both.
    left_out: int  # Questions that either run lacks, or has not completed.
    unscored: tuple[int, int]  # Each run's attempts at the questions compared.

    @property
    def conditions(self) -> list[tuple[str, str, str]]:
        both = side_by_side([conditions_of(self.a), conditions_of(self.b)])
        return [(name, ours, theirs) for name, (ours, theirs) in both.items()]

    @property
    def warnings(self) -> list[str]:
        return [
            f"{name} differs: {ours} against {theirs}."
            for name, ours, theirs in self.conditions
            if name in LIKE_FOR_LIKE and ours != theirs
        ]


class Difference(NamedTuple):
    a: list[Attempt]
    b: list[Attempt]


def pair_up(a: Run, b: Run) -> Pair:
    """On the questions that both completed, so that an outage counts against neither."""
    return Pair(a, b, *kept_for("pair", [a, b], lambda: _compare(a, b)))


def _compare(a: Run, b: Run) -> tuple[Comparison | None, int, tuple[int, int]]:
    open_attempts = Attempt.objects.filter(IS_OPEN, job__in=[a.job_id, b.job_id])
    unsettled = set(open_attempts.values_list("problem", flat=True))
    ours, theirs = result_of(a).outcomes, result_of(b).outcomes
    asked = {*ours.question_ids, *theirs.question_ids}
    shared = set(ours.question_ids).intersection(theirs.question_ids) - unsettled
    ours, theirs = ours.on(shared), theirs.on(shared)
    unscored = int((~ours.scored).sum()), int((~theirs.scored).sum())
    return compare(ours, theirs), len(asked - shared), unscored


def differences(pair: Pair, problems: Sequence[int]) -> list[Difference]:
    """Each run's attempts at these questions."""
    attempts = Attempt.objects.filter(job__in=[pair.a.job_id, pair.b.job_id], problem__in=problems)
    found: dict[tuple[int, int], list[Attempt]] = defaultdict(list)
    for attempt in attempts.select_related("problem").order_by("pk"):
        found[attempt.job_id, attempt.problem_id].append(attempt)
    return [Difference(found[pair.a.job_id, pk], found[pair.b.job_id, pk]) for pk in problems]


def describe_pair(pair: Pair) -> dict[str, Any]:
    figures = pair.comparison and vars(pair.comparison).copy()
    if figures:
        released = Revision.objects.filter(release_items__release=pair.a.release_id)
        key = ("question names", pair.a.release_id, pair.a.release.sealed_at)
        uids = kept(key, lambda: dict(released.values_list("pk", "question__uid")))
        figures |= {side: [uids[pk] for pk in figures[side]] for side in ("a_better", "b_better")}
    return {
        "a": pair.a.pk,
        "b": pair.b.pk,
        "left_out": pair.left_out,
        "unscored": pair.unscored,
        "warnings": pair.warnings,
        "comparison": figures,
    }
