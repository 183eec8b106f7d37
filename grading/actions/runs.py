from django.core.exceptions import PermissionDenied
from django.db import transaction

from curation.access import RELEASE_READERS
from curation.models import Release
from grading.access import may_steer, require_reader
from grading.models import Run
from grading.private.admission import admit_run
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.jobs import plan_job, plan_job_like, resume_job, start_job, stop_jobs
from stumper.inference.actions.verdicts import mark_replies_of, resume_marking, take_later_replies
from stumper.inference.models import Job, ModelConfig
from stumper.inference.outcomes import UNANSWERED
from stumper.inference.problems import digest
from stumper.inference.prompts import JUDGE_PROMPT_NAME
from stumper.inference.protocols import ToolSettings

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
    describe_images: bool = False,
    tools: ToolSettings | None = None,
) -> Run:
    """Start a run or, if one with these conditions exists, resume it."""
    benchmark = release.benchmark
    require_role(actor, benchmark, *RELEASE_READERS)
    if not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"Repeats must be from 1 to {MAX_REPEATS}.")
    if not model.endpoint.base_url:
        raise InputError(f"{model} stands for a file of predictions, and cannot be asked.")
    lock_benchmark(benchmark)
    items = release.items.order_by("pk")
    pictured = items.exclude(revision__image="")
    describe_images = describe_images and pictured.exists()
    if describe_images and (lacking := pictured.filter(revision__image_description="").count()):
        raise InputError(f"The release has images without a description: {lacking:,} of them.")
    is_text_only = not (model.sees_images or describe_images) and pictured.exists()
    run = Run(release=release, repeats=repeats, is_text_only=is_text_only)
    job = plan_job(
        benchmark=benchmark,
        purpose=Job.Purpose.RUN,
        model=model,
        judge=judge,
        uses_rules=uses_rules,
        budget=budget,
        describes_images=describe_images,
        tools=tools,
    )
    if twin := twin_of(run, job):
        if may_steer(actor, twin):
            resume_run(actor=actor, run=twin, budget=budget)
        return twin

    asked = items.filter(revision__image="") if is_text_only else items
    if not asked.exists():
        raise InputError(f"Every question here has an image, and {model} cannot see images.")
    admit_run(actor, run, job, asked, budget)
    start_job(job, asked.values_list("revision", flat=True), repeats)
    return save_run(actor, run, job, "run.started")


@transaction.atomic
def judge_again(
    *,
    actor: User,
    run: Run,
    judge: ModelConfig | None,
    uses_rules: bool = True,
    budget: float | None = None,
) -> Run:
    """The run that marks the same replies in another way. The model is not asked."""
    require_reader(actor, run.release)
    lock_benchmark(run.benchmark)
    source = run.job
    _require_all_asked(run)
    again = Run(
        release=run.release,
        repeats=run.repeats,
        is_text_only=run.is_text_only,
        is_imported=run.is_imported,
    )
    job = plan_job_like(source, judge=judge, uses_rules=uses_rules, budget=budget)
    if twin := twin_of(again, job):
        _require_all_asked(twin)
        if may_steer(actor, twin):
            resume_marking(twin.job, budget=twin.job.budget if budget is None else budget)
            take_later_replies(source, twin.job)
            record(actor, "run.resumed", twin, budget=twin.job.budget)
        return twin
    mark_replies_of(source, job)
    return save_run(actor, again, job, "run.judged_again", source=run.pk)


def _require_all_asked(run: Run) -> None:
    if run.job.attempts.filter(stage__in=UNANSWERED).exists():
        raise InputError(f"Run {run.pk} has questions still to ask. Let it finish first.")


def twin_of(run: Run, job: Job) -> Run | None:
    """The stored run that has the conditions of this unsaved one."""
    return Run.objects.filter(conditions_hash=_conditions_hash(run, job)).first()


def save_run(actor: User, run: Run, job: Job, event: str, **detail: object) -> Run:
    if not job.uses_rules and job.judge is None:
        raise InputError("Marking without rules needs a judge.")
    run.benchmark, run.job, run.started_by = run.release.benchmark, job, actor
    run.judge_prompt = JUDGE_PROMPT_NAME if job.judge_id else ""
    run.conditions_hash = _conditions_hash(run, job)
    run.save()
    record(actor, event, run, **detail)
    return run


def _conditions_hash(run: Run, job: Job) -> str:
    marking = (job.judge_id, job.judge_id and JUDGE_PROMPT_NAME, job.uses_rules)
    asking = (run.release_id, job.model_id, run.repeats, run.is_text_only, job.tool_settings)
    return digest(repr((asking, marking)), job.instructions)


@transaction.atomic
def resume_run(*, actor: User, run: Run, budget: float | None = None) -> None:
    """Carry on, and retry what is unscored. The budget stays unless a new one is given."""
    if not may_steer(actor, run):
        raise PermissionDenied
    carry_on(actor, run, budget)


def carry_on(actor: User, run: Run, budget: float | None = None) -> None:
    """For a caller that has checked who may."""
    resume = resume_marking if run.is_imported else resume_job
    resume(run.job, budget=run.job.budget if budget is None else budget)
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
