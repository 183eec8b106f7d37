"""What an author does."""

import secrets
from collections import Counter

from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation import revisions
from curation.access import WRITERS, may_write
from curation.content import Content
from curation.models import Assignment, Question, State
from curation.transitions import lock, move
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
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
    new = (secrets.token_hex(12), "", revisions.prepare(content))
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
    move(question, State.DRAFT, actor, revision=number + 1)
    revisions.add_revisions([(question.pk, number + 1, prepared)])
    question.refresh_from_db()
    return True


@transaction.atomic
def submit_question(*, actor: User, question: Question) -> None:
    """Send it to round 1. A revised question goes back to those who scored it last."""
    lock_as_writer(actor, question)
    move(question, State.ROUND_1, actor)
    Assignment.objects.bulk_create(
        Assignment(revision=question.current, reviewer_id=reviewer_id, round=1)
        for reviewer_id in _earlier_reviewers(question)
    )


def _earlier_reviewers(question: Question) -> list[int]:
    """As many as its fullest round had, so that withdrawing part way through sheds nobody."""
    earlier = Assignment.objects.filter(revision__question=question, round=1)
    scored = earlier.filter(status=Assignment.Status.SCORED).order_by("-pk")
    fullest = max(Counter(scored.values_list("revision", flat=True)).values(), default=0)
    willing = scored.filter(
        reviewer__in=question.benchmark.memberships.filter(role=Role.REVIEWER).values("user")
    ).exclude(reviewer__in=earlier.filter(status=Assignment.Status.DECLINED).values("reviewer"))
    return list(dict.fromkeys(willing.values_list("reviewer", flat=True)))[:fullest]


@transaction.atomic
def withdraw_question(*, actor: User, question: Question) -> None:
    lock_as_writer(actor, question)
    move(question, State.WITHDRAWN, actor)
    stop_jobs(Job.objects.filter(screenings__revision=question.current), Job.State.CANCELLED)
