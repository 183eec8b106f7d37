"""The life of a question. Nothing else changes its state."""

import json
from collections.abc import Sequence
from datetime import UTC
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from curation.models import Assignment, Question, State
from curation.models.assignments import ROUNDS
from stumper import bulk
from stumper.accounts.audit import subject_name
from stumper.accounts.models import AuditEvent, User
from stumper.batching import batches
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


def lock(*questions: Question) -> None:
    """Hold the questions until the transaction ends, and bring them up to date."""
    ids = [question.pk for question in questions]
    rows = bulk.select_for_update(Question, ("state", "current", "changed_at"), ids)
    for question in questions:
        question.state, question.current_id, changed_at = rows[question.pk]
        question.changed_at = changed_at.replace(tzinfo=UTC)  # SQLite stores no zone.


@transaction.atomic
def move(question: Question, to: State, actor: User | None, **detail: Any) -> None:
    lock(question)
    _call_off_reviews(question)
    move_held([question], to, actor, **detail)


def move_held(questions: Sequence[Question], to: State, actor: User | None, **detail: Any) -> None:
    """For questions that the caller has locked, and that have no unfinished review."""
    for question in questions:
        if to not in TRANSITIONS[question.state]:
            label = question.get_state_display()
            raise InputError(f"That cannot be done now: the question's state is “{label}”.")
    _enter(questions, to, actor, **detail)


@transaction.atomic
def move_back(question: Question, to: State, actor: User) -> None:
    """Undo a move: go to a state from which the present one can be reached."""
    lock(question)
    if question.state not in TRANSITIONS[to]:
        raise InputError(f"The question cannot have come here from “{to.label}”.")
    _call_off_reviews(question)
    _enter([question], to, actor, is_reversal=True)


def _call_off_reviews(question: Question) -> None:
    if question.state not in (S.ROUND_1, S.ROUND_2):
        return
    unfinished = Assignment.objects.filter(
        revision=question.current_id, status=Assignment.Status.OPEN, round__in=ROUNDS
    )
    if held := [each.reviewer_id for each in unfinished]:
        unfinished.update(status=Assignment.Status.LAPSED, draft={})
        text = f"Question {question.pk} no longer needs your review."
        notify(held, question.benchmark, text, "review-queue")


def _enter(questions: Sequence[Question], to: State, actor: User | None, **detail: Any) -> None:
    now, events = timezone.now(), []
    for question in questions:
        change = json.dumps({"before": question.state, "after": to, **detail})
        events.append((question.benchmark_id, subject_name(question), change))
        question.state, question.changed_at = to, now
    ids, stored = [each.pk for each in questions], connection.ops.adapt_datetimefield_value(now)
    bulk.update_all(Question, ids, state=to.value, changed_at=stored)
    names = ("benchmark", "subject", "detail")
    bulk.insert(AuditEvent, names, events, kind="question.moved", actor=actor and actor.pk, at=now)


def accept_imported(question_ids: Sequence[int]) -> None:
    """The one way round review, for drafts that no contributor wrote. The import is the event."""
    for batch in batches(question_ids):
        drafts = Question.objects.filter(pk__in=batch, author=None, state=S.DRAFT)
        drafts.update(state=S.ACCEPTED, changed_at=timezone.now())
