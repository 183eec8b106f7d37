"""A run on the next release, made from stored replies. Nothing here calls a model."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from curation.models import Release, ReleaseItem
from grading.actions.runs import save_run, twin_of
from grading.models import Rescoring, Run
from stumper import bulk
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.batching import batches
from stumper.inference.actions.jobs import plan_job_like, reopen
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import Reason, Stage

MARK = ("answer", "confidence", "verdict", "correct", "reason")
UNMARKED = ("", None, None, None, "")
NOT_ASKED = "It has no stored reply for this release. Ask it from the Corrections page."
NOT_IMPORTED = "The question is new or reworded since the predictions were imported."


@transaction.atomic
def carry_over(source: Run, release: Release) -> None:
    lock_benchmark(release.benchmark)
    link, is_new = Rescoring.objects.get_or_create(source=source, release=release)
    if not is_new:
        return
    run = Run(
        release=release,
        repeats=source.repeats,
        is_text_only=_is_text_only(source, release),
        is_imported=source.is_imported,
        marked_by_hand_at=source.marked_by_hand_at,
    )
    old = source.job
    job = plan_job_like(old, judge=old.judge, uses_rules=old.uses_rules, budget=old.budget)
    items = release.items.filter(revision__image="") if run.is_text_only else release.items.all()
    link.obstacle = _obstacle(job, items)
    link.run = twin_of(run, job)
    if not (link.run or link.obstacle):
        _fill(job, source, items)
        link.run = save_run(source.started_by, run, job, "run.rescored", source=source.pk)
        link.is_marking = True
    link.save()


def _is_text_only(source: Run, release: Release) -> bool:
    if source.job.describes_images or not release.has_images:
        return False
    # A file of predictions shows only by its replies whether its model could see.
    saw_images = not source.is_text_only and source.release.has_images
    return source.is_text_only or not (saw_images or source.job.model.sees_images)


def _obstacle(job: Job, items: QuerySet[ReleaseItem]) -> str:
    if not items.exists():
        return "Every question has an image, and the run was on text only."
    undescribed = items.exclude(revision__image="").filter(revision__image_description="")
    if job.describes_images and undescribed.exists():
        return "The run used descriptions of images, and some images have none."
    return ""


def _fill(job: Job, source: Run, items: QuerySet[ReleaseItem]) -> None:
    job.save()
    names = ("problem", "repeat", "stage", "reply", *MARK)
    for batch in batches(_attempts(source, items), 5000):
        bulk.insert(Attempt, names, batch, job=job.pk)
    # This finds the replies of the model's other runs too: to a re-added question, for one.
    reopen(job, asks_model=True)
    reason, error = Reason.NOT_ASKED, NOT_ASKED
    if source.is_imported:
        reason, error = Reason.MISSING, NOT_IMPORTED
    job.attempts.filter(stage=Stage.ASK).update(stage=Stage.DONE, reason=reason, error=error)
    if not may_call_judge(job):
        Job.objects.filter(pk=job.pk).update(state=Job.State.PAUSED)


def may_call_judge(job: Job) -> bool:
    return job.judge is None or job.judge.approvals.filter(benchmark=job.benchmark).exists()


def _attempts(source: Run, items: QuerySet[ReleaseItem]) -> Iterator[bulk.Row]:
    """A reply stands while the model would see the same, and its verdict while the key does too."""
    seen = ["prompt_hash", *["image_description"] * source.job.describes_images]
    replied = source.job.attempts.exclude(reply=None).values_list(
        "repeat", *(f"problem__{name}" for name in seen), "problem__key_hash", "reply", *MARK
    )
    width = 1 + len(seen)
    stored = {row[:width]: row[width:] for row in replied.iterator(5000)}
    columns = (f"revision__{name}" for name in ("key_hash", *seen))
    for problem, key, *prompt in items.order_by("pk").values_list("revision", *columns):
        for repeat in range(source.repeats):
            old_key, reply, *mark = stored.get((repeat, *prompt), (None, None))
            if old_key == key and mark[MARK.index("verdict")]:
                yield problem, repeat, int(Stage.DONE), reply, *mark
            else:
                yield problem, repeat, int(Stage.CHECK if reply else Stage.ASK), reply, *UNMARKED
