"""The order in which accepted questions take the prizes."""

from dataclasses import dataclass

from django.db.models import Avg, Max, Q

from curation.models import State
from reviewers.models import PrizePlan
from stumper.inference.problems import digest


@dataclass(frozen=True)
class Place:
    rank: int
    prize: int
    question_id: int
    author_id: int
    round_2: int | None
    round_1: float | None


def ranking(plan: PrizePlan) -> list[Place]:
    """By round 2's category and then round 1's mean, around those that organisers have placed."""
    score = "current__assignments__review__score"
    rows = (
        plan.benchmark.questions.filter(state=State.ACCEPTED, author__isnull=False)
        .values_list("pk", "author")
        .annotate(
            round_2=Max(score, filter=Q(current__assignments__round=2)),
            round_1=Avg(score, filter=Q(current__assignments__round=1)),
        )
    )
    by_merit = {r[0]: r for r in sorted(rows, key=lambda r: (-(r[2] or 0), -(r[3] or 0), r[0]))}
    placed = [(rank, by_merit.pop(pk)) for rank, pk in sorted(plan.order) if pk in by_merit]
    ordered = list(by_merit.values())
    for rank, row in placed:
        ordered.insert(rank - 1, row)
    return [Place(rank, plan.prize_at(rank), *row) for rank, row in enumerate(ordered, 1)]


def fingerprint(plan: PrizePlan, places: list[Place]) -> str:
    """Names who would get what, so that organisers award just what they were shown."""
    return digest(plan.currency, *(f"{p.question_id}:{p.prize}" for p in places if p.prize))
