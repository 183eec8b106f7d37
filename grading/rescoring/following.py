"""Every stored run follows to the next release, whichever interface sealed that."""

import asyncio
import threading

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from curation.models import Release
from grading.models import Rescoring, Run
from grading.rescoring.carrying import carry_over, may_call_judge
from stumper import background
from stumper.accounts.access import organiser_ids
from stumper.accounts.models import Benchmark
from stumper.inference.engine import leases, saving, stages
from stumper.inference.models import Attempt, Job, Worker
from stumper.inference.outcomes import Reason, Stage
from stumper.notices.actions import notify_once

THREAD_NAME = "rescoring"
RULE_BATCH = 200


def owed(benchmarks: QuerySet[Benchmark]) -> QuerySet:
    """Pairs of a run's id and a release's. A run that is still asking follows when it ends."""
    unread = Attempt.objects.filter(job=OuterRef("job"), stage__lte=Stage.CHECK)
    done = Rescoring.objects.filter(source=OuterRef("pk"), release=OuterRef("successor"))
    runs = Run.objects.filter(
        benchmark__in=benchmarks, job__state__in=[Job.State.FINISHED, Job.State.PAUSED]
    ).annotate(successor=F("release__successors"))
    due = runs.filter(~Exists(done), ~Exists(unread), successor__isnull=False)
    return due.order_by("successor", "pk").values_list("pk", "successor")


def follow_corrections(benchmark: Benchmark | None = None) -> None:
    """Catch up, over any number of releases. It is safe to repeat, and to run twice at once."""
    benchmarks = Benchmark.objects.filter(pk=benchmark.pk) if benchmark else Benchmark.objects.all()
    marking = Rescoring.objects.filter(is_marking=True, release__benchmark__in=benchmarks)
    while threading.main_thread().is_alive():
        if link := marking.first():
            _finish_marking(link)
        elif pair := owed(benchmarks).first():
            carry_over(Run.objects.get(pk=pair[0]), Release.objects.get(pk=pair[1]))
        else:
            return


def follow_corrections_in_background() -> None:
    """For a worker to call every few seconds. Slow rules must not hold up its calls."""
    if background.is_running(THREAD_NAME):
        return
    if owed(Benchmark.objects.all()).exists() or Rescoring.objects.filter(is_marking=True).exists():
        background.start(THREAD_NAME, follow_corrections)


def _finish_marking(link: Rescoring) -> None:
    assert link.run
    _mark_by_rules(link.run.job)
    with transaction.atomic():
        job = Job.objects.select_for_update(no_key=True).get(pk=link.run.job_id)
        if not Rescoring.objects.filter(pk=link.pk, is_marking=True).update(is_marking=False):
            return
        _settle(job, link.run)
        if job.attempts.filter(reason=Reason.NOT_ASKED).exists():
            news = f"Release {link.release} has questions that the models have not been asked yet."
            benchmark = link.release.benchmark
            notify_once(set(organiser_ids(benchmark)), benchmark, news, "corrections")


def _mark_by_rules(job: Job) -> None:
    """The engine's own check, done here because no worker serves a command's runs."""
    worker = Worker.objects.create()
    try:
        with asyncio.Runner() as loop:
            while tasks := leases.lease(worker, job, Stage.CHECK, RULE_BATCH, untried_first=False):
                results = [loop.run(stages.check(task)) for task in tasks]
                with transaction.atomic():
                    saving.save(worker, results)
    finally:
        worker.delete()


def _settle(job: Job, run: Run) -> None:
    if not may_call_judge(job):
        job.attempts.filter(stage=Stage.JUDGE).update(
            stage=Stage.DONE,
            reason=Reason.JUDGE_FAILED,
            error=f"{job.judge} is no longer approved.",
        )
    if not job.attempts.filter(stage__lt=Stage.DONE).exists():
        job.state = Job.State.FINISHED
    elif run.is_for_commands:
        job.state = Job.State.PAUSED
        job.notice = f"Only a command holds the judge's key. Use: stumper run resume {run.pk}"
    job.save(update_fields=["state", "notice"])
