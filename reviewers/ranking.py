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
    """The organisers' order, and then the rest by round 2's category and round 1's mean."""
    score = "current__assignments__review__score"
    rows = (
        plan.benchmark.questions.filter(state=State.ACCEPTED, author__isnull=False)
        .values_list("pk", "author")
        .annotate(
            round_2=Max(score, filter=Q(current__assignments__round=2)),
            round_1=Avg(score, filter=Q(current__assignments__round=1)),
        )
    )
    placed = {pk: position for position, pk in enumerate(plan.order)}
    ordered = sorted(
        rows, key=lambda r: (placed.get(r[0], len(placed)), -(r[2] or 0), -(r[3] or 0), r[0])
    )
    return [Place(rank, plan.prize_at(rank), *row) for rank, row in enumerate(ordered, 1)]


def fingerprint(plan: PrizePlan, places: list[Place]) -> str:
    """Names who would get what, so that organisers award just what they were shown."""
    return digest(plan.currency, *(f"{p.question_id}:{p.prize}" for p in places if p.prize))
