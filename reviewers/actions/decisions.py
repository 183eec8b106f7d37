from django.db import transaction

from curation.models import Question, State
from curation.transitions import TRANSITIONS, lock, move
from reviewers.models import Decision
from stumper.accounts.access import require_role
from stumper.accounts.models import Role, User
from stumper.errors import InputError

DECISIONS = {
    State.ACCEPTED: "Accept",
    State.CHANGES_REQUESTED: "Ask for changes",
    State.REJECTED: "Reject",
    State.RETIRED: "Retire",
}


def open_decisions(question: Question) -> list[tuple[State, str]]:
    return [each for each in DECISIONS.items() if each[0] in TRANSITIONS[question.state]]


@transaction.atomic
def decide(
    *, actor: User, question: Question, outcome: str, revision: int, message: str = ""
) -> Decision:
    """An organiser's word on the revision, by number, that they were looking at."""
    require_role(actor, question.benchmark, Role.ORGANISER)
    lock(question)
    if question.author_id == actor.pk:
        raise InputError("Another organiser must decide on your own question.")
    if revision != question.current.number:
        raise InputError("The question has been revised since you opened it. Read it again.")
    if outcome not in DECISIONS:
        raise InputError("That is not a decision that an organiser can make.")
    if outcome != State.ACCEPTED and not message:
        raise InputError("Say why, in the message to the author.")
    before = question.state
    move(question, State(outcome), actor)
    decision: Decision = Decision.objects.create(
        revision=question.current, before=before, outcome=outcome, message=message, decided_by=actor
    )
    return decision
