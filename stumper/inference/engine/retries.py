"""Whether a failed call is made again, and when."""

import random
from typing import Protocol

from stumper.inference.engine.limiter import Limiter, backoff
from stumper.inference.engine.tasks import Result
from stumper.inference.wire.reply import Remedy, Reply

MAX_REFUSALS = 16
MAX_FAILURES = 8
MAX_BILLED_FAILURES = 3
MAX_PROBES = 8  # About a minute of outage.
MAX_PROBES_REFUSED = 11  # Over two minutes, so that a limit for each minute is always waited out.
# An address at which nothing has ever listened is a mistake, and someone is waiting to hear so.
MAX_TRIES_UNREACHED = 4


class Tries(Protocol):
    failures: int
    refusals: int


def plan_retry(result: Result, reply: Reply, limiter: Limiter) -> None:
    """Send the attempt back to the queue, or leave it unscored."""
    if is_hopeless(reply, limiter):
        result.gives_up = True
    elif (delay := retry_delay(result.task, reply, limiter)) is not None:
        result.delay, result.stage, result.reason = delay, result.task.stage, ""


def is_hopeless(reply: Reply, limiter: Limiter) -> bool:
    """Whether the other calls of this job would fail alike."""
    if reply.remedy is Remedy.NONE:
        return False
    if reply.remedy in (Remedy.STOP_MODEL, Remedy.STOP_ENDPOINT):
        return True
    probes = MAX_PROBES_REFUSED if reply.remedy is Remedy.WAIT else MAX_PROBES
    if limiter.probes < (MAX_TRIES_UNREACHED if _is_unreached(reply, limiter) else probes):
        return False
    limiter.reopen()
    return True


def retry_delay(tries: Tries, reply: Reply, limiter: Limiter) -> float | None:
    """Count the failure. Give the seconds until the next try, or None if there is to be none."""
    remedy, delay = reply.remedy, 0.0
    if remedy is Remedy.NONE:
        return None
    if remedy is Remedy.WAIT:
        tries.refusals += 1
        if tries.refusals >= MAX_REFUSALS:
            return None
        delay = 0 if reply.retry_after else backoff(tries.refusals - 1, 0.5, 30)
    elif remedy is not Remedy.ADAPT:
        tries.failures += 1
        allowed = MAX_BILLED_FAILURES if remedy is Remedy.RETRY_SPARINGLY else MAX_FAILURES
        if tries.failures >= (MAX_TRIES_UNREACHED if _is_unreached(reply, limiter) else allowed):
            return None
        delay = backoff(tries.failures - 1, 0.25, 8)
    return max(delay, (reply.retry_after or 0) * random.uniform(1, 1.1))


def _is_unreached(reply: Reply, limiter: Limiter) -> bool:
    return reply.remedy is Remedy.RECONNECT and not limiter.has_answered
