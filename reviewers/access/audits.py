"""Who may see an audited question, and whose turn it is."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from curation.access import assignments_for, questions_for, written_by
from curation.models.assignments import AUDIT_ROUND
from reviewers.models.quality import AuditCase, QuestionAudit, Stage
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User


def audits_of(benchmark: Benchmark) -> QuerySet[QuestionAudit]:
    return QuestionAudit.objects.filter(benchmark=benchmark).order_by("-pk")


def cases_audited_by(user: User, benchmark: Benchmark) -> QuerySet[AuditCase]:
    theirs = assignments_for(user, benchmark).filter(round=AUDIT_ROUND)
    return _cases(benchmark).filter(assignment__in=theirs)


def cases_answered_by(user: User, benchmark: Benchmark) -> QuerySet[AuditCase]:
    """Objections to a person's own questions. Organisers answer for imported ones."""
    theirs = questions_for(user, benchmark).filter(written_by(user) | Q(author=None))
    objections = _cases(benchmark).exclude(objection="").exclude(assignment__reviewer=user)
    return objections.filter(Exists(theirs.filter(pk=OuterRef("revision__question"))))


def cases_waiting_for(user: User, benchmark: Benchmark) -> QuerySet[AuditCase]:
    to_judge = cases_audited_by(user, benchmark).filter(AuditCase.awaiting_auditor())
    return to_judge | cases_answered_by(user, benchmark).filter(stage=Stage.REBUTTAL)


def own_cases(user: User, benchmark: Benchmark) -> QuerySet[AuditCase]:
    return cases_audited_by(user, benchmark) | cases_answered_by(user, benchmark)


def cases_for(user: User, benchmark: Benchmark) -> QuerySet[AuditCase]:
    is_organiser = Role.ORGANISER in roles_of(user, benchmark)
    return _cases(benchmark) if is_organiser else own_cases(user, benchmark)


def get_case_for(user: User, benchmark: Benchmark, pk: int) -> AuditCase:
    return get_object_or_404(cases_for(user, benchmark), pk=pk)


def auditor_shown_to(user: User, case: AuditCase) -> User | None:
    """Organisers see who audits, except on questions that they wrote."""
    question = case.revision.question
    if user.pk in question.author_ids or Role.ORGANISER not in roles_of(user, question.benchmark):
        return None
    return case.assignment.reviewer if case.assignment and case.auditor_id else None


def _cases(benchmark: Benchmark) -> QuerySet[AuditCase]:
    cases = AuditCase.objects.filter(audit__benchmark=benchmark)
    return cases.select_related("revision__question", "assignment").order_by("pk")
