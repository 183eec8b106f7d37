"""The site's worker: the engine, and what follows when its jobs end."""

import logging
import time
from collections.abc import Callable

from django.conf import settings

from curation.actions.screening import settle_screenings
from stumper.inference.access import jobs_for_workers
from stumper.inference.engine.worker import DATABASE_AWAY, Engine

logger = logging.getLogger(__name__)
SETTLE_SECONDS = 2.0


class SiteWorker(Engine):
    def __init__(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        super().__init__(jobs_for_workers(), settings.WORKER_CONCURRENCY)
        self.is_wanted = is_wanted
        self.settle_at = 0.0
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
        if self.has_job_ended or self.has_moved or time.monotonic() > self.settle_at:
            self.settle_at, self.has_moved = time.monotonic() + SETTLE_SECONDS, False
            try:
                self.has_moved = settle_screenings()
            except DATABASE_AWAY:
                raise
            except Exception:  # It must not take the calls in flight down with it.
                logger.exception("Could not settle a screening")
