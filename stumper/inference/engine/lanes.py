"""A worker's calls to one endpoint. Lanes share nothing, so a dead one holds up no other."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from stumper.inference.engine import stages, tool_loop
from stumper.inference.engine.limiter import Limiter
from stumper.inference.engine.retries import plan_retry
from stumper.inference.engine.tasks import Result, Task
from stumper.inference.models import Endpoint, Job
from stumper.inference.outcomes import Reason, Stage
from stumper.inference.wire.reply import Remedy

logger = logging.getLogger(__name__)
COMMIT_WINDOW = 0.05
LEASE_AHEAD_SECONDS = 0.3
# Calls that start together also return together, and then each waits for all the others' work.
BURST = 4
OVERLOAD = (Reason.RATE_LIMIT, Reason.TRANSPORT, Reason.TIME_LIMIT)


class Outbox:
    """Results that are not stored yet."""

    def __init__(self) -> None:
        self.results: list[Result] = []
        self.due = float("inf")
        self.hurry = asyncio.Event()
        self.is_closing = False
        self.first_errors: dict[str, str] = {}  # By reason, for whoever is watching.

    def add(self, result: Result) -> None:
        if not self.results:
            self.due = time.monotonic() + COMMIT_WINDOW
        self.results.append(result)

    def clear(self) -> None:
        self.results, self.due = [], float("inf")

    @property
    def takes_more(self) -> bool:
        """While results wait too long to be stored, nothing more is spent."""
        return not self.is_closing and time.monotonic() <= self.due


class Lane:
    """Leased tasks, started as slots come free. This base needs no endpoint."""

    def __init__(self, outbox: Outbox, limiter: Limiter) -> None:
        self.outbox, self.limiter = outbox, limiter
        self.urgent: deque[Task] = deque()
        self.bulk: deque[Task] = deque()
        self.running: set[asyncio.Task[None]] = set()
        self._finish_times: deque[float] = deque()

    def room_for(self, job: Job, *, lease_ahead: bool) -> int:
        """How many of a job's attempts to lease: the free slots, and what a moment will free."""
        recent, now = self._finish_times, time.monotonic()
        while recent and recent[0] < now - LEASE_AHEAD_SECONDS:
            recent.popleft()
        free = max(self.limiter.free, 0)
        ahead = len(recent) if lease_ahead and not self.limiter.probes else 0
        if job.purpose != Job.Purpose.RUN:
            return free + max(ahead, len(self.bulk)) - len(self.urgent)
        spare = len(self.urgent) + len(self.bulk) - free
        # Topping up only when half is gone makes leases fewer and larger.
        return ahead - spare if spare <= ahead // 2 else 0

    def add(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            (self.bulk if task.job.purpose == Job.Purpose.RUN else self.urgent).append(task)

    def drop(self, is_unwanted: Callable[[Task], bool]) -> list[Task]:
        """Take back tasks that have not started."""
        waiting, dropped = [*self.urgent, *self.bulk], []
        self.urgent.clear()
        self.bulk.clear()
        for task in waiting:
            if is_unwanted(task):
                dropped.append(task)
            else:
                self.add([task])
        return dropped

    def pump(self) -> None:
        for _ in range(BURST):
            queue = self.urgent or self.bulk
            if not (queue and self.limiter.free > 0 and self.outbox.takes_more):
                return
            running = asyncio.create_task(self._run(queue.popleft(), self.limiter.start()))
            self.running.add(running)
            running.add_done_callback(self.running.discard)
        asyncio.get_running_loop().call_soon(self.pump)

    async def _run(self, task: Task, ticket: int) -> None:
        try:
            result = await self.perform(task)
        except Exception as error:
            logger.exception("Attempt %s failed unexpectedly", task.attempt_id)
            message = f"Stumper failed on this attempt ({type(error).__name__}). See its log."
            result = Result(task, reason=Reason.TRANSPORT, error=message)
        reply = result.call
        if reply and reply.failure in OVERLOAD:
            self.limiter.failed(ticket, reply.retry_after)
        else:
            self.limiter.answered()
            self._finish_times.append(time.monotonic())
        if reply and reply.failure:
            self.outbox.first_errors.setdefault(reply.failure, reply.error)
            plan_retry(result, reply, self.limiter)
        self.outbox.add(result)
        if result.gives_up:
            self.outbox.due = 0
        self.pump()
        if self.limiter.free > 0:
            self.outbox.hurry.set()

    async def perform(self, task: Task) -> Result:
        stage = tool_loop.run_code if task.stage == Stage.RUN_CODE else stages.check
        return await stage(task)

    async def close(self) -> None:
        for running in self.running:
            running.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)


class EndpointLane(Lane):
    def __init__(self, outbox: Outbox, limiter: Limiter, endpoint: Endpoint) -> None:
        from stumper.inference.wire.client import Client  # An idle worker does without `openai`.

        super().__init__(outbox, limiter)
        self.client = Client(endpoint)
        self.learnt: dict[int, list[str]] = {}  # Quirks take effect before they are stored.

    async def perform(self, task: Task) -> Result:
        model = task.model
        assert model
        if model.pk in self.learnt:
            model.quirks = sorted({*model.quirks, *self.learnt[model.pk]})
        ask = tool_loop.take_turn if task.conversation else stages.ask
        stage = ask if task.stage == Stage.ASK else stages.judge
        result = await stage(task, partial(self.client.call, model))
        if result.call and result.call.remedy is Remedy.ADAPT:
            self.learnt[model.pk] = sorted({*self.learnt.get(model.pk, ()), result.call.quirk})
        return result

    async def close(self) -> None:
        await super().close()
        await self.client.close()
