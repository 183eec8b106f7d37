"""A reader reports, the author answers, a reviewer rules, an organiser awards the bounty."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from curation.actions.reporting import add_claim, answerers_of, is_in_use, other_key, reports_on
from curation.models import Claim, ErrorReport, Revision
from reviewers.actions.rewards import reward_report
from reviewers.errata import access
from reviewers.errata.referring import refer
from reviewers.models import Award
from stumper.accounts.access import organiser_ids, require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify

Kind, Status = ErrorReport.Kind, ErrorReport.Status
MOST_UNPROVEN, REJECTION_COUNTS_FOR = 10, timedelta(days=30)
SETTLED = "This report has been ruled on already."


@transaction.atomic
def report_error(
    *, actor: User, revision: Revision, kind: str, evidence: str, proposed_key: str = ""
) -> ErrorReport:
    benchmark = revision.question.benchmark
    lock_benchmark(benchmark)
    if not access.reportable_for(actor, benchmark).filter(pk=revision.pk).exists():
        raise PermissionDenied
    revision.question.refresh_from_db()
    if obstacle := obstacle_to_reporting(revision):
        raise InputError(obstacle)
    if not evidence.strip():
        raise InputError("Give your evidence, so that a reviewer can check it.")
    key = other_key(revision, proposed_key) if kind == Kind.WRONG_KEY else ""
    earlier = reports_on(revision)
    alike = earlier.filter(kind=kind)
    if kind == Kind.OTHER:  # A second such error may have nothing to do with the first.
        alike = alike.exclude(status=Status.UPHELD)
    if alike.filter(status=Status.UPHELD).exists():
        raise InputError("That error is known: a report of it has been upheld.")
    if alike.filter(claims__reporter=actor).exists():
        raise InputError("You have reported that error already.")
    _require_allowance(actor, benchmark)
    # Whoever could read the others' claims might have copied one.
    could_copy = Q(referrals__reviewer=actor) | access.handled_by(actor, benchmark)
    may_earn = not (
        actor.pk in revision.question.author_ids
        or earlier.filter(could_copy, status__in=ErrorReport.OPEN).exists()
    )
    report = add_claim(
        revision, kind, actor, evidence=evidence, proposed_key=key, may_earn=may_earn
    )
    _refer(report)
    return report


def obstacle_to_reporting(revision: Revision) -> str:
    question = revision.question
    if not is_in_use(question):
        return f"This question is {question.get_state_display().lower()}, so it needs no report."
    now = question.current
    if (now.prompt_hash, now.key_hash) != (revision.prompt_hash, revision.key_hash):
        return "This question has been corrected since this revision, so it needs no report."
    return ""


def _require_allowance(actor: User, benchmark: Benchmark) -> None:
    if Role.ORGANISER in roles_of(actor, benchmark):
        return
    lately = Q(status=Status.REJECTED, changed_at__gt=timezone.now() - REJECTION_COUNTS_FOR)
    theirs = benchmark.error_reports.filter(claims__reporter=actor)
    if theirs.filter(lately | Q(status__in=ErrorReport.OPEN)).count() >= MOST_UNPROVEN:
        raise InputError(
            f"You have {MOST_UNPROVEN} reports that are open, or were rejected in the last "
            f"{REJECTION_COUNTS_FOR.days} days. You can send another once one is upheld."
        )


@transaction.atomic
def answer_report(*, actor: User, report: ErrorReport, agrees: bool, text: str = "") -> None:
    """Even a report with which the author agrees needs a ruling: a bounty may hang on it."""
    _lock_open(report)
    if actor.pk not in answerers_of(report.revision.question):
        raise PermissionDenied
    if report.author_agrees is not None:
        raise InputError("An author has answered this report already.")
    if not agrees and not text.strip():
        raise InputError("Say why the question and its key stand.")
    report.author_agrees, report.answer = agrees, text
    if report.status == Status.WITH_AUTHOR:
        report.status, report.changed_at = Status.WITH_REVIEWER, timezone.now()
    report.save()
    record(actor, "error_report.answered", report, agrees=agrees)
    people = (_reporters(report) | {report.reviewer_id or actor.pk}) - {actor.pk}
    _tell(people, report, "The author has answered an error report.")
    _refer(report)


@transaction.atomic
def decline_report(*, actor: User, report: ErrorReport) -> None:
    _lock_open(report)
    if report.reviewer_id != actor.pk:
        raise PermissionDenied
    report.reviewer = None
    report.save()
    record(actor, "error_report.declined", report)
    _refer(report)


@transaction.atomic
def rule_on_report(
    *,
    actor: User,
    report: ErrorReport,
    upholds: bool,
    text: str,
    kind: str = "",
    right_key: str = "",
    first_claim: int | None = None,
) -> None:
    """`first_claim` is the id of the earliest claim that shows the error, if not the first."""
    _lock_open(report)
    if not access.may_rule(actor, report):
        raise PermissionDenied
    if report.status == Status.WITH_AUTHOR:
        raise InputError(f"The author has until {report.due_at:%d %B %Y} to answer.")
    if not text.strip():
        raise InputError("Give the reason for your ruling.")
    if upholds:
        kind = kind or report.kind
        report.right_key = other_key(report.revision, right_key) if kind == Kind.WRONG_KEY else ""
        report.kind, report.finder_id = kind, _finder(report, first_claim, actor)
    report.status = Status.UPHELD if upholds else Status.REJECTED
    report.reviewer, report.ruling, report.changed_at = actor, text, timezone.now()
    report.is_unheld = False
    report.save()
    record(actor, f"error_report.{report.status}", report, finder=report.finder_id)

    question = report.revision.question
    parties = _reporters(report) | set(answerers_of(question))
    _tell(parties, report, f"The error report on question {question.pk} is {report.status}.")
    if upholds:
        organisers = set(organiser_ids(report.benchmark)) - parties - {actor.pk}
        _tell(organisers, report, "An error report is upheld. Correct or retire the question.")


def _finder(report: ErrorReport, first_claim: int | None, ruler: User) -> int | None:
    """The runs take nothing from a reader, who could not see what they had found."""
    claims = report.claims.order_by("pk")
    if first_claim is None:
        chosen: Claim | None = claims.filter(may_earn=True).exclude(reporter=ruler).first()
    elif not (chosen := claims.filter(pk=first_claim).first()):
        raise InputError("That claim is not part of this report.")
    return chosen.reporter_id if chosen and chosen.may_earn and chosen.reporter != ruler else None


@transaction.atomic
def award_bounty(*, actor: User, report: ErrorReport) -> Award:
    require_role(actor, report.benchmark, Role.ORGANISER)
    if not report.finder:
        raise InputError("Only an upheld report from a reader earns a bounty.")
    return reward_report(actor=actor, question=report.revision.question, person=report.finder)


def _lock_open(report: ErrorReport) -> None:
    lock_benchmark(report.benchmark)
    report.refresh_from_db()
    if not report.is_open:
        raise InputError(SETTLED)


def _refer(report: ErrorReport) -> None:
    refer(report.benchmark, ErrorReport.objects.filter(pk=report.pk))
    report.refresh_from_db()


def _reporters(report: ErrorReport) -> set[int]:
    return set(report.claims.exclude(reporter=None).values_list("reporter", flat=True))


def _tell(people: set[int], report: ErrorReport, text: str) -> None:
    notify(people, report.benchmark, text, "error-report", report.pk)
