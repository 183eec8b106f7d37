"""Starting and steering jobs. Callers have checked the actor's role."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, QuerySet, TextField, When
from django.db.models.functions import Concat
from django.utils import timezone

from stumper import bulk
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.inference.models import Approval, Attempt, Job, ModelConfig
from stumper.inference.outcomes import FINAL_REASONS, Reason, Stage
from stumper.inference.prompts import DESCRIBED_IMAGES, INSTRUCTIONS
from stumper.inference.wake import wake_workers


def instructions_for(model: ModelConfig, describes_images: bool = False) -> str:
    """Being another prompt keeps a run on descriptions, and its replies, apart from the rest."""
    instructions = model.instructions or INSTRUCTIONS
    return f"{instructions}\n{DESCRIBED_IMAGES}" if describes_images else instructions


@transaction.atomic
def create_job(
    *,
    benchmark: Benchmark | None,
    purpose: Job.Purpose,
    model: ModelConfig,
    judge: ModelConfig | None,
    problem_ids: Iterable[int],
    repeats: int = 1,
    uses_rules: bool = True,
    budget: float | None = None,
    describes_images: bool = False,
) -> Job:
    job = Job(
        benchmark=benchmark,
        purpose=purpose,
        model=model,
        instructions=instructions_for(model, describes_images),
        describes_images=describes_images,
        judge=judge,
        uses_rules=uses_rules,
        budget=budget,
    )
    _require_leave(job)
    job.save()
    owed = ((problem_id, repeat) for problem_id in problem_ids for repeat in range(repeats))
    for batch in bulk.batches(owed, 5000):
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


def require_leave_to_call(job: Job, model: ModelConfig) -> None:
    if job.budget is not None and not model.is_priced:
        raise InputError(f"A budget needs prices, and {model} has none.")
    # The lock keeps an approval from being withdrawn between this check and our commit.
    approval = Approval.objects.select_for_update().filter(benchmark=job.benchmark, model=model)
    if job.benchmark and not approval:
        raise InputError(f"No organiser has approved {model} for this benchmark's questions.")


def _reuse_replies(job: Job) -> None:
    """Give attempts the replies that were paid for already.

    Runs never take a screening's replies: the questions were chosen for those being wrong.
    """
    alike = Job.objects.filter(
        benchmark=job.benchmark, purpose=job.purpose, model=job.model, instructions=job.instructions
    ).exclude(pk=job.pk)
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
