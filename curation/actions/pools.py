"""Screening many questions. Starting writes one row: workers do the rest, a few at a time."""

from contextlib import suppress

from django.db import transaction

from curation.actions import stages
from curation.actions.submitting import submit_question
from curation.models import ModelPolicy, Question, State
from curation.models.screening import Pool, PoolScreening
from curation.screening.plans import panel_of
from curation.screening.pools import (
    STATES,
    imported_that_passed,
    preview_pool,
    questions_in,
    room_for_pools,
)
from curation.screening.spending import Spending
from curation.transitions import lock
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.engine.leases import is_due
from stumper.inference.models import Attempt, Job, ModelConfig
from stumper.inference.outcomes import Stage
from stumper.inference.wake import wake_workers
from stumper.notices.actions import notify

Status = PoolScreening.Status
BATCH, MOST_UNDER_WAY = 16, 96
FAILURES_IN_A_ROW = 48
SUBMITTED_AT_ONCE = 1000


@transaction.atomic
def screen_pool(
    *, actor: User, benchmark: Benchmark, pool: str, model: ModelConfig | None = None
) -> PoolScreening:
    lock_benchmark(benchmark)
    require_role(actor, benchmark, Role.ORGANISER)
    preview = preview_pool(benchmark, pool, model)
    if model and not benchmark.approvals.filter(model=model).exists():
        raise InputError(f"No organiser has approved {model} for this benchmark's questions.")
    if not preview.questions:
        raise InputError("That pool holds no question that can be screened.")
    _require_turn(benchmark)
    started = benchmark.pool_screenings.create(
        pool=pool, policy=preview.plan, total=preview.questions, last=preview.last, started_by=actor
    )
    record(actor, "pool.started", started, pool=pool, questions=preview.questions)
    wake_workers()
    return started


def _require_turn(benchmark: Benchmark) -> None:
    """Two at once could both pay for the same reply."""
    if benchmark.pool_screenings.filter(status=Status.RUNNING).exists():
        raise InputError("A pool is being screened already. Wait for it, or pause it.")


@transaction.atomic
def steer_pool(*, actor: User, pool: PoolScreening, command: str) -> None:
    """Pause or resume. The screenings that are under way are left to finish."""
    lock_benchmark(pool.benchmark)
    require_role(actor, pool.benchmark, Role.ORGANISER)
    pool.refresh_from_db()
    if pool.status == Status.FINISHED:
        raise InputError("This pool has been screened to its end.")
    if command == "resume" and pool.status == Status.PAUSED:
        _require_turn(pool.benchmark)
    pool.status, pool.notice = Status.RUNNING if command == "resume" else Status.PAUSED, ""
    pool.resumed_after = pool.reached
    pool.save()
    record(actor, f"pool.{command}d", pool)
    wake_workers()


def submit_imported(*, actor: User, benchmark: Benchmark) -> int:
    """Send imported questions that passed to review, one by one so that nobody waits on a lock."""
    require_role(actor, benchmark, Role.ORGANISER)
    submitted = 0
    for question in imported_that_passed(benchmark).order_by("pk")[:SUBMITTED_AT_ONCE]:
        with suppress(InputError):  # Another organiser has just moved it.
            submit_question(actor=actor, question=question)
            submitted += 1
    return submitted


def feed_pools() -> bool:
    """Start more questions, but only while no screening waits for its turn with a model."""
    pools = list(PoolScreening.objects.filter(status=Status.RUNNING).order_by("pk"))
    running = Job.objects.filter(state=Job.State.RUNNING, purpose=Job.Purpose.SCREENING)
    waiting = Attempt.objects.filter(is_due(), job__in=running, stage=Stage.ASK)
    fed = [
        _feed(pool)
        for pool in pools
        if pool.screenings.filter(outcome="").count() + BATCH <= MOST_UNDER_WAY
        and not waiting.filter(job__model__endpoint__in=_endpoints(pool)).exists()
    ]
    return any(fed)


def _endpoints(pool: PoolScreening) -> list[int]:
    ids = [seat["id"] for seat in panel_of(pool.policy)]
    return list(ModelConfig.objects.filter(pk__in=ids).values_list("endpoint", flat=True))


@transaction.atomic
def _feed(pool: PoolScreening) -> bool:
    benchmark = pool.benchmark
    lock_benchmark(benchmark)
    pool.refresh_from_db()
    if pool.status != Status.RUNNING:
        return False
    rest = questions_in(benchmark, pool.pool, pool.policy).filter(
        pk__gt=pool.reached, pk__lte=pool.last
    )
    batch, before = list(rest.order_by("pk")[:BATCH]), pool.reached
    is_idle = not pool.screenings.filter(outcome="").exists()
    try:
        if batch:
            _require_answers(pool)
            _start(pool, batch, is_idle)
        elif is_idle:
            _end(pool, Status.FINISHED, "A pool has been screened.")
    except InputError as error:
        pool.notice = str(error)
        _end(pool, Status.PAUSED, "The screening of a pool has paused, and needs you.")
    pool.save()
    return pool.reached > before


def _require_answers(pool: PoolScreening) -> None:
    """With a bad key or a provider down, the whole pool would soon be inconclusive."""
    settled = pool.screenings.filter(revision__question__gt=pool.resumed_after).exclude(outcome="")
    latest = list(settled.order_by("-pk").values_list("outcome", flat=True)[:FAILURES_IN_A_ROW])
    if latest.count(State.INCONCLUSIVE) == FAILURES_IN_A_ROW:
        raise InputError(
            f"The last {FAILURES_IN_A_ROW} questions were all inconclusive. Check the models and "
            "the judge, then resume."
        )


def _start(pool: PoolScreening, batch: list[Question], is_idle: bool) -> None:
    spending = Spending(ModelPolicy.of(pool.benchmark))
    room, is_report = room_for_pools(spending), pool.pool != Pool.IMPORTED
    for question in batch:
        lock(question)
        if question.state in STATES[pool.pool]:
            room -= spending.screening(pool.policy, len(question.current.prompt))
            if room < 0 and is_idle:
                raise InputError("The budget for pools was reached. Raise it, then resume.")
            if room < 0:
                return  # Those under way may cost less than was set aside for them.
            stages.begin(
                pool.started_by, question, pool.policy, spending, pool=pool, is_report=is_report
            )
            is_idle = False
        pool.reached = question.pk


def _end(pool: PoolScreening, status: str, text: str) -> None:
    pool.status = status
    record(None, f"pool.{status}", pool)
    notify(organiser_ids(pool.benchmark), pool.benchmark, text, "screening-pool", pool.pk)
