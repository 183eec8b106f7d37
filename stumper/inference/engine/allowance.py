"""How many calls an endpoint's caps and a job's budget allow, counted across all workers."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, Sum
from django.db.models.functions import Now

from stumper.inference.engine.tasks import Result, Task
from stumper.inference.models import Attempt, Endpoint, Grant, Job
from stumper.inference.outcomes import Stage

# A second over, since a call reaches the provider a moment after it was granted.
MINUTE = timedelta(seconds=61)
HOLD = timedelta(seconds=20)  # Of a slot whose process was killed.
CHARACTERS_PER_TOKEN = 3
IMAGE_TOKENS = 1500
ASSUMED_COMPLETION_TOKENS = 8000
BUDGET_NOTICE = "The budget was reached. Raise it to go on."


def expected_tokens(task: Task) -> tuple[int, int]:
    """A generous guess at a call's input and completion, to reserve until it is known."""
    assert task.model
    characters = len(task.job.instructions) + len(task.prompt) + len(task.reply_text)
    completion = task.model.max_tokens or ASSUMED_COMPLETION_TOKENS
    if talk := task.conversation:
        characters, completion = characters + talk.characters, talk.token_limit(task.model)
    return characters // CHARACTERS_PER_TOKEN + (IMAGE_TOKENS if task.image else 0), completion


def requests_allowed(endpoint: Endpoint, wanted: int) -> int:
    """Lock the endpoint until the transaction ends, and say how many calls may start."""
    Endpoint.objects.select_for_update(no_key=True).get(pk=endpoint.pk)
    if endpoint.max_in_flight:
        calling = Q(stage=Stage.ASK, job__model__endpoint=endpoint) | Q(
            stage=Stage.JUDGE, job__judge__endpoint=endpoint
        )
        in_flight = Attempt.objects.filter(calling, worker__isnull=False).count()
        in_flight += endpoint.grants.filter(held_until__gt=Now()).count()
        wanted = min(wanted, endpoint.max_in_flight - in_flight)
    if endpoint.requests_per_minute:
        wanted = min(wanted, endpoint.requests_per_minute - _granted(endpoint, "requests"))
    return wanted


def take_grant(endpoint: Endpoint, tasks: Sequence[Task]) -> Sequence[Task]:
    """Count these calls against the minute, as far as its tokens go."""
    tokens = 0
    if endpoint.tokens_per_minute:
        used = _granted(endpoint, "tokens")
        for taken, task in enumerate(tasks):
            needed = sum(expected_tokens(task))
            if not _fits(endpoint, used + tokens, needed):
                tasks = tasks[:taken]
                break
            tokens += needed
    if tasks and (endpoint.requests_per_minute or endpoint.tokens_per_minute):
        grant = _record_grant(endpoint, len(tasks), tokens)
        for task in tasks if tokens else ():
            task.grant_id = grant.pk
    return tasks


class Slots:
    """Calls that are no attempts, counted against the same caps while they are in flight."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.held: set[int] = set()
        self.kept_at = time.monotonic()

    @transaction.atomic
    def take(self, tokens: int) -> int | None:
        if requests_allowed(self.endpoint, 1) < 1:
            return None
        if not _fits(self.endpoint, _granted(self.endpoint, "tokens"), tokens):
            return None
        slot = _record_grant(self.endpoint, 1, tokens, held_until=Now() + HOLD).pk
        self.held.add(slot)
        return slot

    def keep(self) -> None:
        """Call this often. Slots lapse without it."""
        if self.held and time.monotonic() > self.kept_at + HOLD.total_seconds() / 4:
            Grant.objects.filter(pk__in=self.held).update(held_until=Now() + HOLD)
            self.kept_at = time.monotonic()

    def give_back(self, *slots: int | None) -> None:
        if ours := self.held.intersection(slots):
            Grant.objects.filter(pk__in=ours).update(held_until=None)
            self.held -= ours


def _fits(endpoint: Endpoint, used: int, needed: int) -> bool:
    """A call larger than the whole cap goes alone, or it could never go."""
    cap = endpoint.tokens_per_minute
    return not (cap and used and used + needed > cap)


def _record_grant(endpoint: Endpoint, requests: int, tokens: int, **more: object) -> Grant:
    endpoint.grants.filter(at__lt=Now() - MINUTE).exclude(held_until__gt=Now()).delete()
    return endpoint.grants.create(at=Now(), requests=requests, tokens=tokens, **more)


def settle_tokens(results: Sequence[Result]) -> None:
    """Give back what calls reserved and did not use, and count what they used beyond it."""
    unused: Counter[int] = Counter()
    for result in results:
        task, reply = result.task, result.call
        if not (task.grant_id and task.model):
            continue
        if reply and reply.input_tokens is not None and reply.completion_tokens is not None:
            used = reply.input_tokens + reply.completion_tokens
        elif reply and reply.may_be_billed:
            continue
        else:
            used = 0
        if (spare := sum(expected_tokens(task)) - used) >= 0:
            unused[task.grant_id] += spare
        else:
            task.model.endpoint.grants.create(at=Now(), requests=0, tokens=-spare)
    for grant_id, tokens in sorted(unused.items()):
        Grant.objects.filter(pk=grant_id).update(tokens=F("tokens") - tokens)


def _granted(endpoint: Endpoint, what: str) -> int:
    recent = endpoint.grants.filter(at__gte=Now() - MINUTE)
    return int(recent.aggregate(total=Sum(what, default=0))["total"])


def lock_budget(job: Job) -> None:
    money = ["budget", "cost", "dearest_call", "calls_of_unknown_cost"]
    job.refresh_from_db(fields=money, from_queryset=Job.objects.select_for_update(no_key=True))


def within_budget(job: Job, tasks: Sequence[Task]) -> Sequence[Task]:
    """The calls that the locked budget covers. When it covers no more, the job is paused."""
    if job.budget is None or not tasks:
        return tasks
    reserve = max(job.dearest_call, *(_expected_cost(task) for task in tasks))
    left = job.budget - job.cost - job.calls_of_unknown_cost * (job.dearest_call or reserve)
    in_flight = job.attempts.filter(worker__isnull=False).count()
    if not reserve:
        return tasks
    if (covered := int(left / reserve) - in_flight) > 0:
        return tasks[:covered]
    if in_flight:
        return []
    if left > 0 and left >= job.dearest_call:
        return tasks[:1]  # The last of the money is spent one call at a time.
    Job.objects.filter(pk=job.pk, state=Job.State.RUNNING).update(
        state=Job.State.PAUSED, notice=BUDGET_NOTICE
    )
    return []


def _expected_cost(task: Task) -> float:
    assert task.model
    return task.model.cost(*expected_tokens(task)) or 0
