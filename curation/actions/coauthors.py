from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation.access import get_writer, may_set_coauthors
from curation.models import Question
from curation.transitions import lock
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.notices.actions import notify

MAX_COAUTHORS = 20


@transaction.atomic
def set_coauthor(*, actor: User, question: Question, email: str, share: int) -> None:
    """Add a co-author, or change their share of any prize."""
    _lock_as_keeper(actor, question)
    user = get_writer(question.benchmark, email)
    others = list(question.coauthors.exclude(user=user))
    if user.pk in (question.author_id, actor.pk):
        raise InputError("Name someone other than yourself or the author.")
    if user.assignments.filter(revision__question=question).exists():
        raise InputError("Someone who was asked to review a question cannot be its co-author.")
    if len(others) >= MAX_COAUTHORS:
        raise InputError(f"A question can have {MAX_COAUTHORS} co-authors at most.")
    if not 0 <= share <= (left := 100 - sum(other.share for other in others)):
        raise InputError(f"The other co-authors’ shares leave {left}% at most.")
    question.coauthors.update_or_create(user=user, defaults={"share": share})
    record(actor, "coauthor.set", question, user=user.pk, share=share)
    text = f"Question {question.pk} has a co-author with a share of {share}%."
    notify(question.author_ids - {actor.pk}, question.benchmark, text, "question", question.pk)


@transaction.atomic
def remove_coauthor(*, actor: User, question: Question, user_id: int) -> None:
    _lock_as_keeper(actor, question)
    if question.coauthors.filter(user=user_id).delete()[0]:
        record(actor, "coauthor.removed", question, user=user_id)
        text = f"You are no longer a co-author of question {question.pk}."
        notify([user_id], question.benchmark, text, "questions")


def _lock_as_keeper(actor: User, question: Question) -> None:
    lock(question)
    if not may_set_coauthors(actor, question):
        raise PermissionDenied
