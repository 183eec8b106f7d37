"""Overdue reviews: first a reminder, then back to the pool."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from curation.access import ROLE_OF_ROUND
from curation.models import Assignment
from curation.models.assignments import ReviewPolicy
from reviewers.access.pool import open_assignments
from reviewers.actions.rounds import end_assignments
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import Benchmark
from stumper.notices.actions import notify

GRACE = timedelta(days=3)  # From the reminder, so that an outage never costs anyone the warning.


def chase_reviews() -> None:
    """Workers call this now and then. Any number may do so at once."""
    for policy in ReviewPolicy.objects.select_related("benchmark"):
        benchmark = policy.benchmark
        late = timezone.now() - timedelta(days=policy.days_to_review)
        overdue = open_assignments(benchmark).filter(assigned_at__lt=late)
        to_remind = overdue.filter(reminded_at=None)
        to_return = overdue.filter(reminded_at__lt=timezone.now() - GRACE)
        orphaned = _orphaned(benchmark)
        if not (to_remind.exists() or to_return.exists() or orphaned.exists()):
            continue
        with transaction.atomic():
            lock_benchmark(benchmark)
            end_assignments(orphaned, Assignment.Status.LAPSED)
            returned = end_assignments(to_return, Assignment.Status.LAPSED)
            _tell(benchmark, returned, "Overdue reviews that have gone back to the pool: {}.")
            reminder = f"Reviews overdue: {{}}. Finish or decline them within {GRACE.days} days."
            _tell(benchmark, to_remind.all(), reminder)
            to_remind.update(reminded_at=timezone.now())


def _orphaned(benchmark: Benchmark) -> QuerySet[Assignment]:
    """Those that their reviewer can no longer finish."""
    unable = Q(reviewer__is_active=False) | Q(revision__question__coauthors__user=F("reviewer"))
    for number, role in ROLE_OF_ROUND.items():
        holders = benchmark.memberships.filter(role=role).values("user")
        unable |= Q(round=number) & ~Q(reviewer__in=holders)
    return open_assignments(benchmark).filter(unable)


def _tell(benchmark: Benchmark, assignments: Iterable[Assignment], text: str) -> None:
    for reviewer_id, count in Counter(each.reviewer_id for each in assignments).items():
        notify([reviewer_id], benchmark, text.format(count), "review-queue")
