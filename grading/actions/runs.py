from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation.access import RELEASE_READERS
from curation.models import Release
from grading.access import may_steer
from grading.models import Run
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.jobs import create_job, instructions_for, resume_job, stop_jobs
from stumper.inference.models import Job, ModelConfig
from stumper.inference.problems import digest

MAX_REPEATS = 100
STOPPING = {"pause": Job.State.PAUSED, "cancel": Job.State.CANCELLED}
COMMANDS = (*STOPPING, "resume", "retry")


@transaction.atomic
def start_run(
    *,
    actor: User,
    release: Release,
    model: ModelConfig,
    judge: ModelConfig | None = None,
    repeats: int = 1,
    uses_rules: bool = True,
    budget: float | None = None,
) -> Run:
    """Start a run or, if one with these conditions exists, resume it."""
    benchmark = release.benchmark
    require_role(actor, benchmark, *RELEASE_READERS)
    if not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"Repeats must be from 1 to {MAX_REPEATS}.")
    if not uses_rules and judge is None:
        raise InputError("Marking without rules needs a judge.")
    lock_benchmark(benchmark)
    items = release.items.order_by("pk")
    is_text_only = not model.sees_images and items.exclude(revision__image="").exists()
    conditions = (release.pk, model.pk, judge and judge.pk, repeats, uses_rules, is_text_only)
    conditions_hash = digest(repr(conditions), instructions_for(model))
    if run := Run.objects.filter(conditions_hash=conditions_hash).first():
        if may_steer(actor, run):
            resume_run(actor=actor, run=run, budget=budget)
        return run

    asked = items.filter(revision__image="") if is_text_only else items
    if not asked.exists():
        raise InputError(f"Every question here has an image, and {model} cannot see images.")
    job = create_job(
        benchmark=benchmark,
        purpose=Job.Purpose.RUN,
        model=model,
        judge=judge,
        problem_ids=asked.values_list("revision", flat=True),
        repeats=repeats,
        uses_rules=uses_rules,
        budget=budget,
    )
    run = Run.objects.create(
        benchmark=benchmark,
        release=release,
        job=job,
        repeats=repeats,
        is_text_only=is_text_only,
        conditions_hash=conditions_hash,
        started_by=actor,
    )
    record(actor, "run.started", run)
    return run


@transaction.atomic
def resume_run(*, actor: User, run: Run, budget: float | None = None) -> None:
    """Carry on, and retry what is unscored. The budget stays unless a new one is given."""
    if not may_steer(actor, run):
        raise PermissionDenied
    resume_job(run.job, budget=run.job.budget if budget is None else budget)
    record(actor, "run.resumed", run, budget=run.job.budget)


@transaction.atomic
def stop_run(*, actor: User, run: Run, state: Job.State) -> None:
    if not may_steer(actor, run):
        raise PermissionDenied
    stop_jobs(Job.objects.filter(pk=run.job_id), state)
    run.job.refresh_from_db()
    record(actor, f"run.{state}", run)


def steer_run(*, actor: User, run: Run, command: str, budget: float | None = None) -> None:
    """Pause, cancel, resume or retry, for the pages, the API and the command line."""
    if command in STOPPING:
        stop_run(actor=actor, run=run, state=STOPPING[command])
    else:
        resume_run(actor=actor, run=run, budget=budget)
