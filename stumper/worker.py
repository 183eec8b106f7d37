"""The site's worker: the engine, and what follows when its jobs end."""

import time
from collections.abc import Callable

from django.conf import settings

from curation.actions.screening import settle_screenings
from stumper.inference.access import jobs_for_workers
from stumper.inference.engine.worker import Engine

SETTLE_SECONDS = 2.0


class SiteWorker(Engine):
    def __init__(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        super().__init__(jobs_for_workers(), settings.WORKER_CONCURRENCY)
        self.is_wanted = is_wanted
        self.settle_at = 0.0

    def after_step(self) -> None:
        # The timer catches jobs that another process finished or cancelled.
        if self.has_job_ended or time.monotonic() > self.settle_at:
            settle_screenings()
            self.settle_at = time.monotonic() + SETTLE_SECONDS
        if not self.is_wanted():
            self.stop()
