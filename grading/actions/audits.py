from random import SystemRandom

from django.db import transaction
from django.utils import timezone

from curation.access import RELEASE_READERS
from grading.models import Audit, AuditItem, Run
from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.outcomes import Source

MAX_SIZE = 1000


@transaction.atomic
def start_audit(*, actor: User, run: Run, size: int, source: int = Source.JUDGE) -> Audit:
    require_role(actor, run.benchmark, *RELEASE_READERS)
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"A sample has from 1 to {MAX_SIZE:,} verdicts.")
    verdicts = list(run.job.attempts.filter(verdict__source=source).values_list("pk", "verdict"))
    if not verdicts:
        raise InputError(f"No verdict of this run was given by a {Source(source).label.lower()}.")
    audit = Audit.objects.create(
        benchmark=run.benchmark, run=run, source=source, population=len(verdicts), started_by=actor
    )
    drawn = SystemRandom().sample(verdicts, min(size, len(verdicts)))
    AuditItem.objects.bulk_create(
        AuditItem(audit=audit, attempt_id=attempt, verdict_id=verdict) for attempt, verdict in drawn
    )
    record(actor, "audit.started", audit, run=run.pk, size=len(drawn))
    return audit


@transaction.atomic
def mark_audit_item(*, actor: User, audit: Audit, item: int, correct: bool | None) -> None:
    """The run's verdict stays: an audit measures the judge, and does not correct it."""
    _lock_open(actor, audit)
    waiting = audit.items.filter(marked_by=None)
    if not waiting.filter(pk=item).update(correct=correct, marked_by=actor):
        raise InputError("That reply is not waiting for a mark. Someone may have just marked it.")
    record(actor, "audit.marked", audit, item=item, correct=correct)
    if not waiting.exists():
        end_audit(actor=actor, audit=audit)


@transaction.atomic
def end_audit(*, actor: User, audit: Audit) -> None:
    """Show the verdicts. The items come in random order, so those marked are a fair sample."""
    _lock_open(actor, audit)
    audit.ended_at = timezone.now()
    audit.save(update_fields=["ended_at"])
    record(actor, "audit.ended", audit)


def _lock_open(actor: User, audit: Audit) -> None:
    require_role(actor, audit.benchmark, *RELEASE_READERS)
    audit.refresh_from_db(from_queryset=Audit.objects.select_for_update(no_key=True))
    if audit.ended_at:
        raise InputError("This audit has ended.")
