"""Finding how many calls an endpoint will take at once."""

import random
import time
from collections import deque

# A provider at its limit refuses nearly everything above it. Stray errors are spread thinly.
WINDOW, CROWDED = 10, 8
MAX_PATIENCE = 16


def backoff(tries: int, first: float, longest: float) -> float:
    return float(min(first * 2**tries, longest) * random.uniform(0.75, 1))


class Limiter:
    """Cuts the limit to what is in flight when failures crowd together, and probes upwards.

    When nothing is left in flight the endpoint is down: single calls then probe it, ever further
    apart, and `probes` counts them.
    """

    def __init__(self, start: int, ceiling: int) -> None:
        self.limit, self.ceiling = start, ceiling
        self.in_flight = 0
        self.probes = 0
        self.has_answered = False
        self._tickets = 0
        self._failed: deque[int] = deque(maxlen=4 * WINDOW)
        self._closed_until = 0.0
        self._calm = 0  # Successes since the limit last moved.
        self._step = start
        self._is_growing = True
        self._patience = 1  # Calm rounds before growing again; it doubles with each cut.

    @property
    def free(self) -> int:
        return 0 if time.monotonic() < self._closed_until else self.limit - self.in_flight

    def start(self) -> int:
        self.in_flight += 1
        self._tickets += 1
        return self._tickets

    def answered(self) -> None:
        self.in_flight -= 1
        self.probes, self.has_answered = 0, True
        self._calm += 1
        if self._calm >= self.limit * (1 if self._is_growing else self._patience):
            if self._step > 2:
                self._patience = 1  # Two raises have held, so the old limit has gone.
            self.limit = min(self.limit + self._step, self.ceiling)
            self._step = min(self._step * 2, self.ceiling)
            self._calm, self._is_growing = 0, True

    def failed(self, ticket: int, retry_after: float | None) -> None:
        self.in_flight -= 1
        self._failed.append(ticket)
        if sum(ticket - WINDOW < other <= ticket for other in self._failed) < CROWDED:
            return
        if self._is_growing:
            self._patience = min(self._patience * 2, MAX_PATIENCE)
        self.limit = max(min(self.limit, self.in_flight), 1)
        self._calm, self._step, self._is_growing = 0, 1, False
        if not self.in_flight:
            wait = max(retry_after or 0, backoff(self.probes, 0.5, 30))
            self._closed_until = time.monotonic() + wait
            self.probes += 1
            self._patience = 1

    def reopen(self) -> None:
        """Give the next job its own chance, after one was given up."""
        self.probes, self._closed_until = 0, 0.0
