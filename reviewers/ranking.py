"""The order in which accepted questions take the prizes, and who gets what."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from curation.models import Coauthor, State
from reviewers.correction import round_1_scores
from reviewers.models import PrizePlan, Review
from reviewers.money import split
from stumper.accounts.models import Benchmark
from stumper.inference.problems import digest

Shares = dict[int, int]  # Per cent by person, the author first.


@dataclass(frozen=True)
class Place:
    rank: int
    prize: int
    question_id: int
    round_2: int | None
    corrected: float | None
    raw: float | None
    is_placed_by_hand: bool
    shares: Shares
    amounts: dict[int, int]  # By person, for those who get anything.


def ranking(plan: PrizePlan) -> list[Place]:
    """By round 2's category and then round 1's corrected score, around those placed by hand."""
    shares = {
        pk: held
        for pk, held in _shares(plan.benchmark).items()
        if any(share and person not in plan.waived_by for person, share in held.items())
    }
    round_2, round_1 = _categories(plan.benchmark), round_1_scores(plan.benchmark)

    def merit(pk: int) -> tuple[int, float, int]:
        # Rounded, so that a tie goes to the older question whatever the arithmetic's last digits.
        score = round(round_1[pk].corrected, 6) if pk in round_1 else float("-inf")
        return -round_2.get(pk, -1), -score, pk

    placed = {pk: rank for rank, pk in sorted(plan.order) if pk in shares}
    ordered = sorted(shares.keys() - placed.keys(), key=merit)
    for pk, rank in placed.items():
        ordered.insert(rank - 1, pk)

    places = []
    for rank, pk in enumerate(ordered, 1):
        prize, score = plan.prize_at(rank), round_1.get(pk)
        parts = split(prize, shares[pk])
        places.append(
            Place(
                rank=rank,
                prize=prize,
                question_id=pk,
                round_2=round_2.get(pk),
                corrected=score.corrected if score else None,
                raw=score.raw if score else None,
                is_placed_by_hand=pk in placed,
                shares=shares[pk],
                amounts={who: n for who, n in parts.items() if n and who not in plan.waived_by},
            )
        )
    return places


def _shares(benchmark: Benchmark) -> dict[int, Shares]:
    accepted = benchmark.questions.filter(state=State.ACCEPTED, author__isnull=False)
    coauthors: dict[int, Shares] = defaultdict(dict)
    rows = Coauthor.objects.filter(question__in=accepted).order_by("pk")
    for pk, person, share in rows.values_list("question", "user", "share"):
        coauthors[pk][person] = share
    return {
        pk: {author: 100 - sum(coauthors[pk].values()), **coauthors[pk]}
        for pk, author in accepted.values_list("pk", "author")
    }


def _categories(benchmark: Benchmark) -> dict[int, int]:
    """The best category given to the newest revision that round 2 saw."""
    reviews = Review.objects.filter(
        assignment__revision__question__benchmark=benchmark,
        assignment__revision__question__state=State.ACCEPTED,
        assignment__round=2,
    )
    last_wins = reviews.order_by("assignment__revision__number", "score")
    rows = last_wins.values_list("assignment__revision__question", "score")
    return {pk: score for pk, score in rows if score is not None}


def winnings(places: Iterable[Place]) -> Counter[int]:
    """By person."""
    totals: Counter[int] = Counter()
    for place in places:
        totals.update(place.amounts)
    return totals


def fingerprint(plan: PrizePlan, places: list[Place]) -> str:
    """Names who would get what, so that organisers award just what they were shown."""
    return digest(plan.currency, *(f"{p.question_id}:{p.amounts}" for p in places if p.prize))
