"""An attempt's conversations with the Python tool, as data."""

import json
from collections.abc import Iterator
from typing import Any

from grading.models import Run
from stumper.batching import batches
from stumper.inference.models import Trace, Turn

TURN_FIELDS = (
    *("number", "text", "reasoning", "seconds"),
    *("input_tokens", "completion_tokens", "reasoning_tokens", "cost"),
)
CALL_FIELDS = ("code", "output", "status", "seconds")


def describe_trace(trace: Trace) -> dict[str, Any]:
    return {"abandoned": trace.abandoned or None, "turns": [*map(_turn, trace.turns.all())]}


def _turn(turn: Turn) -> dict[str, Any]:
    calls = [{name: getattr(c, name) for name in CALL_FIELDS} for c in turn.python_calls.all()]
    fields = {name: getattr(turn, name) for name in TURN_FIELDS}
    return {**fields, "at": turn.at.isoformat(), "python_calls": calls}


def as_json_lines(run: Run) -> Iterator[str]:
    """For each attempt with a reply, the conversation that led to it."""
    attempts = run.job.attempts.filter(reply__trace__isnull=False).order_by("pk")
    rows = attempts.values_list("problem__revision__question__uid", "repeat", "reply__trace")
    for batch in batches(rows.iterator(), 100):
        traces = Trace.objects.prefetch_related("turns__python_calls").in_bulk(
            [trace for _, _, trace in batch]
        )
        for uid, repeat, trace in batch:
            record = {"id": uid, "repeat": repeat + 1, **describe_trace(traces[trace])}
            yield f"{json.dumps(record)}\n"
