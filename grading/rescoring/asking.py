"""New and reworded questions cost money, so they wait until a person has seen the price."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count

from curation.models import Release
from grading.access import require_reader, runs_for
from grading.estimates import estimate_items
from grading.models import Run
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.inference.actions.jobs import resume_job
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import Reason


@dataclass(frozen=True)
class Bill:
    run: Run
    calls: int
    cost: float | None
    obstacle: str


def bills_of(user: User, release: Release) -> list[Bill]:
    """One for each run that has questions to ask."""
    runs = runs_for(user, release.benchmark).filter(release=release, origins__isnull=False)
    unasked = Attempt.objects.filter(reason=Reason.NOT_ASKED)
    calls = dict(
        unasked.filter(job__in=runs.values("job")).values_list("job").annotate(Count("pk"))
    )
    approved = set(approved_models(release.benchmark))
    bills = []
    for run in runs.filter(job__in=calls).distinct().order_by("pk"):
        items = release.items.filter(revision__in=unasked.filter(job=run.job).values("problem"))
        estimate = estimate_items(items, release, run.job.model, 1, run.job.tool_settings)
        cost = estimate.cost and estimate.cost * calls[run.job_id] / items.count()
        bills.append(Bill(run, calls[run.job_id], cost, _obstacle(run, approved)))
    return bills


def _obstacle(run: Run, approved: set) -> str:
    if run.is_for_commands:
        return f"Only a command holds this run's key. Use: stumper run resume {run.pk}"
    for model in filter(None, (run.job.model, run.job.judge)):
        if model not in approved:
            return f"{model} is no longer approved."
    return "The run was cancelled." if run.job.state == Job.State.CANCELLED else ""


@transaction.atomic
def ask_new_questions(*, actor: User, release: Release, run: int | None = None) -> list[Bill]:
    """For one run, or for all that can be asked. Any reader may, as they may start a run."""
    require_reader(actor, release)
    lock_benchmark(release.benchmark)
    bills = [bill for bill in bills_of(actor, release) if run in (None, bill.run.pk)]
    if not (ready := [bill for bill in bills if not bill.obstacle]):
        raise InputError(bills[0].obstacle if bills else "No question is waiting to be asked.")
    for bill in ready:
        resume_job(bill.run.job, budget=bill.run.job.budget)
        record(actor, "run.resumed", bill.run, budget=bill.run.job.budget)
    return ready
