"""What an author does."""

import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation import revisions
from curation.access import WRITERS, may_write
from curation.content import Content
from curation.models import Question, State
from curation.transitions import lock, move
from curation.variants import check_original
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.actions.jobs import stop_jobs
from stumper.inference.models import Job


def lock_as_writer(actor: User, question: Question) -> None:
    lock(question)
    if not may_write(actor, question):
        raise PermissionDenied


@transaction.atomic
def create_question(*, actor: User, benchmark: Benchmark, content: Content) -> Question:
    require_role(actor, benchmark, *WRITERS)
    uid = secrets.token_hex(12)
    check_original(actor, benchmark, uid, content.variant_of)
    new = (uid, "", revisions.prepare(content))
    [revision_id] = revisions.add_questions(benchmark, actor, State.DRAFT, [new])
    question = Question.objects.get(current=revision_id)
    record(actor, "question.created", question)
    return question


@transaction.atomic
def revise_question(*, actor: User, question: Question, content: Content, based_on: int) -> bool:
    """Make a new revision, which starts again as a draft. Return False if nothing differs."""
    lock_as_writer(actor, question)
    prepared, number = revisions.prepare(content), question.current.number
    if prepared.content_hash == question.current.content_hash:
        return False
    if based_on != number:
        raise InputError(f"Revision {number} was saved while you were editing revision {based_on}.")
    if content.variant_of != question.current.variant_of:
        check_original(actor, question.benchmark, question.uid, content.variant_of)
    move(question, State.DRAFT, actor, revision=number + 1)
    revisions.add_revisions([(question.pk, number + 1, prepared)])
    question.refresh_from_db()
    return True


@transaction.atomic
def withdraw_question(*, actor: User, question: Question) -> None:
    lock_as_writer(actor, question)
    move(question, State.WITHDRAWN, actor)
    stop_jobs(Job.objects.filter(screenings__revision=question.current), Job.State.CANCELLED)
