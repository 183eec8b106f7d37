"""How assignments and rounds end, and who hears of it."""

from django.db.models import QuerySet

from curation.actions.submitting import return_to_reviewers
from curation.models import Assignment, Question, State
from curation.models.assignments import ReviewPolicy
from curation.transitions import lock, move
from reviewers.access.pool import STATE_OF_ROUND
from reviewers.scales import state_after
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role
from stumper.notices.actions import notify

Status = Assignment.Status
ROUND_OF_STATE: dict[str, int] = {state: number for number, state in STATE_OF_ROUND.items()}
NEWS = {
    State.ROUND_2: "has passed round 1",
    State.AWAITING_APPROVAL: "has been through both rounds, and awaits approval",
    State.CHANGES_REQUESTED: "needs changes",
    State.ACCEPTED: "is accepted",
    State.REJECTED: "is rejected",
    State.RETIRED: "is retired",
}


def tell_authors(question: Question, news: str) -> None:
    text = f"Your question {question.pk} {news}."
    notify(question.author_ids, question.benchmark, text, "question", question.pk)


def organisers_of(benchmark: Benchmark) -> set[int]:
    return set(benchmark.memberships.filter(role=Role.ORGANISER).values_list("user", flat=True))


def close_round_if_done(question: Question) -> None:
    """Call this, holding the question, whenever one of its assignments ends."""
    if not (number := ROUND_OF_STATE.get(question.state)):
        return
    given = Assignment.objects.filter(revision=question.current_id, round=number)
    rows = list(given.order_by("pk").values_list("status", "review__score"))
    if any(status == Status.OPEN for status, _ in rows):
        return
    scores = [score for _, score in rows if score is not None]
    if not (state := state_after(ReviewPolicy.of(question.benchmark), number, scores)):
        return
    benchmark = question.benchmark
    move(question, state, None, scores=scores)
    tell_authors(question, NEWS[state])
    if state == State.ROUND_2:
        return_to_reviewers(question, 2)
    elif state == State.AWAITING_APPROVAL:
        deciders = organisers_of(benchmark) - question.author_ids
        text = f"Question {question.pk} awaits your decision."
        notify(deciders, benchmark, text, "question", question.pk)


def end_assignments(assignments: QuerySet[Assignment], status: str) -> list[Assignment]:
    """Return the open ones among these to the pool. The caller holds the benchmark."""
    ended = []
    for assignment in assignments.select_related("revision__question"):
        question = assignment.revision.question
        lock(question)
        if Assignment.objects.filter(pk=assignment.pk, status=Status.OPEN).update(
            status=status, draft={}
        ):
            record(None, f"assignment.{status}", question, reviewer=assignment.reviewer_id)
            close_round_if_done(question)
            ended.append(assignment)
    return ended
