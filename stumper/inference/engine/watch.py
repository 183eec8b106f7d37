"""Taking attempts back from workers that have died."""

from django.db import connection

from stumper.inference.models import Attempt, Worker

MISSED_BEATS = 5
MISSED_BEATS_WHILE_CONNECTED = 60  # It is waiting for something, or its machine has vanished.
PRESENCE = 0x5354  # The class of our advisory locks.


class Watch:
    """Frees the leases of any worker whose beat stands still for several of our own.

    Counting beats, not seconds, needs no agreement between clocks, and a database outage, which
    stops every worker alike, costs nobody a lease.
    """

    def __init__(self) -> None:
        self.seen: dict[int, tuple[int, int]] = {}

    def look(self, me: Worker) -> None:
        holders = Attempt.objects.filter(worker__isnull=False).values("worker")
        others = Worker.objects.filter(pk__in=holders).exclude(pk=me.pk)
        seen = {}
        for pk, beat in others.values_list("pk", "beat"):
            last, missed = self.seen.get(pk, (None, 0))
            missed = missed + 1 if beat == last else 0
            seen[pk] = (beat, missed)
            if missed >= MISSED_BEATS_WHILE_CONNECTED or (
                missed >= MISSED_BEATS and not _is_connected(pk)
            ):
                Attempt.objects.filter(worker=pk).update(worker=None)
        self.seen = seen


def show_presence(worker: Worker, *, is_present: bool) -> None:
    """On PostgreSQL one worker can wait for a lock while others go on. It must not look dead."""
    if connection.vendor == "postgresql":
        function = "pg_advisory_lock_shared" if is_present else "pg_advisory_unlock_shared"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [PRESENCE, worker.pk % 2**31])


def _is_connected(worker_id: int) -> bool:
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [PRESENCE, worker_id % 2**31])
        return not cursor.fetchone()[0]
