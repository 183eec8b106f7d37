"""Whether a failed call is made again, and when."""

import random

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


def plan_retry(result: Result, reply: Reply, limiter: Limiter) -> None:
    """Send the attempt back to the queue, or leave it unscored."""
    task, remedy = result.task, reply.remedy
    is_unreached = remedy is Remedy.RECONNECT and not limiter.has_answered
    if remedy is Remedy.NONE:
        return
    if remedy in (Remedy.STOP_MODEL, Remedy.STOP_ENDPOINT):
        result.gives_up = True
        return
    probes = MAX_PROBES_REFUSED if remedy is Remedy.WAIT else MAX_PROBES
    if limiter.probes >= (MAX_TRIES_UNREACHED if is_unreached else probes):
        result.gives_up = True
        limiter.reopen()
        return

    if remedy is Remedy.WAIT:
        task.refusals += 1
        if task.refusals >= MAX_REFUSALS:
            return
        result.delay = 0 if reply.retry_after else backoff(task.refusals - 1, 0.5, 30)
    elif remedy is not Remedy.ADAPT:
        task.failures += 1
        allowed = MAX_BILLED_FAILURES if remedy is Remedy.RETRY_SPARINGLY else MAX_FAILURES
        if task.failures >= (MAX_TRIES_UNREACHED if is_unreached else allowed):
            return
        result.delay = backoff(task.failures - 1, 0.25, 8)
    if reply.retry_after:
        result.delay = max(result.delay, reply.retry_after * random.uniform(1, 1.1))
    result.stage, result.reason = task.stage, ""
