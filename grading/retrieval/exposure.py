"""Who and what has seen a private data set."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from grading.retrieval.models import Dataset
from stumper.accounts.audit import events_of, record
from stumper.accounts.models import AuditEvent, User

SENT, READ, EXPORTED = "dataset.sent", "dataset.read", "dataset.exported"
SAMPLED, OPENED = "dataset.sampled", "dataset.opened"
IMPORTED = "dataset.imported"
WORDING = {
    IMPORTED: "Imported it as {access}",
    SENT: "Sent it to {model}, at {address}",
    READ: "Read queries and results of run {run}",
    EXPORTED: "Exported the ranking of run {run}",
    SAMPLED: "Chose {queries} of its queries as samples",
    OPENED: "Made it open",
}
ONE_SITTING = timedelta(hours=1)


def log_exposure(actor: User, dataset: Dataset, kind: str, **detail: Any) -> None:
    if not dataset.is_private:
        return
    lately = events_of(dataset).filter(actor=actor, kind=kind, at__gt=timezone.now() - ONE_SITTING)
    if kind != READ or detail not in lately.values_list("detail", flat=True):
        record(actor, kind, dataset, **detail)


def exposures_of(dataset: Dataset) -> QuerySet[AuditEvent]:
    return events_of(dataset).filter(kind__in=WORDING).select_related("actor").order_by("-pk")


def describe_exposure(event: AuditEvent) -> dict[str, Any]:
    what = WORDING[event.kind].format(**event.detail)
    return {"at": event.at, "person": str(event.actor), "kind": event.kind, "what": what}
