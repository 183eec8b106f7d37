"""Ways to act on an engine part way through its work."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection

from stumper.worker import SiteWorker


class Driven(SiteWorker):
    """Takes a script one step on, between visits to the database, each time its condition holds.

    The script is a generator that yields conditions. Once it ends, so does the engine, when idle.
    """

    def __init__(self, script, concurrency):
        super().__init__()
        self.concurrency, self.script = concurrency, script(self)
        self.condition, self.deadline = lambda: True, time.monotonic() + 90

    def after_step(self):
        super().after_step()
        assert time.monotonic() < self.deadline, "The script is still waiting."
        if self.condition and self.condition():
            self.condition = next(self.script, None)
        elif not self.condition and self.is_idle:
            self.stop()

    def later(self, visits=4):
        """A condition that gives the engine time to do what it should not."""
        left = iter(range(visits))
        return lambda: next(left, None) is None


def drive(script=lambda engine: iter(()), concurrency=None):
    Driven(script, concurrency).run(until_idle=False)


@contextmanager
def workers(count, concurrency=None):
    """Engines in threads of their own, for tests marked `transaction=True`."""

    def run(engine):
        engine.concurrency = concurrency
        try:
            engine.run(until_idle=False)
        finally:
            connection.close()

    engines = [SiteWorker() for _ in range(count)]
    with ThreadPoolExecutor(count) as threads:
        running = [threads.submit(run, engine) for engine in engines]
        try:
            yield engines
        finally:
            for engine in engines:
                engine.stop()
        for each in running:
            each.result()


def always(request):
    return True


def asked(request):
    return request["messages"][-1]["content"]


def state(run):
    run.job.refresh_from_db()
    return run.job.state


def tally(run):
    """Attempts by "scored", "pending" or the reason that they have no score."""
    return Counter(
        "scored" if attempt.correct is not None else attempt.reason or attempt.status
        for attempt in run.job.attempts.all()
    )
