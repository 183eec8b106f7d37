"""How assignments and rounds end, and who hears of it."""

from django.db.models import QuerySet

from curation.actions.submitting import return_to_reviewers
from curation.models import Assignment, Question, State
from curation.models.assignments import ReviewPolicy
from curation.transitions import lock, move_held
from reviewers.access.pool import STATE_OF_ROUND
from reviewers.models.reviews import Review
from reviewers.scales import state_after
from stumper.accounts.access import organiser_ids
from stumper.accounts.audit import record
from stumper.lookups import look_up
from stumper.notices.actions import News, notify_of_all, notify_once

Status = Assignment.Status
ROUND_OF_STATE: dict[str, int] = {state: number for number, state in STATE_OF_ROUND.items()}
NEWS = {
    State.ROUND_2: "has passed round 1",
    State.AWAITING_APPROVAL: "has been through both rounds, and awaits approval",
    State.CHANGES_REQUESTED: "needs changes",
    State.ACCEPTED: "is accepted",
    State.REJECTED: "is rejected",
}


def news_for(authors: set[int], question: Question, news: str) -> News:
    return News(authors, f"Your question {question.pk} {news}.", "question", [question.pk])


def close_round_if_done(question: Question, authors: set[int] | None = None) -> None:
    """Call this, holding the question, whenever one of its assignments ends."""
    if not (number := ROUND_OF_STATE.get(question.state)):
        return
    given = dict(
        look_up(Assignment, "id", "status", revision_id=[question.current_id], round=[number])
    )
    if Status.OPEN in given.values():
        return
    reviews = sorted(look_up(Review, "assignment_id", "score", assignment_id=given))
    scores = [score for _, score in reviews if score is not None]
    benchmark = question.benchmark
    if not (state := state_after(ReviewPolicy.of(benchmark), number, scores)):
        return
    move_held([question], state, None, scores=scores)
    authors = authors or question.author_ids
    notify_of_all(benchmark, [news_for(authors, question, NEWS[state])])
    if state == State.ROUND_2:
        return_to_reviewers(question, 2)
    elif state == State.AWAITING_APPROVAL:
        deciders = set(organiser_ids(benchmark)) - authors
        notify_once(deciders, benchmark, "Questions await your decision.", "review-decide")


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
