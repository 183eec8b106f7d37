"""Sending batches of texts to an endpoint, by the engine's rules for retries and caps."""

import asyncio
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import monotonic
from typing import Any

from grading.retrieval.methods.cache import Computed, Computing, Vectors
from grading.retrieval.methods.data import RetrievalError
from stumper.inference.engine.allowance import CHARACTERS_PER_TOKEN, Slots
from stumper.inference.engine.lanes import OVERLOAD
from stumper.inference.engine.limiter import Limiter
from stumper.inference.engine.retries import is_hopeless, retry_delay
from stumper.inference.models import Endpoint
from stumper.inference.outcomes import Reason
from stumper.inference.wire.errors import TOO_LONG
from stumper.inference.wire.reply import Remedy, Reply
from stumper.inference.wire.request import Json

CONCURRENCY = 4
TIME_LIMIT = 300
HEARTBEAT = 0.2
SHORTEST_CUT = 64
# A server's own fault, such as "took too long", must not pass for one of these: it would cut texts.
OVERSIZED_INPUT = re.compile(TOO_LONG.pattern + r"|model's context|input.{0,30} too (long|large)")
OVERSIZED = re.compile(
    OVERSIZED_INPUT.pattern + r"|too (long|large)|less than \d+ tokens|http 413"
    r"|max(imum)?.{0,40}tokens|token limit"
)


@dataclass
class Batch:
    positions: list[int]
    texts: list[str]
    query: str = ""
    is_cut: bool = False
    failures: int = 0
    refusals: int = 0
    due: float = 0
    slot: int | None = None

    @property
    def tokens(self) -> int:
        return sum(len(self.query) + len(text) for text in self.texts) // CHARACTERS_PER_TOKEN + 1

    def halves(self) -> list["Batch"]:
        middle = len(self.texts) // 2
        parts = (slice(middle), slice(middle, None))
        return [Batch(self.positions[part], self.texts[part], self.query) for part in parts]

    def shortened(self) -> "Batch":
        """Of a single text. The query is cut too, once it is the longer."""
        length = max(len(self.query), len(self.texts[0])) * 3 // 4
        return Batch(self.positions, [self.texts[0][:length]], self.query[:length], is_cut=True)


Outcome = tuple[Batch, Reply, Vectors | None]


class Calls:
    """The event loop runs only while this waits, so that its caller may use the database.

    What is timed for each query is sent `alone`: a server that queues calls would add their wait.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        path: str,
        write: Callable[[Batch], Json],
        read: Callable[[Any, int], Vectors],
        *,
        alone: bool,
    ) -> None:
        from stumper.inference.wire.client import Client  # A cached run does without `openai`.

        self.endpoint, self.path, self.write, self.read = endpoint, path, write, read
        self.client = Client(endpoint)
        ceiling = 1 if alone else CONCURRENCY
        if endpoint.max_in_flight:  # One is left free, so that screening does not wait for hours.
            ceiling = max(min(ceiling, endpoint.max_in_flight - 1), 1)
        self.limiter, self.slots = Limiter(ceiling, ceiling), Slots(endpoint)
        self.posting = 0
        self.busy_since = 0.0  # The time before this is counted already.
        self.waiting: list[Batch] = []
        self.running: set[asyncio.Task[Outcome]] = set()

    def make(self, batches: Iterable[Batch]) -> Computing:
        self.waiting = list(batches)
        failure: RetrievalError | None = None
        with asyncio.Runner() as runner:
            try:
                # After a failure the calls in flight are still stored, since they are paid for.
                while self.running or (self.waiting and not failure):
                    if not failure:
                        self._start(runner.get_loop())
                    self.slots.keep()
                    for batch, reply, values in runner.run(self._finished()):
                        self.slots.give_back(batch.slot)
                        if values is not None:
                            yield Computed(batch.positions, values, reply.seconds, batch.is_cut)
                        elif again := self._second_tries(batch, reply):
                            self.waiting[:0] = again
                        else:
                            failure = failure or RetrievalError(
                                f"{reply.error} Nothing was scored. "
                                "What came back is kept, so the next run resumes."
                            )
                    yield None
            finally:
                runner.run(self._close())
                self.slots.give_back(*self.slots.held)
        if failure:
            raise failure

    def _start(self, loop: asyncio.AbstractEventLoop) -> None:
        # A batch that waits for its retry keeps its slot, or an outage would meet every batch.
        for batch in self.waiting[: max(self.limiter.free, 0)]:
            if batch.due <= monotonic() and self._is_allowed(batch):
                self.waiting.remove(batch)
                self.running.add(loop.create_task(self._call(batch, self.limiter.start())))

    def _is_allowed(self, batch: Batch) -> bool:
        if not self.endpoint.is_capped:
            return True
        batch.slot = self.slots.take(batch.tokens)
        return batch.slot is not None

    async def _finished(self) -> list[Outcome]:
        if not self.running:
            await asyncio.sleep(HEARTBEAT)
            return []
        done, self.running = await asyncio.wait(
            self.running, timeout=HEARTBEAT, return_when=asyncio.FIRST_COMPLETED
        )
        return [task.result() for task in done]

    async def _call(self, batch: Batch, ticket: int) -> Outcome:
        if not self.posting:
            self.busy_since = monotonic()
        self.posting += 1
        reply, body = await self.client.post(self.path, self.write(batch), TIME_LIMIT)
        self.posting -= 1
        # Calls that overlap share their seconds, so a queue at the server is counted only once.
        reply.seconds = monotonic() - self.busy_since
        values = None
        if not reply.failure:
            try:
                values = self.read(body, len(batch.texts))
                self.busy_since += reply.seconds
            except RetrievalError as error:
                reply.fail(Reason.TRANSPORT, str(error), Remedy.RETRY_SPARINGLY)
        if reply.failure in OVERLOAD and not _is_oversized(reply):
            self.limiter.failed(ticket, reply.retry_after)
        else:
            self.limiter.answered()
        return batch, reply, values

    def _second_tries(self, batch: Batch, reply: Reply) -> list[Batch]:
        # Servers have many words for too large a batch, so any that is refused is halved.
        if len(batch.texts) > 1 and (_is_oversized(reply) or reply.remedy is Remedy.NONE):
            return batch.halves()
        if _is_oversized(reply):
            can_be_cut = max(len(batch.query), len(batch.texts[0])) > SHORTEST_CUT
            return [batch.shortened()] if can_be_cut else []
        if is_hopeless(reply, self.limiter):
            return []
        if (delay := retry_delay(batch, reply, self.limiter)) is None:
            return []
        batch.due = monotonic() + delay
        return [batch]

    async def _close(self) -> None:
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)
        await self.client.close()


def _is_oversized(reply: Reply) -> bool:
    """llama.cpp says so with a 500, which would otherwise be tried again as it is."""
    if reply.failure == Reason.TRANSPORT:
        return bool(OVERSIZED_INPUT.search(reply.error.lower()))
    return reply.failure == Reason.SETTINGS and bool(OVERSIZED.search(reply.error.lower()))
