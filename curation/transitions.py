"""The life of a question. Nothing else changes its state."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from curation.models import Assignment, Question, State
from stumper import bulk
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError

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
    question.refresh_from_db(from_queryset=Question.objects.select_for_update(no_key=True))


@transaction.atomic
def move(question: Question, to: State, actor: User | None, **detail: Any) -> None:
    lock(question)
    before = State(question.state)
    if to not in TRANSITIONS[before]:
        raise InputError(f"That cannot be done now: the question's state is “{before.label}”.")
    question.state, question.changed_at = to, timezone.now()
    question.save(update_fields=["state", "changed_at"])
    unfinished = Assignment.objects.filter(revision=question.current_id, status="open")
    unfinished.update(status=Assignment.Status.LAPSED)
    record(actor, "question.moved", question, before=before, after=to, **detail)


def accept_imported(question_ids: Sequence[int]) -> None:
    """The one way round review, for drafts that no contributor wrote. The import is the event."""
    for batch in bulk.batches(question_ids):
        drafts = Question.objects.filter(pk__in=batch, author=None, state=S.DRAFT)
        drafts.update(state=S.ACCEPTED, changed_at=timezone.now())
