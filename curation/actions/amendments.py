"""Correcting, retiring and reinstating an accepted question.

It stays one question throughout, so its id, its authors and its prize stay with it.
"""

from dataclasses import fields
from typing import Any

from django.db import transaction

from curation import revisions
from curation.actions.questions import lock_as_writer
from curation.actions.reporting import is_in_use
from curation.content import IMAGE_FIELDS, Content
from curation.models import Amendment, Correction, ErrorReport, Question, Revision, State
from curation.transitions import lock, move, move_back
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Role, User
from stumper.errors import InputError
from stumper.image_store import load_image, store_image
from stumper.notices.actions import notify

OWN = "Another organiser must decide on your own question."
REVISED = "The question has been revised since you opened it. Read it again."
REPLACED = "That correction has been replaced or settled. Look again."
MAX_REASON_LENGTH = 2000


def lock_as_decider(actor: User, question: Question) -> None:
    require_role(actor, question.benchmark, Role.ORGANISER)
    lock(question)
    if actor.pk in question.author_ids:
        raise InputError(OWN)


def content_of(revision: Revision, **changes: Any) -> Content:
    values = {field.name: getattr(revision, field.name) for field in fields(Content)}
    values.update({name: load_image(values[name]) for name in IMAGE_FIELDS}, **changes)
    return Content(**values)


@transaction.atomic
def retire_question(*, actor: User, question: Question, reason: str) -> Amendment:
    lock_as_decider(actor, question)
    move(question, State.RETIRED, actor)
    return _log(actor, question, Amendment.Kind.RETIRED, reason)


@transaction.atomic
def reinstate_question(*, actor: User, question: Question, reason: str) -> Amendment:
    lock_as_decider(actor, question)
    if question.state != State.RETIRED:
        raise InputError("Only a retired question can be reinstated.")
    move_back(question, State.ACCEPTED, actor)
    return _log(actor, question, Amendment.Kind.REINSTATED, reason)


@transaction.atomic
def correct_question(
    *, actor: User, question: Question, content: Content, based_on: int, reason: str
) -> Amendment:
    """An organiser writes and approves a new revision. Unless imported, it needs a report."""
    lock_as_decider(actor, question)
    if not may_correct(question):
        raise InputError("Only its author can change this question, until a report is upheld.")
    return _revise(actor, question, _checked(question, content, based_on), reason)


def is_correctable(question: Question) -> bool:
    return is_in_use(question) or question.state == State.RETIRED


def may_correct(question: Question) -> bool:
    upheld = ErrorReport.objects.filter(
        ErrorReport.applying_to("revision__question__current"),
        revision__question=question,
        status=ErrorReport.Status.UPHELD,
    )
    return question.author_id is None or upheld.exists()


@transaction.atomic
def propose_correction(
    *, actor: User, question: Question, content: Content, based_on: int, reason: str
) -> Correction:
    """By the author. It takes the place of any earlier proposal."""
    lock_as_writer(actor, question)
    _checked(question, content, based_on)
    values = {field.name: getattr(content, field.name) for field in fields(Content)}
    # A new row, so that nobody approves this text while looking at the earlier one.
    Correction.objects.filter(question=question).delete()
    correction = Correction.objects.create(
        question=question,
        based_on_id=question.current_id,
        values=values | {name: store_image(values[name]) for name in IMAGE_FIELDS},
        reason=_checked_reason(reason),
        proposed_by=actor,
    )
    record(actor, "correction.proposed", question, correction=correction.pk)
    deciders = set(organiser_ids(question.benchmark)) - question.author_ids
    text = f"A correction to question {question.pk} awaits your approval."
    notify(deciders, question.benchmark, text, "question", question.pk)
    return correction


@transaction.atomic
def approve_correction(*, actor: User, correction: Correction) -> Amendment:
    question = _take(actor, correction)
    prepared = _checked(question, content_of(correction.draft), correction.based_on.number)
    return _revise(actor, question, prepared, correction.reason)


@transaction.atomic
def decline_correction(*, actor: User, correction: Correction) -> None:
    question = _take(actor, correction)
    record(actor, "correction.declined", question, correction=correction.pk)
    text = f"The correction to your question {question.pk} is declined."
    notify(question.author_ids, question.benchmark, text, "question", question.pk)


STEPS = {"retire": retire_question, "reinstate": reinstate_question}
SETTLEMENTS = {"approve": approve_correction, "decline": decline_correction}


def _take(actor: User, correction: Correction) -> Question:
    lock_as_decider(actor, correction.question)
    if not Correction.objects.filter(pk=correction.pk).delete()[0]:
        raise InputError(REPLACED)
    return correction.question


def _checked(question: Question, content: Content, based_on: int) -> revisions.Prepared:
    if not is_correctable(question):
        raise InputError("Only an accepted or retired question is corrected in this way.")
    if based_on != question.current.number:
        raise InputError(REVISED)
    prepared = revisions.prepare(content)
    if prepared.content_hash == question.current.content_hash:
        raise InputError("Nothing was changed.")
    return prepared


def _checked_reason(reason: str) -> str:
    if not 0 < len(reason.strip()) <= MAX_REASON_LENGTH:
        raise InputError(f"Say why, in at most {MAX_REASON_LENGTH:,} characters.")
    return reason.strip()


def _revise(
    actor: User, question: Question, prepared: revisions.Prepared, reason: str
) -> Amendment:
    revisions.add_revisions([(question.pk, question.current.number + 1, prepared)])
    question.refresh_from_db()
    Correction.objects.filter(question=question).delete()  # It was based on the old text.
    record(actor, "question.corrected", question, revision=question.current.number)
    return _log(actor, question, Amendment.Kind.CORRECTED, reason)


def _log(actor: User, question: Question, kind: Amendment.Kind, reason: str) -> Amendment:
    amendment: Amendment = Amendment.objects.create(
        question=question,
        revision_id=question.current_id,
        kind=kind,
        reason=_checked_reason(reason),
        approved_by=actor,
    )
    text = f"Your question {question.pk} is {kind}."
    notify(question.author_ids, question.benchmark, text, "question", question.pk)
    return amendment
