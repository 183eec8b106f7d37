"""One process at a time works on a run, and shows that it lives by counting beats."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F, QuerySet

from grading.retrieval.models import Run

BEAT_SECONDS = 1.0
MISSED_LOOKS = 8
MOST_DEATHS = 3
DIED_TOO_OFTEN = (
    f"Its process died {MOST_DEATHS} times. The usual cause is too little memory for the model."
)


def waiting_runs() -> QuerySet[Run]:
    """Those that a worker may take now. A reranker waits for its first stage."""
    waiting = Run.objects.filter(state=Run.State.QUEUED, is_for_commands=False)
    return waiting.exclude(first_stage__state__in=Run.ACTIVE).order_by("pk")


class Lease:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.token = uuid.uuid4()
        self.progress: dict[str, Any] = {"step": "Starting", "done": 0, "total": 0}

    def take(self, *states: str, for_commands: bool) -> bool:
        free = Run.objects.filter(pk=self.run.pk, state__in=states)
        self.run.is_for_commands = for_commands
        held = {"state": Run.State.RUNNING, "lease": self.token, "is_for_commands": for_commands}
        return bool(free.update(**held, **self.progress))

    def update(self, **values: Any) -> bool:
        """False, with nothing written, if the run was cancelled or taken over."""
        held = Run.objects.filter(pk=self.run.pk, lease=self.token, state=Run.State.RUNNING)
        return bool(held.update(**values))

    def report(self, step: str, done: int = 0, total: int = 0) -> None:
        self.progress = {"step": step, "done": done, "total": total}

    @contextmanager
    def beating(self, on_beat: Callable[[bool], None]) -> Iterator[None]:
        """From a thread, since loading a model may take minutes. `on_beat` hears if it is held."""
        is_over = threading.Event()

        def beat() -> None:
            while not is_over.wait(BEAT_SECONDS):
                try:
                    on_beat(self.update(beat=F("beat") + 1, **self.progress))
                except (DatabaseError, InterfaceError):
                    connection.close()  # The work goes on, and the next beat connects again.
            connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()


class Watch:
    """Puts back the runs whose beat stands still. Counting looks needs no agreement on the time."""

    def __init__(self) -> None:
        self.seen: dict[tuple[Any, ...], int] = {}

    def look(self) -> None:
        running = Run.objects.filter(state=Run.State.RUNNING)
        signs = running.values_list("pk", "lease", "beat")
        self.seen = {sign: self.seen.get(sign, -1) + 1 for sign in signs}
        for (pk, lease, beat), missed in self.seen.items():
            if missed >= MISSED_LOOKS:
                dead = running.filter(pk=pk, lease=lease, beat=beat)
                dead.filter(is_for_commands=True).update(state=Run.State.CANCELLED)
                hopeless = dead.filter(deaths__gte=MOST_DEATHS - 1)
                hopeless.update(state=Run.State.FAILED, error=DIED_TOO_OFTEN)
                dead.update(state=Run.State.QUEUED, deaths=F("deaths") + 1)
