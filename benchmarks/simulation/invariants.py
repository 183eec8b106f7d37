"""What must hold at the end: the database, set against what the simulated people know and did."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from django.db.models import Sum

from curation.models import Assignment, State
from reviewers.correction import round_1_scores
from reviewers.models import Decision, LedgerEntry
from stumper.notices.models import Notice

from .world import SECRET, Truth, World

PASS_MARK = 3


def violations(world: World) -> list[str]:
    checks = (_assignments, _reviews, _states, _history, _ranking, _money, _notices)
    return [violation for check in checks for violation in check(world)]


def _assignments(world: World) -> Iterator[str]:
    reviewers = {(n, user.pk): user for n, some in world.reviewers.items() for user in some}
    seen = set()
    for pk, revision, reviewer_id, round_number, status in Assignment.objects.values_list(
        "revision__question", "revision", "reviewer", "round", "status"
    ):
        if status == Assignment.Status.OPEN:
            yield f"Question {pk} has an assignment that never ended."
        if (revision, reviewer_id) in seen:
            yield f"Question {pk} was given twice to one reviewer."
        seen.add((revision, reviewer_id))
        if not (reviewer := reviewers.get((round_number, reviewer_id))):
            yield f"Question {pk} went to someone without the role for round {round_number}."
            continue
        for author in world.truths[pk].authors:
            if author.affiliation == reviewer.affiliation:
                yield f"Question {pk} was assigned within an author's institution."
            if (reviewer_id, author.pk) in world.conflicts:
                yield f"Question {pk} was assigned across a declared conflict."


def _reviews(world: World) -> Iterator[str]:
    stored: dict[int, dict[tuple[int, int], list]] = defaultdict(lambda: defaultdict(list))
    scored = Assignment.objects.filter(review__score__isnull=False).order_by("review")
    for pk, revision, round_number, score in scored.values_list(
        "revision__question", "revision__number", "round", "review__score"
    ):
        stored[pk][revision, round_number].append(score)
    for pk, truth in world.truths.items():
        if stored[pk] != truth.scores:
            yield f"Question {pk} does not have the scores that were given."
        for (revision, round_number), scores in truth.scores.items():
            needed = truth.reviews_needed if round_number == 1 else 1
            is_split = needed == 2 and sum(score >= PASS_MARK for score in scores[:2]) == 1
            # A new revision goes back to all who scored the last, a tie-breaker included.
            most = max(needed + is_split, len(truth.scores.get((revision - 1, round_number), [])))
            if not needed + is_split <= len(scores) <= most:
                yield f"Question {pk} has {len(scores)} scores in one round of revision {revision}."


def _states(world: World) -> Iterator[str]:
    rows = world.benchmark.questions.values_list("pk", "state", "current", "current__number")
    decided = dict(Decision.objects.values_list("revision", "outcome"))
    for pk, state, revision_id, number in rows:
        if state != _state_earned(world.truths[pk], number, decided.get(revision_id)):
            yield f"Question {pk} is {state}, which does not follow from its reviews."


def _state_earned(truth: Truth, revision: int, decision: str | None) -> str | None:
    first, second = (truth.scores.get((revision, number)) for number in (1, 2))
    if not first:
        return None
    if sum(first) < PASS_MARK * len(first):
        return None if second else State.CHANGES_REQUESTED if any(first) else State.REJECTED
    if not second:
        return None
    return decision if any(second) else State.REJECTED


def _history(world: World) -> Iterator[str]:
    """The log's moves join up, and lead from a draft to where each question is."""
    reached: dict[str, str] = defaultdict(lambda: State.DRAFT)
    moves = world.benchmark.events.filter(kind="question.moved").order_by("pk")
    for subject, detail in moves.values_list("subject", "detail"):
        if reached[subject] != detail["before"]:
            yield f"The log of {subject} has a gap."
        reached[subject] = detail["after"]
    for pk, state in world.benchmark.questions.values_list("pk", "state"):
        if reached[f"question:{pk}"] != state:
            yield f"The log of question {pk} does not end at its state."


def _ranking(world: World) -> Iterator[str]:
    accepted = world.benchmark.questions.filter(state=State.ACCEPTED)
    scores = round_1_scores(world.benchmark)
    merit = {
        pk: (world.truths[pk].scores.get((number, 2), []), round(scores[pk].corrected, 6))
        for pk, number in accepted.values_list("pk", "current__number")
        if pk in scores
    }
    won = sorted(set(world.benchmark.awards.values_list("rank", "question")))
    places = min(sum(places for places, _ in world.tiers), len(merit))
    if [rank for rank, _ in won] != list(range(1, places + 1)):
        yield f"The prizes do not fill ranks 1 to {places}, once each."
    winners = [pk for _, pk in won if pk in merit]
    if len(winners) != len(won):
        yield "A question won a prize without being accepted."
    runner_up = sorted(merit.keys() - set(winners), key=merit.__getitem__)[-1:]
    for above, below in pairwise(winners + runner_up):
        if merit[above] < merit[below]:
            yield f"Question {above} is ranked above question {below}, which did better."


def _money(world: World) -> Iterator[str]:
    prizes = dict(enumerate((prize for places, prize in world.tiers for _ in range(places)), 1))
    awards = list(world.benchmark.awards.annotate(entered=Sum("entries__owed")))
    given: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for award in awards:
        given[award.question_id or 0, award.rank or 0][award.person_id] += award.amount
        if award.entered != award.amount:
            yield f"The ledger does not owe the amount of award {award.pk}."
    for (pk, rank), amounts in given.items():
        truth, prize = world.truths[pk], prizes.get(rank, 0)
        due = {a.pk: prize * s // 100 for a, s in zip(truth.authors, truth.shares, strict=True)}
        if amounts != due:
            yield f"The prize for question {pk} is not shared out as its authors agreed."
    if sum(LedgerEntry.objects.values_list("owed", flat=True)) > sum(prizes.values()):
        yield "The pool is overspent."


def _notices(world: World) -> Iterator[str]:
    if Notice.objects.filter(text__icontains=SECRET).exists():
        yield "A notice quotes a question or a review."
    told = set(Notice.objects.values_list("user", flat=True))
    if any(author.pk not in told for truth in world.truths.values() for author in truth.authors):
        yield "An author was never told anything."
