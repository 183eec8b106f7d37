"""The part of the group commit that adds to conversations."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stumper import bulk
from stumper.inference.engine.tasks import Paid, Result
from stumper.inference.models import PythonCall, Trace, Turn

USAGE = ("input_tokens", "completion_tokens", "reasoning_tokens")
TURN_FIELDS = (
    *("trace", "number", "settings", "text", "reasoning", "requests", "echo"),
    *(*USAGE, "cost", "seconds"),
)
OUTPUT_FIELDS = ("turn", "number", "code", "output", "status", "seconds")


def whole_reply(paid: Paid) -> Paid:
    """A conversation's last turn, with the usage of them all. One unknown part makes it unknown."""
    result, reply, cost = paid
    talk = result.task.conversation
    assert talk
    parts: list[Any] = [*talk.turns, reply] if reply.may_be_billed else [*talk.turns]
    usage: Any = {name: _total([getattr(part, name) for part in parts]) for name in USAGE}
    # Providers that count reasoning may leave the count out of a turn that had none.
    usage["reasoning_tokens"] = _total(
        [part.reasoning_tokens for part in parts if part.reasoning_tokens is not None]
    )
    whole = replace(reply, seconds=talk.seconds + reply.seconds, **usage)
    return Paid(result, whole, _total([*(turn.cost for turn in talk.turns), cost]))


def _total(values: Sequence[Any]) -> Any:
    return sum(values) if values and None not in values else None


def save(results: Sequence[Result], turns: Sequence[Paid], reply_ids: dict[int, int]) -> None:
    """`results` are current and have a conversation; `turns` are those that add a turn to it."""
    talks = {r.task.attempt_id: r.task.conversation for r in results if r.task.conversation}
    traces = {pk: talk.turns[0].trace_id for pk, talk in talks.items() if talk.turns}
    adding = (r.task.attempt_id for r in results if r.is_turn or r.abandons)
    new = [pk for pk in adding if pk not in traces]
    traces |= zip(new, bulk.insert(Trace, ["attempt"], [(pk,) for pk in new]), strict=True)

    rows = [
        (
            traces[pk := result.task.attempt_id], len(talks[pk].turns) + 1, reply.settings,
            reply.text, reply.reasoning, json.dumps(reply.requests), reply.echo,
            *(getattr(reply, name) for name in USAGE), cost, reply.seconds,
        )
        for result, reply, cost in turns
        if reply.may_be_billed  # A request that a filter turned away was no turn.
    ]  # fmt: skip
    bulk.insert(Turn, TURN_FIELDS, rows)

    outputs, ended = list[bulk.Row](), list[bulk.Row]()
    for result in results:
        pk = result.task.attempt_id
        for number, (code, output, status, seconds) in enumerate(result.outputs, 1):
            outputs.append((talks[pk].turns[-1].pk, number, code, output, str(status), seconds))
        if result.is_reply or result.abandons:
            statuses = [c.status for c in talks[pk].python_calls]
            statuses += [output.status for output in result.outputs]
            ran = len(statuses) - statuses.count(PythonCall.Status.NOT_RUN)
            ending = (None, result.error) if result.abandons else (reply_ids[pk], "")
            ended.append((*ending, ran, statuses.count(PythonCall.Status.OK), traces[pk]))
    bulk.insert(PythonCall, OUTPUT_FIELDS, outputs)
    bulk.update(Trace, ("reply", "abandoned", "python_calls", "python_successes"), ended)
