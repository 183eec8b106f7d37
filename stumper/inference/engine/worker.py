"""The loop of a worker: let calls run for a moment, store what came back, lease more.

It has one thread. The event loop runs only between visits to the database, so the ORM is used in
the ordinary way, and replies that arrive meanwhile wait in their sockets.
"""

import asyncio
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import OuterRef, QuerySet, Subquery

from stumper.inference import sandbox
from stumper.inference.engine import leases, saving
from stumper.inference.engine.lanes import COMMIT_WINDOW, EndpointLane, Lane, Outbox
from stumper.inference.engine.limiter import Limiter
from stumper.inference.engine.tasks import Result, Task
from stumper.inference.engine.watch import Watch, show_presence
from stumper.inference.models import Attempt, Job, Worker
from stumper.inference.outcomes import UNANSWERED, Reason, Stage
from stumper.inference.wire.reply import Remedy

logger = logging.getLogger(__name__)
FIRST_CONCURRENCY, MAX_CONCURRENCY = 32, 256
# The sandbox runs one call for each core. The rest stand ready.
LOCAL_CONCURRENCY: dict[int, int] = {Stage.CHECK: 64, Stage.RUN_CODE: 4 * (os.cpu_count() or 1)}
IDLE_WINDOWS = 4  # With nothing to store, the database is asked for news this many windows apart.
BEAT_SECONDS = 1.0
DRAIN_SECONDS, STORE_SECONDS = 5.0, 60.0
SAME_CASE_DELAY = 0.3
DATABASE_AWAY = (OperationalError, InterfaceError)
LEASE_ORDER = (Stage.CHECK, Stage.JUDGE, Stage.ASK)


class Engine:
    def __init__(self, jobs: QuerySet[Job], concurrency: int | None = None) -> None:
        """Work on `jobs`, with at most `concurrency` calls in flight to each endpoint."""
        self.jobs = jobs
        self.concurrency = concurrency
        self.stop_requests = 0
        self.outbox = Outbox()
        self.lanes: dict[tuple[object, ...], Lane] = {}
        self.held: dict[int, Task] = {}  # From its lease until its result is stored.
        self.running_jobs: list[Job] = []
        self.has_job_ended = False
        self.watch = Watch()
        self.last_beat = 0.0
        self.is_in_doubt = False  # A commit may have gone through without our hearing of it.
        self.unconfirmed = 0

    def stop(self) -> None:
        """Wait briefly for calls in flight and return. Asked twice, do not wait."""
        self.stop_requests += 1
        self.outbox.is_closing = True

    @property
    def is_stopping(self) -> bool:
        return self.stop_requests > 0

    @property
    def is_idle(self) -> bool:
        return not self.running_jobs and not self.held

    def after_step(self) -> None:
        """For subclasses: called after each visit to the database."""

    def run(self, *, until_idle: bool) -> None:
        self.worker = Worker.objects.create()
        show_presence(self.worker, is_present=True)
        self.loop = asyncio.new_event_loop()
        try:
            while not self.is_stopping:
                is_informed = self._visit_database(self._save, self._plan, self.after_step)
                if until_idle and is_informed and self.is_idle:
                    break
                self._let_calls_run()
            self._drain()
        finally:
            self.outbox.is_closing = True
            for lane in self.lanes.values():
                self.loop.run_until_complete(lane.close())
            self.loop.run_until_complete(self.loop.shutdown_asyncgens())
            self.loop.close()
            self._visit_database(self._save, self._leave)

    def _leave(self) -> None:
        show_presence(self.worker, is_present=False)
        self.worker.delete()

    def _drain(self) -> None:
        """Wait a little for calls in flight, and longer for the database to take their replies."""
        began = time.monotonic()
        while self.stop_requests == 1:
            is_calling = any(lane.running for lane in self.lanes.values())
            patience = STORE_SECONDS if self.outbox.results else DRAIN_SECONDS if is_calling else 0
            if time.monotonic() >= began + patience:
                return
            self._let_calls_run()
            self._visit_database(self._save)

    def _let_calls_run(self) -> None:
        async def wait() -> None:
            for lane in self.lanes.values():
                lane.pump()
            for _ in range(IDLE_WINDOWS):
                self.outbox.hurry.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(COMMIT_WINDOW):
                        await self.outbox.hurry.wait()
                if self.outbox.results and not self.is_in_doubt:
                    return

        self.loop.run_until_complete(wait())

    def _visit_database(self, *steps: Callable[[], object]) -> bool:
        """Results stay in memory for as long as the database is away."""
        try:
            if self.is_in_doubt:
                self._recover()
            for step in steps:
                step()
        except DATABASE_AWAY as error:
            if not self.is_in_doubt:
                logger.warning("The database is unavailable, so work waits: %s", error)
            self.is_in_doubt = True
            connection.close()
            return False
        return True

    def _recover(self) -> None:
        show_presence(self.worker, is_present=True)
        with transaction.atomic():  # The lock waits for a commit that is still under way.
            stored = Worker.objects.select_for_update(no_key=True).get(pk=self.worker.pk)
        if stored.beat == self.worker.beat:
            self._forget(self.outbox.results[: self.unconfirmed])
        self.unconfirmed = 0
        self._hand_back(lambda task: True)  # Others may have taken them over meanwhile.
        leased = self.worker.attempts.values_list("pk", flat=True)
        leases.release(self.worker, set(leased) - self.held.keys())
        self.is_in_doubt = False

    def _save(self) -> None:
        results, now = self.outbox.results, time.monotonic()
        is_beat_due = bool(self.held or self.running_jobs) and now > self.last_beat + BEAT_SECONDS
        if not results and not is_beat_due:
            return
        self.worker.beat += 1
        self.unconfirmed = len(results)
        with transaction.atomic():
            self.worker.save(update_fields=["beat"])
            saving.save(self.worker, results)
            self._give_up([result for result in results if result.gives_up])
        self._forget(results)
        self.unconfirmed = 0
        if is_beat_due:
            self.last_beat = now
            self.watch.look(self.worker)

    def _forget(self, stored: Sequence[Result]) -> None:
        later = self.outbox.results[len(stored) :]
        for result in stored:
            self.held.pop(result.task.attempt_id, None)
        self.outbox.clear()
        for result in later:
            self.outbox.add(result)

    def _give_up(self, results: Sequence[Result]) -> None:
        """Leave unscored, for a later retry, every attempt that could only fail the same way."""
        hopeless: dict[tuple[int, int], Result] = {}
        for result in results:
            failed = result.task
            assert result.call and failed.model
            hopeless[failed.job.pk, failed.stage] = result
            if result.call.remedy is Remedy.STOP_ENDPOINT:
                for job in self.running_jobs:
                    for stage in (Stage.ASK, Stage.JUDGE):
                        model = job.model_for(stage)
                        if model and model.endpoint_id == failed.model.endpoint_id:
                            hopeless[job.pk, stage] = result
        if hopeless:
            self._hand_back(lambda task: (task.job.pk, task.stage) in hopeless)
        for (job_id, at), result in hopeless.items():
            assert result.call
            Attempt.objects.filter(job=job_id, stage=at, worker=None).update(
                stage=Stage.DONE,
                reason=result.call.failure if at == Stage.ASK else Reason.JUDGE_FAILED,
                error=result.error,
            )

    def _hand_back(self, is_unwanted: Callable[[Task], bool]) -> None:
        ids = [task.attempt_id for lane in self.lanes.values() for task in lane.drop(is_unwanted)]
        for attempt_id in ids:
            del self.held[attempt_id]
        leases.release(self.worker, ids)

    def _plan(self) -> None:
        """See which jobs are running, close those that are done, and lease from the rest."""
        before = {job.pk for job in self.running_jobs}
        found = list(self._read_jobs())
        self.running_jobs = [job for job in found if not _finish_if_done(job)]
        self.has_job_ended = len(self.running_jobs) < len(found)
        if stopped := before - {job.pk for job in self.running_jobs}:
            self._hand_back(lambda task: task.job.pk in stopped)
        # Of two runs on one endpoint, the one that holds less is served first.
        holding = Counter(t.job.pk for t in self.held.values()) if len(before) > 1 else Counter()
        spent: set[int] = set()
        for job in sorted(self.running_jobs, key=lambda j: (j.purpose, holding[j.pk], j.pk)):
            if job.tools and job.earliest_stage in UNANSWERED:  # type: ignore[attr-defined]
                _hold_without_sandbox(job)
                if leases.queue(job, Stage.RUN_CODE).exists():
                    self._lease(job, Stage.RUN_CODE, spent)
            for stage in LEASE_ORDER:
                if getattr(job, f"due_{stage}"):
                    self._lease(job, stage, spent)
        if not self.running_jobs and not self.held:
            while self.lanes:
                self.loop.run_until_complete(self.lanes.popitem()[1].close())

    def _read_jobs(self) -> QuerySet[Job]:
        job = OuterRef("pk")
        due = {f"due_{s}": Subquery(leases.queue(job, s).values("pk")[:1]) for s in LEASE_ORDER}
        earliest = Attempt.objects.filter(job=job).order_by("stage").values("stage")[:1]
        return (
            self.jobs.filter(state=Job.State.RUNNING)
            .select_related("model__endpoint", "judge__endpoint")
            .annotate(earliest_stage=Subquery(earliest), **due)
        )

    def _lease(self, job: Job, stage: int, spent: set[int]) -> None:
        """`spent` holds the endpoints whose caps have turned a more urgent job away."""
        lane, model = self._lane(job, stage), job.model_for(stage)
        capped = model.endpoint_id if model and model.endpoint.is_capped else None
        # Under caps, a lease stands for a call in flight, so none is taken ahead of time.
        wanted = lane.room_for(job, lease_ahead=not capped)
        if wanted <= 0 or capped in spent:
            return
        tasks = leases.lease(self.worker, job, stage, wanted, untried_first=lane.limiter.probes > 0)
        if capped and not tasks and job.budget is None:
            spent.add(capped)  # Or small calls would keep the tokens from a large one for good.
        cases = {t.case_hash for t in self.held.values()} if stage == Stage.JUDGE else set()
        for task in tasks:
            if task.attempt_id in self.held:
                continue  # We were taken for dead, and have our own lease back.
            self.held[task.attempt_id] = task
            if stage != Stage.JUDGE:
                lane.add([task])
            elif task.known_mark:
                self.outbox.add(Result(task).marked(task.known_mark))
            elif task.case_hash in cases:
                self.outbox.add(Result(task, Stage.JUDGE, delay=SAME_CASE_DELAY))
            else:
                cases.add(task.case_hash)
                lane.add([task])

    def _lane(self, job: Job, stage: int) -> Lane:
        model = job.model_for(stage)
        endpoint = model.endpoint if model else None
        key = (endpoint.pk, endpoint.base_url, endpoint.key_variable) if endpoint else (stage,)
        if key not in self.lanes and endpoint:
            ceiling = self.concurrency or MAX_CONCURRENCY
            limiter = Limiter(self.concurrency or FIRST_CONCURRENCY, ceiling)
            self.lanes[key] = EndpointLane(self.outbox, limiter, endpoint)
        elif key not in self.lanes:
            slots = LOCAL_CONCURRENCY[stage]
            self.lanes[key] = Lane(self.outbox, Limiter(slots, slots))
        return self.lanes[key]


def _hold_without_sandbox(job: Job) -> None:
    """Pay for no turn whose code this worker could not run."""
    try:
        sandbox.check_sandbox()
    except sandbox.SandboxError as fault:
        job.attempts.filter(stage__in=UNANSWERED, worker=None).update(
            stage=Stage.DONE, reason=Reason.SANDBOX, error=f"On a worker: {fault}"
        )


def _finish_if_done(job: Job) -> bool:
    if job.earliest_stage not in (None, Stage.DONE):  # type: ignore[attr-defined]
        return False
    with transaction.atomic():
        # Looking again under the lock, since a retry may just have put attempts back.
        Job.objects.select_for_update(no_key=True).get(pk=job.pk)
        if job.attempts.filter(stage__lt=Stage.DONE).exists():
            return False
        Job.objects.filter(pk=job.pk, state=Job.State.RUNNING).update(state=Job.State.FINISHED)
    return True
