"""Taking attempts from the queue, and putting them back."""

import json
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Case, Expression, F, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from stumper import bulk
from stumper.batching import batches
from stumper.inference.engine import allowance, conversations
from stumper.inference.engine.tasks import Mark, Task
from stumper.inference.models import Attempt, Job, Verdict, Worker
from stumper.inference.outcomes import UNANSWERED, Source, Stage

MAX_LEASE = 2000
PROBLEM_COLUMNS = (
    "id",
    "failures",
    "refusals",
    "problem__text",
    Cast("problem__choices", TextField()),
    "problem__image",
    "problem__answer",
    Cast("problem__alternatives", TextField()),
    "problem__tolerance",
    "problem__key_hash",
)
DESCRIBED: dict[object, Expression] = {
    "problem__text": Case(
        When(problem__image="", then="problem__text"),
        default=Concat(
            "problem__text", Value("\n\nImage: ", TextField()), "problem__image_description"
        ),
        output_field=TextField(),
    ),
    "problem__image": Value(""),
}
REPLY_COLUMNS = ("answer", "confidence", "reply", "reply__text", "reply__failure", "reply__error")


def is_due() -> Q:
    return Q(worker=None) & (Q(due_at=None) | Q(due_at__lte=timezone.now()))


def queue(job: Job | OuterRef, stage: int) -> QuerySet[Attempt]:
    """The attempts that can be leased now, in turn."""
    # Given `stage = x`, PostgreSQL may leave the queue's index and read past all that are done.
    attempts = Attempt.objects.filter(is_due(), job=job, stage__range=(stage, stage))
    return attempts.order_by("stage", "id")


@transaction.atomic
def lease(
    worker: Worker, job: Job, stage: int, wanted: int, *, untried_first: bool
) -> Sequence[Task]:
    model = job.model_for(stage)
    capped = model.endpoint if model and model.endpoint.is_capped else None
    if model and job.budget is not None:  # Locks go in the order: job, endpoint, attempts.
        allowance.lock_budget(job)
    if capped and (wanted := allowance.requests_allowed(capped, wanted)) <= 0:
        return []
    due = queue(job, stage).select_for_update(skip_locked=True, of=["self"])
    if untried_first:  # A probe of an endpoint must not be the one question that always fails.
        due = due.order_by(F("failures") + F("refusals"), "id")
    asked = [DESCRIBED.get(c, c) if job.describes_images else c for c in PROBLEM_COLUMNS]
    rows = due.values_list(*asked, *(() if stage in UNANSWERED else REPLY_COLUMNS))
    tasks: Sequence[Task] = [
        Task(job, stage, model, *_decoded(row)) for row in rows[: min(wanted, MAX_LEASE)]
    ]
    if job.tool_settings and stage in UNANSWERED:
        found = conversations.read([task.attempt_id for task in tasks], job.tool_settings)
        for task, conversation in zip(tasks, found, strict=True):
            task.conversation = conversation
    if model and job.budget is not None:
        tasks = allowance.within_budget(job, tasks)
    if capped:
        tasks = allowance.take_grant(capped, tasks)
    bulk.update_all(Attempt, [task.attempt_id for task in tasks], worker=worker.pk)
    if stage == Stage.CHECK:
        _find_marks_by_people(tasks)
    elif stage == Stage.JUDGE:
        _find_marks_by_judge(tasks)
    return tasks


def _decoded(r: bulk.Row) -> bulk.Row:
    return (*r[:4], _list(r[4]), r[5], r[6], _list(r[7]), *r[8:])


def _list(encoded: str) -> list[str]:
    return [] if encoded == "[]" else list(json.loads(encoded))


def _find_marks_by_people(tasks: Sequence[Task]) -> None:
    verdicts = Verdict.objects.filter(source=Source.PERSON, reply__in=[t.reply_id for t in tasks])
    newest = {(verdict.reply_id, verdict.key_hash): verdict for verdict in verdicts.order_by("pk")}
    for task in tasks:
        if verdict := newest.get((task.reply_id or 0, task.key_hash)):
            task.known_mark = Mark(verdict.correct, Source.PERSON, verdict.answer, id=verdict.pk)


def _find_marks_by_judge(tasks: Sequence[Task]) -> None:
    for task in tasks:
        task.case_hash = task.hash_case()
    verdicts = Verdict.objects.filter(case_hash__in=[task.case_hash for task in tasks])
    first = {verdict.case_hash: verdict for verdict in verdicts.order_by("-pk")}
    for task in tasks:
        if verdict := first.get(task.case_hash):
            task.known_mark = Mark(
                verdict.correct, Source.JUDGE, verdict.answer, verdict.explanation
            )


def release(worker: Worker, attempt_ids: Iterable[int]) -> None:
    for batch in batches(attempt_ids):
        worker.attempts.filter(pk__in=batch).update(worker=None)
