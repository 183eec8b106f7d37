"""Starting and steering jobs. Callers have checked the actor's role."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, QuerySet, TextField, When
from django.db.models.functions import Concat
from django.utils import timezone

from stumper import bulk
from stumper.batching import batches
from stumper.errors import InputError
from stumper.inference import sandbox
from stumper.inference.models import Approval, Attempt, Job, ModelConfig
from stumper.inference.outcomes import FINAL_REASONS, Reason, Stage
from stumper.inference.prompts import DESCRIBED_IMAGES, INSTRUCTIONS, TOOL_INSTRUCTIONS, tool_rules
from stumper.inference.protocols import ToolSettings
from stumper.inference.wake import wake_workers


def instructions_for(
    model: ModelConfig, describes_images: bool = False, tools: ToolSettings | None = None
) -> str:
    """Being another prompt keeps a run on descriptions, and its replies, apart from the rest."""
    instructions = model.instructions or (TOOL_INSTRUCTIONS if tools else INSTRUCTIONS)
    if tools:
        instructions += tool_rules(tools)
    return f"{instructions}\n{DESCRIBED_IMAGES}" if describes_images else instructions


def plan_job(
    *,
    model: ModelConfig,
    describes_images: bool = False,
    tools: ToolSettings | None = None,
    **fields: Any,
) -> Job:
    """Not saved until it is started."""
    return Job(
        model=model,
        instructions=instructions_for(model, describes_images, tools),
        describes_images=describes_images,
        tools=tools.as_json() if tools else {},
        **fields,
    )


def plan_job_like(source: Job, **marking: Any) -> Job:
    """One that asks exactly as the source did."""
    asking = ("benchmark", "purpose", "model", "instructions", "describes_images", "tools")
    return Job(**{name: getattr(source, name) for name in asking}, **marking)


@transaction.atomic
def start_job(job: Job, problem_ids: Iterable[int], repeats: int = 1) -> Job:
    _require_leave(job)
    job.save()
    owed = ((problem_id, repeat) for problem_id in problem_ids for repeat in range(repeats))
    for batch in batches(owed, 5000):
        bulk.insert(Attempt, ("problem", "repeat"), batch, job=job.pk)
    _reuse_replies(job)
    wake_workers()
    return job


@transaction.atomic
def resume_job(job: Job, *, budget: float | None) -> None:
    """Carry on, and try again every unscored attempt that was not the model's own doing."""
    job.budget = budget
    _require_leave(job)
    reopen(job, asks_model=True)


def reopen(job: Job, *, asks_model: bool) -> None:
    """Set it running, with its unscored attempts queued: all, or just those that have a reply."""
    job.refresh_from_db(fields=["state"], from_queryset=Job.objects.select_for_update(no_key=True))
    unscored = job.attempts.filter(stage=Stage.DONE, correct=None)
    if not asks_model:
        unscored = unscored.filter(reply__isnull=False)
    unscored.exclude(reason__in=FINAL_REASONS).update(
        stage=Case(When(reply=None, then=Stage.ASK), default=Stage.CHECK),
        reason="",
        error="",
        failures=0,
        refusals=0,
        due_at=None,
    )
    if asks_model:
        _reuse_replies(job)
    job.state, job.notice, job.resumed_at = Job.State.RUNNING, "", timezone.now()
    job.done_when_resumed = job.attempts.filter(stage=Stage.DONE).count()
    job.save(update_fields=["state", "notice", "budget", "resumed_at", "done_when_resumed"])
    wake_workers()


def stop_jobs(jobs: QuerySet[Job], state: Job.State, notice: str = "") -> None:
    """Start no more calls. Replies to those in flight are still stored."""
    jobs.filter(state__in=[Job.State.RUNNING, Job.State.PAUSED]).update(state=state, notice=notice)


def _require_leave(job: Job) -> None:
    for model in filter(None, (job.model, job.judge)):
        require_leave_to_call(job, model)
    if job.tools:
        require_leave_for_python(job.benchmark_id, job.model_id, str(job.model))
        # A screening's sandbox was checked when its panel was chosen, and is again by its worker.
        if job.purpose == Job.Purpose.RUN:
            require_sandbox()


def require_leave_for_python(benchmark_id: int | None, model_id: int, name: str) -> None:
    if not Approval.objects.filter(benchmark=benchmark_id, model=model_id, python_tool=True):
        raise InputError(f"No organiser has approved the Python tool for {name} on this benchmark.")


def require_sandbox() -> None:
    try:
        sandbox.check_sandbox()
    except sandbox.SandboxError as fault:
        raise InputError(str(fault)) from None


def require_leave_to_call(job: Job, model: ModelConfig) -> None:
    if job.budget is not None and not model.is_priced:
        raise InputError(f"A budget needs prices, and {model} has none.")
    # The lock keeps an approval from being withdrawn between this check and our commit.
    approval = Approval.objects.select_for_update().filter(benchmark=job.benchmark, model=model)
    if job.benchmark and not approval:
        raise InputError(f"No organiser has approved {model} for this benchmark's questions.")


def jobs_asking_like(job: Job) -> QuerySet[Job]:
    """The others whose replies could have been this one's."""
    asking = ("benchmark_id", "purpose", "model_id", "instructions", "tools")
    return Job.objects.filter(**{name: getattr(job, name) for name in asking}).exclude(pk=job.pk)


def _reuse_replies(job: Job) -> None:
    """Give attempts the replies that were paid for already.

    Runs never take a screening's replies: the questions were chosen for those being wrong.
    """
    alike = jobs_asking_like(job)
    if job.purpose == Job.Purpose.TRIAL or not alike.exists():
        return
    waiting = job.attempts.filter(stage=Stage.ASK, worker=None)
    earlier = Attempt.objects.filter(job__in=alike, reply__isnull=False)
    if job.purpose == Job.Purpose.SCREENING:
        hashes = set(waiting.values_list("problem__prompt_hash", flat=True))
        # A reply without an answer would leave the question inconclusive for good.
        earlier = Attempt.objects.filter(
            Exists(alike.filter(pk=OuterRef("job"))),
            problem__prompt_hash__in=hashes,
            reply__isnull=False,
        ).exclude(reason__in=[*FINAL_REASONS, Reason.NO_ANSWER])
    replies: dict[tuple[int | str, int], int] = {}
    seen = Concat("problem__prompt_hash", "problem__image_description", output_field=TextField())
    columns = ("problem", seen if job.describes_images else "problem__prompt_hash", "repeat")
    for problem, prompt, repeat, reply in earlier.order_by("-pk").values_list(*columns, "reply"):
        replies[problem, repeat] = replies[prompt, repeat] = reply
    found = [
        (reused, int(Stage.CHECK), pk)
        for problem, prompt, repeat, pk in waiting.select_for_update(of=["self"]).values_list(
            *columns, "pk"
        )
        if (reused := replies.get((problem, repeat)) or replies.get((prompt, repeat)))
    ]
    bulk.update(Attempt, ("reply", "stage"), found)
