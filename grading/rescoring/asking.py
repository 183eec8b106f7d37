"""New and reworded questions cost money, so they wait until a person has seen the price."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from curation.models import Release
from grading.access import require_reader, runs_for
from grading.actions.runs import carry_on
from grading.estimates import estimate_of, size_of
from grading.keeping import kept_by_run
from grading.models import Run
from grading.results import results_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.access import approved_models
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
    carried = list(runs.distinct().order_by("pk"))
    unasked = unasked_of(carried)
    owing = [run for run in carried if unasked[run.pk]]
    approved, results = set(approved_models(release.benchmark)), results_of(owing, text_only=False)
    bills = []
    for run in owing:
        size, usage = unasked[run.pk], results[run.pk].usage
        usual = {"completion": usage.completion_tokens, "input": usage.input_tokens}
        estimate = estimate_of(size, usual, run.job.model, 1, run.job.tool_settings)
        bills.append(Bill(run, estimate.calls, estimate.cost, _obstacle(run, approved)))
    return bills


def unasked_of(runs: Sequence[Run]) -> dict[int, dict[str, int]]:
    """By run, the size of what it has not asked. Empty if that is nothing."""

    def read(new: Sequence[Run]) -> dict[int, dict[str, int]]:
        unasked = Attempt.objects.filter(job__in=[r.job_id for r in new], reason=Reason.NOT_ASKED)
        rows: Iterable[Any] = unasked.values("job").annotate(**size_of("problem"))
        sizes = {row["job"]: row for row in rows}
        return {run.pk: sizes.get(run.job_id, {}) for run in new}

    return kept_by_run("unasked", runs, read)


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
        carry_on(actor, bill.run)
    return ready
