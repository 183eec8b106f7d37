"""The group commit: calls, verdicts, attempts and costs, in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import connection
from django.db.models import F, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from stumper import bulk
from stumper.inference.engine import allowance, leases
from stumper.inference.engine.tasks import Result
from stumper.inference.models import Attempt, Call, Endpoint, Job, ModelConfig, Verdict, Worker
from stumper.inference.outcomes import Source
from stumper.inference.wire.reply import Remedy, Reply

CALL_FIELDS = (
    *("attempt", "model", "settings", "text", "reasoning", "failure", "error"),
    *("input_tokens", "completion_tokens", "reasoning_tokens", "cost", "seconds"),
)
VERDICT_FIELDS = (
    *("reply", "key_hash", "correct", "source", "answer", "explanation", "judge", "case_hash"),
)
ATTEMPT_FIELDS = (
    *("stage", "worker", "due_at", "failures", "refusals", "reply", "answer", "confidence"),
    *("verdict", "correct", "reason", "error"),
)


def save(worker: Worker, results: Sequence[Result]) -> None:
    """Store every call, and move on the attempts that nobody else has moved on."""
    # Locks are always taken in this order: jobs, endpoints, attempts.
    job_ids = {result.task.job.pk for result in results}
    if connection.features.has_select_for_update:
        list(Job.objects.select_for_update(no_key=True).filter(pk__in=job_ids).order_by("pk"))
    reply_ids = _save_calls(results)
    allowance.settle_tokens(results)
    current = _still_current(worker, results)
    verdict_ids = _save_verdicts(current, reply_ids)
    bulk.update(Attempt, ATTEMPT_FIELDS, [_attempt_row(r, reply_ids, verdict_ids) for r in current])


def _save_calls(results: Sequence[Result]) -> dict[int, int]:
    """Return the ids of the calls that are replies, by attempt."""
    rows, owners = [], []
    by_job: dict[int, list[tuple[Reply, float | None]]] = defaultdict(list)
    for result in results:
        task, model, reply = result.task, result.task.model, result.call
        if not (model and reply):
            continue
        cost = _cost(model, reply)
        rows.append((
            task.attempt_id, model.pk, reply.settings, reply.text, reply.reasoning,
            str(reply.failure), reply.error, reply.input_tokens, reply.completion_tokens,
            reply.reasoning_tokens, cost, reply.seconds,
        ))  # fmt: skip
        owners.append(result)
        by_job[task.job.pk].append((reply, cost))
    ids = bulk.insert(Call, CALL_FIELDS, rows)
    for job_id, calls in by_job.items():
        _add_to_totals(job_id, calls)
    _note_what_providers_said(owners)
    return {r.task.attempt_id: pk for r, pk in zip(owners, ids, strict=True) if r.is_reply}


def _cost(model: ModelConfig, reply: Reply) -> float | None:
    if reply.input_tokens is None or reply.completion_tokens is None:
        return None if reply.may_be_billed else 0
    return model.cost(reply.input_tokens, reply.completion_tokens)


def _add_to_totals(job_id: int, calls: list[tuple[Reply, float | None]]) -> None:
    known = [cost for _, cost in calls if cost is not None]
    Job.objects.filter(pk=job_id).update(
        cost=F("cost") + sum(known),
        dearest_call=Greatest("dearest_call", Value(float(max(known, default=0)))),
        calls_of_unknown_cost=F("calls_of_unknown_cost") + (len(calls) - len(known)),
        failed_calls=F("failed_calls") + sum(bool(reply.failure) for reply, _ in calls),
    )


def _note_what_providers_said(results: Sequence[Result]) -> None:
    quirks: dict[int, set[str]] = defaultdict(set)
    alerts: dict[int, str] = {}
    for result in results:
        model, reply = result.task.model, result.call
        assert model and reply
        if reply.remedy is Remedy.ADAPT:
            quirks[model.pk].add(reply.quirk)
        elif result.gives_up:
            alerts[model.endpoint_id] = reply.error
        elif model.endpoint.alert and not reply.failure:
            alerts[model.endpoint_id] = model.endpoint.alert = ""
    for model in (
        ModelConfig.objects.select_for_update(no_key=True).filter(pk__in=quirks) if quirks else ()
    ):
        model.quirks = sorted({*model.quirks, *quirks[model.pk]})
        model.save(update_fields=["quirks"])
    for endpoint_id, alert in alerts.items():
        Endpoint.objects.filter(pk=endpoint_id).update(alert=alert)


def _still_current(worker: Worker, results: Sequence[Result]) -> list[Result]:
    """After a lease was lost, a reply still counts if it is the first. A failure does not."""
    attempts = bulk.select_for_update(
        Attempt, ("stage", "worker"), [result.task.attempt_id for result in results]
    )
    current = []
    for result in results:
        stage, holder = attempts[result.task.attempt_id]
        if stage == result.task.stage and (holder == worker.pk or result.is_reply or result.mark):
            current.append(result)
        elif holder == worker.pk:  # We leased its next stage while this call was still out.
            leases.release(worker, [result.task.attempt_id])
    return current


def _save_verdicts(results: Sequence[Result], reply_ids: dict[int, int]) -> dict[int, int]:
    rows, attempt_ids = [], []
    for result in results:
        task, mark = result.task, result.mark
        if mark and mark.id is None:
            judge = task.job.judge_id if mark.source == Source.JUDGE else None
            rows.append((
                task.reply_id or reply_ids[task.attempt_id], task.key_hash, mark.correct,
                int(mark.source), mark.answer, mark.explanation, judge, task.case_hash,
            ))  # fmt: skip
            attempt_ids.append(task.attempt_id)
    return dict(zip(attempt_ids, bulk.insert(Verdict, VERDICT_FIELDS, rows), strict=True))


def _attempt_row(
    result: Result, reply_ids: dict[int, int], verdict_ids: dict[int, int]
) -> bulk.Row:
    task, mark, pk = result.task, result.mark, result.task.attempt_id
    due_at = None
    if result.delay:
        later = timezone.now() + timedelta(seconds=result.delay)
        due_at = connection.ops.adapt_datetimefield_value(later)
    tries = (task.failures, task.refusals) if result.stage == task.stage else (0, 0)
    verdict = (mark.id or verdict_ids[pk], mark.correct) if mark else (None, None)
    return (
        int(result.stage), None, due_at, *tries, task.reply_id or reply_ids.get(pk), task.answer,
        task.confidence, *verdict, str(result.reason), result.error, pk,
    )  # fmt: skip
