"""The site's worker: the engine, and what follows when its jobs end."""

import logging
from collections.abc import Callable, Sequence

from django.conf import settings

from curation.actions.screening import settle_screenings
from stumper.chores import Chore
from stumper.inference.access import jobs_for_workers
from stumper.inference.engine.worker import DATABASE_AWAY, Engine

logger = logging.getLogger(__name__)
SETTLE_SECONDS = 2.0


class SiteWorker(Engine):
    def __init__(
        self, is_wanted: Callable[[], bool] = lambda: True, chores: Sequence[Chore] = ()
    ) -> None:
        super().__init__(jobs_for_workers(), settings.WORKER_CONCURRENCY)
        self.is_wanted = is_wanted
        self.chores = chores
        self.settling = Chore(settle_screenings, SETTLE_SECONDS)
        self.has_moved = False  # Settling has done something, which may have made new jobs.

    @property
    def is_stopping(self) -> bool:
        if not self.stop_requests and not self.is_wanted():
            self.stop()
        return super().is_stopping

    @property
    def is_idle(self) -> bool:
        return super().is_idle and not self.has_moved

    def after_step(self) -> None:
        # The timer catches jobs that another process finished or cancelled.
        if self.settling.take_turn() or self.has_job_ended or self.has_moved:
            self.has_moved = bool(_guarded(self.settling))
        for chore in self.chores:
            if chore.take_turn():
                _guarded(chore)


def _guarded(chore: Chore) -> object:
    """A fault in a chore must not take the calls in flight down with it."""
    try:
        return chore.do()
    except DATABASE_AWAY:
        raise
    except Exception:
        logger.exception("Could not %s", chore.do.__name__.replace("_", " "))
        return None
