"""The group commit: calls, verdicts, attempts and costs, in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import connection
from django.db.models import F, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from stumper import bulk
from stumper.inference.engine import allowance, conversations, leases, tracing
from stumper.inference.engine.tasks import Paid, Result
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
    paid = [
        Paid(r, r.call, _cost(r.task.model, r.call)) for r in results if r.call and r.task.model
    ]
    _add_to_totals(paid)
    _note_what_providers_said([each.result for each in paid])
    allowance.settle_tokens(results)
    current = _still_current(worker, results)
    if talking := [result for result in current if result.task.conversation]:
        reply_ids = _save_conversations(talking, paid)
    else:
        reply_ids = _save_calls(paid)
    verdict_ids = _save_verdicts(current, reply_ids)
    bulk.update(Attempt, ATTEMPT_FIELDS, [_attempt_row(r, reply_ids, verdict_ids) for r in current])


def _save_conversations(talking: Sequence[Result], paid: Sequence[Paid]) -> dict[int, int]:
    """A turn that came too late for its conversation is kept as a call, like any second reply."""
    in_turn = {result.task.attempt_id for result in talking if result.is_turn}
    turns = [each for each in paid if each.result.task.attempt_id in in_turn]
    calls = [each for each in paid if each.result.task.attempt_id not in in_turn]
    reply_ids = _save_calls(calls + [tracing.whole_reply(t) for t in turns if t.result.is_reply])
    tracing.save(talking, turns, reply_ids)
    return reply_ids


def _save_calls(paid: Sequence[Paid]) -> dict[int, int]:
    """Return the ids of the calls that are replies, by attempt."""
    rows = [
        (
            result.task.attempt_id, model.pk, reply.settings, reply.text, reply.reasoning,
            str(reply.failure), reply.error, reply.input_tokens, reply.completion_tokens,
            reply.reasoning_tokens, cost, reply.seconds,
        )
        for result, reply, cost in paid
        if (model := result.task.model)
    ]  # fmt: skip
    stored = zip(paid, bulk.insert(Call, CALL_FIELDS, rows), strict=True)
    return {result.task.attempt_id: pk for (result, _, _), pk in stored if result.is_reply}


def _cost(model: ModelConfig, reply: Reply) -> float | None:
    if reply.input_tokens is None or reply.completion_tokens is None:
        return None if reply.may_be_billed else 0
    return model.cost(reply.input_tokens, reply.completion_tokens)


def _add_to_totals(paid: Sequence[Paid]) -> None:
    by_job: dict[int, list[Paid]] = defaultdict(list)
    for each in paid:
        by_job[each.result.task.job.pk].append(each)
    for job_id, calls in by_job.items():
        known = [call.cost for call in calls if call.cost is not None]
        Job.objects.filter(pk=job_id).update(
            cost=F("cost") + sum(known),
            dearest_call=Greatest("dearest_call", Value(float(max(known, default=0)))),
            calls_of_unknown_cost=F("calls_of_unknown_cost") + (len(calls) - len(known)),
            failed_calls=F("failed_calls") + sum(bool(call.reply.failure) for call in calls),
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
    talking = [result.task.attempt_id for result in results if result.task.conversation]
    positions = conversations.positions(talking) if talking else {}
    current = []
    for result in results:
        task = result.task
        stage, holder = attempts[task.attempt_id]
        is_owed = stage == task.stage
        if task.conversation:  # It comes to the same stage once for each turn.
            position = positions.get(task.attempt_id, conversations.START)
            is_owed &= position == task.conversation.position
        if is_owed and (holder == worker.pk or result.is_reply or result.is_turn or result.mark):
            current.append(result)
        elif holder == worker.pk:  # We leased its next stage while this call was still out.
            leases.release(worker, [task.attempt_id])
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
