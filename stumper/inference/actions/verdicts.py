"""Marking replies that are stored already. Callers have checked the actor's role."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from stumper import bulk
from stumper.accounts.models import User
from stumper.batching import batches
from stumper.errors import InputError
from stumper.inference.actions.jobs import reopen, require_leave_to_call
from stumper.inference.models import Attempt, Call, Job, Verdict
from stumper.inference.outcomes import FINAL_REASONS, Source, Stage
from stumper.inference.wake import wake_workers
from stumper.inference.wire.reply import Reply, storable

LONGEST_REASON = 2000
CALL_COLUMNS = ("text", "failure", "error", "input_tokens", "completion_tokens", "reasoning_tokens")


def attempts_sharing(attempt: Attempt) -> QuerySet[Attempt]:
    """Those that one verdict settles: the same reply against the same key, in any job."""
    problem = attempt.problem
    return Attempt.objects.filter(
        problem__prompt_hash=problem.prompt_hash,
        problem__key_hash=problem.key_hash,
        reply=attempt.reply_id,
    )


@transaction.atomic
def mark_by_hand(*, actor: User, attempt: Attempt, correct: bool, reason: str) -> Verdict:
    """A person's verdict, which no rule or judge replaces."""
    if (reply := attempt.reply) is None or reply.failure:
        raise InputError("This attempt has no finished reply, so there is nothing to mark.")
    sharing = attempts_sharing(attempt).select_for_update(no_key=True, of=["self"]).order_by("pk")
    ids = list(sharing.values_list("pk", flat=True))
    attempt.refresh_from_db()  # The judge may have ruled while we waited.
    if attempt.stage == Stage.CHECK:
        raise InputError("This reply has not been read yet. Let the run get to it first.")
    reason = storable(reason.strip())
    if attempt.verdict_id and not reason:
        raise InputError("This attempt has a verdict. Give your reason for overruling it.")
    if len(reason) > LONGEST_REASON:
        raise InputError(f"A reason can have at most {LONGEST_REASON:,} characters.")
    verdict: Verdict = Verdict.objects.create(
        reply=reply,
        key_hash=attempt.problem.key_hash,
        source=Source.PERSON,
        correct=correct,
        answer=attempt.answer,
        explanation=reason,
        actor=actor,
    )
    # A worker that holds one of these finds it done, and drops its own result.
    Attempt.objects.filter(pk__in=ids).update(
        stage=Stage.DONE,
        worker=None,
        due_at=None,
        answer=attempt.answer,
        confidence=attempt.confidence,
        verdict=verdict,
        correct=correct,
        reason="",
        error="",
    )
    attempt.refresh_from_db()
    return verdict


@transaction.atomic
def mark_replies_of(source: Job, job: Job) -> None:
    """Start a job that marks another's replies. An attempt without one stays unscored."""
    _start(job)
    names = ("problem", "repeat", "reply", "reason", "error")
    for batch in batches(source.attempts.order_by("pk").values_list(*names), 5000):
        rows = [
            (*row[:3], "", "", int(Stage.CHECK)) if row[2] else (*row, int(Stage.DONE))
            for row in batch
        ]
        bulk.insert(Attempt, (*names, "stage"), rows, job=job.pk)


@transaction.atomic
def take_later_replies(source: Job, job: Job) -> None:
    """Give a job the replies that its source has had since, by a retry."""
    lacking = job.attempts.filter(stage=Stage.DONE, reply=None).select_for_update(no_key=True)
    owed = {row[:2]: row[2] for row in lacking.values_list("problem", "repeat", "pk")}
    given = source.attempts.exclude(reply=None).values_list("problem", "repeat", "reply")
    rows = [(row[2], int(Stage.CHECK), "", "", owed[row[:2]]) for row in given if row[:2] in owed]
    bulk.update(Attempt, ("reply", "stage", "reason", "error"), rows)


@transaction.atomic
def mark_given_replies(replies: Iterable[tuple[int, int, Reply]], job: Job) -> None:
    """Start a job that marks replies made elsewhere. Each comes after its problem and repeat."""
    _start(job)
    for batch in batches(replies):
        rows = [(problem, repeat, str(r.failure), r.error) for problem, repeat, r in batch]
        names = ("problem", "repeat", "reason", "error")
        ids = bulk.insert(Attempt, names, rows, job=job.pk, stage=Stage.DONE)
        _attach(job, [(pk, reply) for pk, (_, _, reply) in zip(ids, batch, strict=True)])


def _attach(job: Job, replies: Sequence[tuple[int, Reply]]) -> None:
    kept = [(pk, r) for pk, r in replies if not r.failure or r.failure in FINAL_REASONS]
    rows = [
        (pk, job.model_id, *(getattr(reply, name) for name in CALL_COLUMNS)) for pk, reply in kept
    ]
    calls = bulk.insert(Call, ("attempt", "model", *CALL_COLUMNS), rows, settings={})
    links = [(call, int(Stage.CHECK), pk) for call, (pk, _) in zip(calls, kept, strict=True)]
    bulk.update(Attempt, ("reply", "stage"), links)


@transaction.atomic
def resume_marking(job: Job, *, budget: float | None) -> None:
    """Carry on with the replies that the job has, and never ask its model for more."""
    job.budget = budget
    _require_leave_to_judge(job)
    reopen(job, asks_model=False)


def _start(job: Job) -> None:
    _require_leave_to_judge(job)
    job.save()
    wake_workers()


def _require_leave_to_judge(job: Job) -> None:
    """Only the judge is shown the questions, so the model needs no approval."""
    if (judge := job.judge) is None:
        return
    require_leave_to_call(job, judge)
    # The model's endpoint decides who works on a job, and so whose key goes to the judge.
    if judge.endpoint.is_for_commands != job.model.endpoint.is_for_commands:
        raise InputError(
            "A run and its judge must both be the site's, or both be the command line's."
        )
