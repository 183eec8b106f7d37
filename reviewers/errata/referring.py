"""Finding each report an impartial reviewer, and moving on those that are overdue."""

from collections import Counter

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from curation.access import REVIEWERS
from curation.impartiality import marks_avoided, qualified_reviewers
from curation.models import Assignment, ErrorReport
from curation.models.assignments import ReviewPolicy
from curation.models.errata import TIME_TO_RESPOND, Referral
from reviewers.errata.access import marks_of_parties
from reviewers.expertise import Expertise
from stumper.accounts.access import organiser_ids
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark
from stumper.notices.actions import notify, notify_once

Status = ErrorReport.Status
UNHELD = "Some error reports have no impartial reviewer. Rule on them, or invite one."


def chase_reports() -> None:
    """Workers call this now and then. Any number may do so at once."""
    unsettled = ErrorReport.objects.filter(status__in=ErrorReport.OPEN)
    for benchmark in Benchmark.objects.filter(pk__in=unsettled.values("benchmark")):
        late = Q(changed_at__lt=timezone.now() - TIME_TO_RESPOND)
        able = qualified_reviewers(ReviewPolicy.of(benchmark), REVIEWERS)
        reports = unsettled.filter(benchmark=benchmark)
        stuck = reports.filter(late | Q(status=Status.WITH_REVIEWER) & ~Q(reviewer__in=able))
        if not stuck.exists():
            continue
        with transaction.atomic():
            lock_benchmark(benchmark)
            unanswered = reports.filter(late, status=Status.WITH_AUTHOR)
            if unanswered.update(status=Status.WITH_REVIEWER):
                record(None, "error_reports.unanswered", benchmark)
            refer(benchmark, stuck)


def refer(benchmark: Benchmark, among: QuerySet[ErrorReport]) -> None:
    """Give a reviewer to those of these that need one. The caller holds the benchmark.

    One who has not judged the question before comes first, then the nearest in subject, then the
    least busy.
    """
    waiting = among.filter(status=Status.WITH_REVIEWER).select_related("revision__question")
    policy = ReviewPolicy.of(benchmark)
    people = list(qualified_reviewers(policy, REVIEWERS))
    avoided, known = marks_avoided(policy, people), {p.pk: Expertise(p.subjects) for p in people}
    held = benchmark.error_reports.filter(status=Status.WITH_REVIEWER)
    load: Counter[int | None] = Counter(held.values_list("reviewer", flat=True))
    for report in waiting.order_by("pk"):
        marks, revision = marks_of_parties(report), report.revision
        impartial = {pk for pk in known if avoided[pk].isdisjoint(marks)}
        untried = impartial - set(report.referrals.values_list("reviewer", flat=True))
        is_late = report.due_at < timezone.now()
        if report.reviewer_id in impartial and not (is_late and untried):
            continue  # A late reviewer is better than none.
        reviews = Assignment.objects.filter(revision__question=revision.question_id)
        judged = set(reviews.values_list("reviewer", flat=True))
        ranked = [
            (pk in judged, known[pk].distance(revision.subject, revision.category), load[pk], pk)
            for pk in untried
        ]
        chosen = min(ranked)[-1] if ranked else None
        load[chosen] += 1
        _hand_over(report, chosen)


def _hand_over(report: ErrorReport, reviewer_id: int | None) -> None:
    benchmark = report.benchmark
    if reviewer_id:
        Referral.objects.create(report=report, reviewer_id=reviewer_id)
        record(None, "error_report.referred", report, reviewer=reviewer_id)
        text = "An error report awaits your ruling."
        notify([reviewer_id], benchmark, text, "error-report", report.pk)
    elif report.is_unheld:
        return
    else:
        notify_once(set(organiser_ids(benchmark)), benchmark, UNHELD, "errata")
    report.reviewer_id, report.is_unheld = reviewer_id, reviewer_id is None
    report.changed_at = timezone.now()
    report.save(update_fields=["reviewer", "is_unheld", "changed_at"])
