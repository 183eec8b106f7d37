import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from stumper.inference.access import offered_endpoints
from stumper.operations.models import Heartbeat

HEARTBEAT_SECONDS = 10
PATIENCE = timedelta(seconds=3 * HEARTBEAT_SECONDS)


def leave_heartbeat() -> None:
    """Timed by the database, so that machines need not agree on the time."""
    variables = offered_endpoints().exclude(key_variable="").values_list("key_variable", flat=True)
    missing = sorted({name for name in variables if not os.environ.get(name, "").strip()})
    Heartbeat.objects.update_or_create(
        machine=socket.gethostname(), defaults={"at": Now(), "missing_keys": missing}
    )


def recent_heartbeats() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gt=Now() - PATIENCE).order_by("machine")
