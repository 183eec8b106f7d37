from typing import Any

from django.db.models import Model, QuerySet

from stumper.accounts.models import AuditEvent, Benchmark, User


def subject_name(subject: Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


def events_of(subject: Model) -> QuerySet[AuditEvent]:
    events: QuerySet[AuditEvent] = AuditEvent.objects.filter(subject=subject_name(subject))
    return events.order_by("pk")


def record(actor: User | None, kind: str, subject: Model, **detail: Any) -> None:
    """Log an event in the caller's transaction. No actor means Stumper itself."""
    is_benchmark = isinstance(subject, Benchmark)
    AuditEvent.objects.create(
        benchmark_id=subject.pk if is_benchmark else getattr(subject, "benchmark_id", None),
        actor=actor,
        kind=kind,
        subject=subject_name(subject),
        detail=detail,
    )
