import random
from collections import deque
from types import SimpleNamespace

import pytest

from stumper.inference.engine.limiter import Limiter


def simulate(limiter, calls, allowed=10_000, stray=0.0, seed=0):
    """Calls end in turn, and refusals come at once. Returns the refusals and the mean in flight."""
    chance, admitted, refusals, busy = random.Random(seed), deque(), 0, []
    for _ in range(calls):
        while limiter.free > 0:
            for ticket in [limiter.start() for _ in range(limiter.free)]:
                if len(admitted) < allowed and chance.random() >= stray:
                    admitted.append(ticket)
                else:
                    refusals += 1
                    limiter.failed(ticket, None)
        busy.append(len(admitted))
        admitted.popleft()
        limiter.answered()
    for _ in admitted:
        limiter.answered()
    return refusals, sum(busy) / len(busy)


@pytest.mark.parametrize("allowed", [8, 32, 100])
def test_a_hidden_limit_is_found_and_kept_full_with_few_refusals(allowed):
    refusals, busy = simulate(Limiter(256, 256), 2500, allowed)
    assert refusals < 500
    assert busy > 0.95 * allowed


@pytest.mark.parametrize("seed", range(10))
def test_stray_refusals_do_not_collapse_the_limit(seed):
    _, busy = simulate(Limiter(256, 256), 5000, stray=0.17, seed=seed)
    assert busy > 240


def test_the_limit_grows_to_its_ceiling_and_no_further():
    limiter = Limiter(32, 200)
    simulate(limiter, 1000)
    assert limiter.limit == 200


def test_the_limit_recovers_once_the_provider_allows_more():
    limiter = Limiter(256, 256)
    simulate(limiter, 1000, allowed=8)
    simulate(limiter, 2000)
    assert limiter.limit == 256


def test_an_endpoint_that_refuses_everything_is_left_alone_for_as_long_as_it_asks(monkeypatch):
    now = 1000
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr("stumper.inference.engine.limiter.time", clock)
    limiter = Limiter(16, 16)
    for ticket in [limiter.start() for _ in range(16)]:
        limiter.failed(ticket, 40)
    now += 39
    assert limiter.free == 0
    now += 2
    assert limiter.free == 1
