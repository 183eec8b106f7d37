"""The life of a question. Nothing else changes its state."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from curation.models import Assignment, Question, State
from curation.models.assignments import ROUNDS
from stumper import bulk
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.notices.actions import notify

S = State
TRANSITIONS: dict[str, set[State]] = {
    S.DRAFT: {S.DRAFT, S.SCREENING, S.WITHDRAWN},
    S.SCREENING: {S.TOO_EASY, S.INCONCLUSIVE, S.STUMPED, S.WITHDRAWN},
    S.TOO_EASY: {S.DRAFT, S.WITHDRAWN},
    S.INCONCLUSIVE: {S.DRAFT, S.SCREENING, S.WITHDRAWN},
    S.STUMPED: {S.DRAFT, S.ROUND_1, S.WITHDRAWN},
    S.ROUND_1: {S.ROUND_2, S.CHANGES_REQUESTED, S.REJECTED, S.WITHDRAWN},
    S.CHANGES_REQUESTED: {S.DRAFT, S.REJECTED, S.WITHDRAWN},
    S.ROUND_2: {S.AWAITING_APPROVAL, S.CHANGES_REQUESTED, S.REJECTED, S.WITHDRAWN},
    S.AWAITING_APPROVAL: {S.ACCEPTED, S.CHANGES_REQUESTED, S.REJECTED, S.WITHDRAWN},
    S.ACCEPTED: {S.RETIRED},
    S.REJECTED: {S.CHANGES_REQUESTED},
    S.WITHDRAWN: {S.DRAFT},
    S.RETIRED: set(),
}


def lock(question: Question) -> None:
    """Hold the question until the transaction ends, and bring `question` up to date."""
    locking = Question.objects.select_for_update(no_key=True)
    question.refresh_from_db(fields=["state", "current", "changed_at"], from_queryset=locking)


@transaction.atomic
def move(question: Question, to: State, actor: User | None, **detail: Any) -> None:
    lock(question)
    if to not in TRANSITIONS[question.state]:
        label = question.get_state_display()
        raise InputError(f"That cannot be done now: the question's state is “{label}”.")
    _enter(question, to, actor, **detail)


@transaction.atomic
def move_back(question: Question, to: State, actor: User) -> None:
    """Undo a move: go to a state from which the present one can be reached."""
    lock(question)
    if question.state not in TRANSITIONS[to]:
        raise InputError(f"The question cannot have come here from “{to.label}”.")
    _enter(question, to, actor, is_reversal=True)


def _enter(question: Question, to: State, actor: User | None, **detail: Any) -> None:
    before = question.state
    question.state, question.changed_at = to, timezone.now()
    question.save(update_fields=["state", "changed_at"])
    unfinished = Assignment.objects.filter(
        revision=question.current_id, status=Assignment.Status.OPEN, round__in=ROUNDS
    )
    if before in (S.ROUND_1, S.ROUND_2) and (held := [each.reviewer_id for each in unfinished]):
        unfinished.update(status=Assignment.Status.LAPSED, draft={})
        text = f"Question {question.pk} no longer needs your review."
        notify(held, question.benchmark, text, "review-queue")
    record(actor, "question.moved", question, before=before, after=to, **detail)


def accept_imported(question_ids: Sequence[int]) -> None:
    """The one way round review, for drafts that no contributor wrote. The import is the event."""
    for batch in bulk.batches(question_ids):
        drafts = Question.objects.filter(pk__in=batch, author=None, state=S.DRAFT)
        drafts.update(state=S.ACCEPTED, changed_at=timezone.now())
