"""Every total tells a little about a private set, so a researcher gets only so many."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from grading.models import PrivatePolicy
from stumper.accounts.access import require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import events_of, record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError

MOST_RUNS, MOST_DAYS = 1000, 3650
USED = "quota.used"


@dataclass(frozen=True)
class Quota:
    runs: int
    days: int
    left: int | None  # None for an organiser, who may read the questions anyway.
    next_at: datetime | None  # When a run comes free, if none is left.


def quota_of(user: User, benchmark: Benchmark) -> Quota:
    policy = PrivatePolicy.of(benchmark)
    if Role.ORGANISER in roles_of(user, benchmark):
        return Quota(policy.runs, policy.days, None, None)
    period = timedelta(days=policy.days)
    uses = events_of(benchmark).filter(kind=USED, actor=user, at__gt=timezone.now() - period)
    times = list(uses.values_list("at", flat=True))
    left = max(0, policy.runs - len(times))
    next_at = times[-policy.runs] + period if policy.runs and not left else None
    return Quota(policy.runs, policy.days, left, next_at)


@transaction.atomic
def use_quota(*, actor: User, benchmark: Benchmark) -> None:
    """Count one private run, or refuse it. Call it in the transaction that starts the run."""
    lock_benchmark(benchmark)
    quota = quota_of(actor, benchmark)
    if quota.left is None:
        return
    if quota.next_at:
        raise InputError(
            f"You have used your quota of private runs: {quota.runs} in {quota.days} days. "
            f"The next is free on {quota.next_at:%Y-%m-%d at %H:%M} UTC."
        )
    if not quota.left:
        raise InputError("The organisers have closed the private sets to new runs.")
    record(actor, USED, benchmark)


@transaction.atomic
def set_quota(*, actor: User, benchmark: Benchmark, runs: int, days: int) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    if not (0 <= runs <= MOST_RUNS and 1 <= days <= MOST_DAYS):
        raise InputError(f"A quota is 0 to {MOST_RUNS:,} runs in 1 to {MOST_DAYS:,} days.")
    lock_benchmark(benchmark)
    PrivatePolicy.objects.update_or_create(
        benchmark=benchmark, defaults={"runs": runs, "days": days}
    )
    record(actor, "quota.set", benchmark, runs=runs, days=days)
