"""Routes, faults and counters."""

import asyncio
import json
import math
import random
import time
from collections import deque
from typing import Protocol

from stumper.simulated import chat, responses, retrieval
from stumper.simulated.exchange import Prompt, Reply
from stumper.simulated.judge import judge
from stumper.simulated.options import Options
from stumper.simulated.sums import recite_with_python, solve, solve_with_python
from stumper.simulated.wire import Json, Wire

COUNTERS = (
    "requests",
    "completed",
    "repeated",
    "truncated",
    "http_429",
    "http_500",
    "drops",
    "peak_concurrency",
    "distinct_prompts",
)
MODEL = {"id": "mock", "object": "model", "created": 0, "owned_by": "mock"}
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
WRONG_KEY = Wire.error(401, "invalid_api_key", "Incorrect API key provided.")


class Api(Protocol):
    def read(self, request: Json) -> Prompt: ...
    def write(self, request: Json, reply: Reply) -> Wire: ...


class Provider:
    """`stats` is what GET /stats returns; `requests` fills only with the option `record`."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.url = ""  # Known once the server listens.
        self.active = 0
        self.reset()

    def reset(self) -> None:
        self.requests: list[Json] = []
        self.stats: Json = dict.fromkeys(COUNTERS, 0)
        self.stats.update(first_request_time=None, last_request_time=None)
        self._random = random.Random(self.options.seed)
        self._billed: set[int] = set()
        self._admitted: deque[float] = deque()

    async def route(self, method: str, path: str, key: str, body: bytes) -> Wire:
        match method, path.partition("?")[0]:
            case "POST", "/v1/chat/completions":
                return await self._call(chat, key, body)
            case "POST", "/v1/responses":
                return await self._call(responses, key, body)
            case "POST", "/v1/embeddings":
                return await self._call(retrieval.Embeddings(), key, body)
            case "POST", "/v1/rerank":
                return await self._call(retrieval.Rerank(), key, body)
            case "GET", "/v1/models":
                listing = Wire(200, {"object": "list", "data": [MODEL]})
                return listing if self._accepts(key) else WRONG_KEY
            case "GET", "/stats":
                return Wire(200, self.stats)
            case "POST", "/reset":
                self.reset()
                return Wire(200, {})
        return Wire.error(404, "not_found")

    def _accepts(self, key: str) -> bool:
        return self.options.api_key in (None, key)

    async def _call(self, api: Api, key: str, body: bytes) -> Wire:
        options, stats = self.options, self.stats
        stats["requests"] += 1
        stats["last_request_time"] = now = time.time()
        stats["first_request_time"] = stats["first_request_time"] or now
        if not self._accepts(key):
            return WRONG_KEY
        try:
            request = json.loads(body)
            prompt = api.read(request)
            verdict = judge(prompt)
        except MALFORMED:
            return Wire.error(400, "invalid_request_error")
        if options.record:
            self.requests.append(request)

        if options.script and (wire := options.script(request)):
            await self._work(request, wire.delay)
        elif wait := self._retry_after():
            wire = Wire.error(429, "rate_limit_exceeded", headers={"Retry-After": str(wait)})
        else:
            await self._work(request, self._latency())
            wire = self._fault() or api.write(request, self._reply(prompt, verdict, len(body) // 4))
        self._count(prompt, wire)
        return wire

    def _retry_after(self) -> int:
        """Admit a request (0), or give the seconds its client should wait."""
        options, now = self.options, time.monotonic()
        if self._random.random() < options.fail_429 or 0 < options.max_concurrency <= self.active:
            return 1
        if options.rpm:
            while self._admitted and self._admitted[0] <= now - 60:
                self._admitted.popleft()
            if len(self._admitted) >= options.rpm:
                return math.ceil(self._admitted[0] + 60 - now)
            self._admitted.append(now)
        return 0

    def _latency(self) -> float:
        median = self.options.latency
        return median and median * self._random.lognormvariate(0, self.options.jitter)

    async def _work(self, request: Json, seconds: float) -> None:
        self.active += 1
        self.stats["peak_concurrency"] = max(self.stats["peak_concurrency"], self.active)
        if seconds:
            await asyncio.sleep(seconds)
        while self.options.hold and self.options.hold(request):
            await asyncio.sleep(0.01)
        self.active -= 1

    def _fault(self) -> Wire | None:
        roll = self._random.random()
        if roll < self.options.drop:
            return Wire(drop=True)
        if roll < self.options.drop + self.options.fail_500:
            return Wire.error(500, "server_error")
        return None

    def _reply(self, prompt: Prompt, text: str | None, input_tokens: int) -> Reply:
        options = self.options
        if self._random.random() < options.truncate:
            self.stats["truncated"] += 1
            return Reply("", input_tokens, truncated=True)
        if text is None and (prompt.may_call or prompt.outputs):
            return self._turn(prompt, input_tokens)
        if text is None and options.answer:
            text = options.answer(prompt.model, prompt.text)
        if text is None:
            text = solve(prompt.text, prompt.model, options.seed, options.accuracy)
        return Reply(text, input_tokens)

    def _turn(self, prompt: Prompt, input_tokens: int) -> Reply:
        options = self.options
        chosen = options.turn and options.turn(prompt.model, prompt.question, prompt.outputs)
        if (
            not chosen
            and options.answer
            and (known := options.answer(prompt.model, prompt.question))
        ):
            chosen = recite_with_python(prompt, known)
        text, code = chosen or solve_with_python(prompt, options.seed, options.accuracy)
        if prompt.is_fenced and code:
            return Reply(f"{text}\n```python\n{code}\n```", input_tokens)
        return Reply(text, input_tokens, code=code if prompt.may_call else "")

    def _count(self, prompt: Prompt, wire: Wire) -> None:
        stats = self.stats
        if wire.drop:
            stats["drops"] += 1
        elif wire.status in (429, 500):
            stats[f"http_{wire.status}"] += 1
        elif wire.status == 200:
            stats["completed"] += 1
            stats["repeated"] += prompt.fingerprint in self._billed
            self._billed.add(prompt.fingerprint)
            stats["distinct_prompts"] = len(self._billed)
