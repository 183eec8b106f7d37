"""Nobody becomes a co-author but by accepting an invitation."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation.access import SETTLED, WRITERS, find_writer, may_set_coauthors
from curation.call import standing_of
from curation.models import Question
from curation.models.call import CoauthorInvitation
from curation.transitions import lock
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.notices.actions import notify

MAX_COAUTHORS = 20


@transaction.atomic
def set_coauthor(*, actor: User, question: Question, email: str, share: int) -> None:
    """Invite someone, or change their share. It goes the same way whoever has the address."""
    _lock_as_keeper(actor, question)
    email, benchmark = email.lower(), question.benchmark
    if User.objects.filter(
        pk__in=[actor.pk, question.author_id or 0], email__iexact=email
    ).exists():
        raise InputError("Name someone other than yourself or the author.")
    shares = [
        *question.coauthors.exclude(user__email__iexact=email).values_list("share", flat=True),
        *question.invitations.exclude(email=email).values_list("share", flat=True),
    ]
    if len(shares) >= MAX_COAUTHORS:
        raise InputError(f"A question can have {MAX_COAUTHORS} co-authors at most.")
    if not 0 <= share <= (left := 100 - sum(shares)):
        raise InputError(f"The other co-authors’ shares leave {left}% at most.")
    if coauthor := question.coauthors.filter(user__email__iexact=email).first():
        _give_share(actor, question, coauthor.user, share)
        return
    # Tied to an account now, so that nobody can take it up by registering the address later.
    user = find_writer(benchmark, email)
    # A new row, so that nobody accepts another share than the one that they were shown.
    question.invitations.filter(email=email).delete()
    invitation = question.invitations.create(email=email, user=user, share=share)
    record(actor, "coauthor.invited", question, email=email, share=share)
    text = f"You are invited to be a co-author of question {question.pk}."
    notify([user.pk] if user else [], benchmark, text, "coauthor-invitation", invitation.pk)


@transaction.atomic
def accept_invitation(*, actor: User, invitation: CoauthorInvitation) -> None:
    question = invitation.question
    require_role(actor, question.benchmark, *WRITERS)
    _take(actor, invitation)
    if question.state in SETTLED:
        raise InputError("It is too late: this question’s authors are fixed.")
    if actor.assignments.filter(revision__question=question).exists():
        raise InputError("Someone who was asked to review a question cannot be its co-author.")
    if standing_of(actor, question.benchmark).must_accept:
        raise InputError("First accept the terms.")
    _give_share(actor, question, actor, invitation.share)


@transaction.atomic
def decline_invitation(*, actor: User, invitation: CoauthorInvitation) -> None:
    question = invitation.question
    _take(actor, invitation)
    record(actor, "coauthor.declined", question)
    text = f"An invitation to be a co-author of question {question.pk} is declined."
    notify(question.author_ids, question.benchmark, text, "question", question.pk)


@transaction.atomic
def withdraw_invitation(*, actor: User, question: Question, invitation_id: int) -> None:
    _lock_as_keeper(actor, question)
    if question.invitations.filter(pk=invitation_id).delete()[0]:
        record(actor, "coauthor.uninvited", question)


@transaction.atomic
def remove_coauthor(*, actor: User, question: Question, user_id: int) -> None:
    _lock_as_keeper(actor, question)
    if question.coauthors.filter(user=user_id).delete()[0]:
        record(actor, "coauthor.removed", question, user=user_id)
        text = f"You are no longer a co-author of question {question.pk}."
        notify([user_id], question.benchmark, text, "questions")


def _give_share(actor: User, question: Question, user: User, share: int) -> None:
    question.coauthors.update_or_create(user=user, defaults={"share": share})
    record(actor, "coauthor.set", question, user=user.pk, share=share)
    text = f"Question {question.pk} has a co-author with a share of {share}%."
    notify(question.author_ids - {actor.pk}, question.benchmark, text, "question", question.pk)


def _take(actor: User, invitation: CoauthorInvitation) -> None:
    lock(invitation.question)
    if not actor.coauthor_invitations.filter(pk=invitation.pk).delete()[0]:
        raise InputError("That invitation has been changed or withdrawn.")


def _lock_as_keeper(actor: User, question: Question) -> None:
    lock(question)
    if not may_set_coauthors(actor, question):
        raise PermissionDenied
