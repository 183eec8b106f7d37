"""Who may see a report. It is never less secret than its question."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from curation.access import questions_for, revisions_for, rounds_of, written_by
from curation.actions.reporting import reports_on
from curation.impartiality import marks_avoided, marks_of
from curation.models import (
    Claim,
    Correction,
    ErrorReport,
    Question,
    ReleaseItem,
    Revision,
    State,
)
from curation.models.assignments import ReviewPolicy
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User

Status = ErrorReport.Status
AS_REPORTED = ErrorReport.applying_to("revision__question__current")


def reportable_for(user: User, benchmark: Benchmark) -> QuerySet[Revision]:
    released = ReleaseItem.objects.filter(revision=OuterRef("pk"))
    return revisions_for(user, benchmark).filter(Exists(released))


def _about(questions: QuerySet[Question]) -> Q:
    """Asked report by report, since there are far fewer of them than questions."""
    return Q(Exists(questions.filter(pk=OuterRef("revision__question"))))


def handled_by(user: User, benchmark: Benchmark) -> Q:
    """Reports of which the person sees every claim: as an organiser, an author or the reviewer."""
    roles = roles_of(user, benchmark)
    if Role.ORGANISER in roles:
        return Q(benchmark=benchmark)
    own = _about(questions_for(user, benchmark))
    return own | Q(benchmark=benchmark, reviewer=user) if rounds_of(roles) else own


def reports_for(user: User, benchmark: Benchmark) -> QuerySet[ErrorReport]:
    """A reporter sees theirs for as long as they may read the question."""
    alike = {
        name: OuterRef(f"revision__{name}") for name in ("question", "prompt_hash", "key_hash")
    }
    readable = revisions_for(user, benchmark).filter(**alike)
    claimed = Q(pk__in=user.claims.values("report")) & Q(Exists(readable))
    reports = benchmark.error_reports.filter(handled_by(user, benchmark) | claimed)
    return reports.select_related("revision__question__current").order_by("pk")


def get_report_for(user: User, benchmark: Benchmark, pk: int) -> ErrorReport:
    return get_object_or_404(reports_for(user, benchmark), pk=pk)


def waiting_for(user: User, benchmark: Benchmark) -> QuerySet[ErrorReport]:
    own = benchmark.questions.filter(written_by(user))
    to_answer = Q(status=Status.WITH_AUTHOR) & _about(own)
    to_rule = Q(status=Status.WITH_REVIEWER, reviewer=user)
    return reports_for(user, benchmark).filter(to_answer | to_rule)


def unremedied(reports: QuerySet[ErrorReport]) -> QuerySet[ErrorReport]:
    """Upheld, in a question that the next release would still hold as it is."""
    in_use = Q(revision__question__state__in=[State.ACCEPTED, State.DRAFT])
    return reports.filter(AS_REPORTED, in_use, status=Status.UPHELD)


def in_status(reports: QuerySet[ErrorReport], status: str) -> QuerySet[ErrorReport]:
    """`status` is one of FILTERS, or empty for all."""
    if status == "unremedied":
        return unremedied(reports)
    return reports.filter(status=status) if status else reports


FILTERS = dict(Status.choices) | {"unremedied": "Upheld, still to mend"}


def with_claim_counts(reports: QuerySet[ErrorReport]) -> QuerySet[ErrorReport]:
    by_runs = Count("claims", filter=Q(claims__reporter=None))
    return reports.annotate(readers=Count("claims__reporter"), by_runs=by_runs)


def corrections_for(user: User, benchmark: Benchmark) -> QuerySet[Correction]:
    return Correction.objects.filter(
        Exists(questions_for(user, benchmark).filter(pk=OuterRef("question")))
    ).order_by("pk")


def errata_of(revision: Revision) -> list[ErrorReport]:
    """For anyone who may read the revision. Only their kind, ruling and key are for readers."""
    upheld = reports_on(revision).filter(status=Status.UPHELD).order_by("pk")
    reports = upheld.select_related("revision__question__current")
    return [report for report in reports if report.applies_to(revision)]


def marks_of_parties(report: ErrorReport, but: User | None = None) -> frozenset[str]:
    """Authors and reporters both have a stake in the ruling."""
    reporters = Q(pk__in=report.claims.values("reporter"))
    parties = User.objects.filter(reporters | Q(pk__in=report.revision.question.author_ids))
    parties = parties.exclude(pk=but.pk) if but else parties
    return frozenset().union(
        *(marks_of(*each) for each in parties.values_list("email", "affiliation"))
    )


def may_rule(user: User, report: ErrorReport) -> bool:
    """Its reviewer or any organiser, if impartial."""
    roles = roles_of(user, report.benchmark)
    if not (Role.ORGANISER in roles or (report.reviewer_id == user.pk and rounds_of(roles))):
        return False
    avoided = marks_avoided(ReviewPolicy.of(report.benchmark), [user])[user.pk]
    # An organiser may correct an imported question anyway, so their own claim on one is no tie.
    is_free = Role.ORGANISER in roles and not report.revision.question.author_ids
    return avoided.isdisjoint(marks_of_parties(report, but=user if is_free else None))


@dataclass(frozen=True)
class Dossier:
    revision: Revision
    claims: list[Claim]
    shows_names: bool


def dossier_for(user: User, report: ErrorReport) -> Dossier:
    """A reporter sees no other claim, and the question only as they may read it anyway."""
    benchmark, revision = report.benchmark, report.revision
    claims = report.claims.select_related("reporter").order_by("pk")
    if not ErrorReport.objects.filter(handled_by(user, benchmark), pk=report.pk).exists():
        claims = claims.filter(reporter=user)
        alike = revisions_for(user, benchmark).filter(
            question=revision.question_id,
            prompt_hash=revision.prompt_hash,
            key_hash=revision.key_hash,
        )
        revision = alike.filter(pk=revision.pk).first() or alike.latest("number")
    is_organiser = Role.ORGANISER in roles_of(user, benchmark)
    is_author = user.pk in report.revision.question.author_ids
    return Dossier(revision, list(claims), shows_names=is_organiser and not is_author)
