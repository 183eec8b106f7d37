"""A sample is drawn, an auditor objects or agrees, the author answers, the auditor concludes."""

import hashlib
from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from curation.models import Assignment, Question, State
from curation.transitions import lock
from reviewers.access.audits import (
    audits_of,
    cases_answered_by,
    cases_audited_by,
    cases_waiting_for,
)
from reviewers.actions.auditors import assign_auditors
from reviewers.models.quality import AuditCase, QuestionAudit, Stage
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify

Status = Assignment.Status
USUAL_SIZE, LARGEST_SIZE = 200, 500
MOVED_ON = "This audit has moved on since you opened it."


@transaction.atomic
def start_audit(
    *, actor: User, benchmark: Benchmark, seed: int, size: int = USUAL_SIZE
) -> QuestionAudit:
    """The sample depends only on the seed and the accepted questions' ids in files."""
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    if not 1 <= size <= LARGEST_SIZE:
        raise InputError(f"An audit takes from 1 to {LARGEST_SIZE:,} questions.")
    if audits_of(benchmark).filter(seed=seed).exists():
        raise InputError(f"An audit has been drawn with the seed {seed} already. Choose another.")
    accepted = dict(benchmark.questions.filter(state=State.ACCEPTED).values_list("uid", "current"))
    if not accepted:
        raise InputError("No question has been accepted yet.")
    drawn = sorted(accepted, key=lambda uid: hashlib.sha256(f"{seed}:{uid}".encode()).digest())
    audit = QuestionAudit.objects.create(benchmark=benchmark, seed=seed, population=len(accepted))
    cases = AuditCase.objects.bulk_create(
        AuditCase(audit=audit, revision_id=accepted[uid]) for uid in drawn[:size]
    )
    record(actor, "question_audit.started", audit, seed=seed, size=len(cases))
    find_auditors(actor=actor, audit=audit)
    return audit


@transaction.atomic
def find_auditors(*, actor: User, audit: QuestionAudit) -> int:
    """For cases that nobody holds or that are overdue. Return how many got an auditor."""
    lock_benchmark(audit.benchmark)
    require_role(actor, audit.benchmark, Role.ORGANISER)
    return assign_auditors(audit.benchmark, audit.cases.all())


@transaction.atomic
def decline_audit(*, actor: User, case: AuditCase) -> None:
    lock_benchmark(case.audit.benchmark)
    _lock_as_auditor(actor, case)
    if case.stage != Stage.FIRST_LOOK:
        raise InputError(MOVED_ON)
    Assignment.objects.filter(pk=case.assignment_id or 0).update(status=Status.DECLINED)
    record(actor, "question_audit.declined", case.audit, case=case.pk)
    assign_auditors(case.audit.benchmark, AuditCase.objects.filter(pk=case.pk))


@transaction.atomic
def give_finding(*, actor: User, case: AuditCase, agrees: bool, text: str = "") -> None:
    question = _lock_as_auditor(actor, case)
    if case.stage != Stage.FIRST_LOOK:
        raise InputError(MOVED_ON)
    if not agrees and not text.strip():
        raise InputError("Say what is wrong, so that the author can answer.")
    Assignment.objects.filter(pk=case.assignment_id or 0).update(status=Status.SCORED)
    if agrees:
        case.final_word = text
    else:
        case.objection = text
        people = question.author_ids or organiser_ids(question.benchmark)
        _tell(people, case, "An auditor disagrees with a question. Please answer the objection.")
    _advance(actor, case, Stage.AGREED if agrees else Stage.REBUTTAL)


@transaction.atomic
def answer_objection(*, actor: User, case: AuditCase, agrees: bool, text: str = "") -> None:
    """An author who agrees with the objection concedes, which closes the case."""
    question = _lock(case)
    if not cases_answered_by(actor, question.benchmark).filter(pk=case.pk).exists():
        raise PermissionDenied
    if case.stage != Stage.REBUTTAL:
        raise InputError(MOVED_ON)
    if not agrees and not text.strip():
        raise InputError("Say why the question and its key are right.")
    case.rebuttal, case.is_conceded = text, agrees
    if agrees:
        _tell_organisers(case)
    elif case.auditor_id:
        _tell({case.auditor_id}, case, "An author has answered you. Please give the final word.")
    _advance(actor, case, Stage.DISAGREED if agrees else Stage.FINAL_WORD)


@transaction.atomic
def give_final_word(*, actor: User, case: AuditCase, agrees: bool, text: str = "") -> None:
    question = _lock_as_auditor(actor, case)
    is_their_turn = AuditCase.objects.filter(AuditCase.awaiting_auditor(), pk=case.pk).exists()
    if not is_their_turn or case.stage == Stage.FIRST_LOOK:
        raise InputError(MOVED_ON)
    case.final_word = text
    _tell(question.author_ids, case, "The auditor of your question has given the final word.")
    if not agrees:
        _tell_organisers(case)
    _advance(actor, case, Stage.AGREED if agrees else Stage.DISAGREED)


def take_turn(*, actor: User, case: AuditCase, stage: str, agrees: bool, text: str = "") -> None:
    """Whichever of the three is the actor's, at the `stage` that they were shown."""
    waiting = cases_waiting_for(actor, case.audit.benchmark)
    if stage != case.stage or not waiting.filter(pk=case.pk).exists():
        raise InputError(MOVED_ON)
    as_auditor = give_finding if stage == Stage.FIRST_LOOK else give_final_word
    act = as_auditor if case.auditor_id == actor.pk else answer_objection
    act(actor=actor, case=case, agrees=agrees, text=text)


def _lock(case: AuditCase) -> Question:
    question = case.revision.question
    lock(question)
    case.refresh_from_db()
    return question


def _lock_as_auditor(actor: User, case: AuditCase) -> Question:
    question = _lock(case)
    if not cases_audited_by(actor, question.benchmark).filter(pk=case.pk).exists():
        raise PermissionDenied
    return question


def _advance(actor: User, case: AuditCase, stage: Stage) -> None:
    case.stage, case.changed_at = stage, timezone.now()
    case.save()
    # On the audit, not the question, whose history its authors read.
    record(actor, "question_audit.moved", case.audit, case=case.pk, stage=stage)


def _tell(people: Iterable[int], case: AuditCase, text: str) -> None:
    notify(people, case.audit.benchmark, text, "audit-case", case.pk)


def _tell_organisers(case: AuditCase) -> None:
    text = "An objection to an accepted question stands. Decide whether to retire it."
    _tell(organiser_ids(case.audit.benchmark), case, text)
