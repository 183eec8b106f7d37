"""One entry for a correction, whoever writes it."""

from curation.access import may_write
from curation.actions.amendments import (
    correct_question,
    is_correctable,
    may_correct,
    propose_correction,
)
from curation.models import Amendment, Correction, Question
from reviewers.errata.forms import CorrectionForm
from stumper.accounts.access import roles_of
from stumper.accounts.models import Role, User


def is_decider(user: User, question: Question) -> bool:
    is_organiser = Role.ORGANISER in roles_of(user, question.benchmark)
    return is_organiser and user.pk not in question.author_ids


def may_send_correction(user: User, question: Question) -> bool:
    if not is_correctable(question):
        return False
    return may_correct(question) if is_decider(user, question) else may_write(user, question)


def send_correction(
    actor: User, question: Question, form: CorrectionForm
) -> Amendment | Correction:
    """An organiser's takes effect. An author's awaits approval."""
    act = correct_question if is_decider(actor, question) else propose_correction
    based_on, reason = form.cleaned_data["revision"], form.cleaned_data["reason"]
    return act(
        actor=actor, question=question, content=form.content, based_on=based_on, reason=reason
    )
