"""A run's graded results as files. Each is streamed."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import F

from grading.models import Run
from stumper.inference.models.work import status_of
from stumper.inference.outcomes import Source
from stumper.tables import csv_lines

Record = dict[str, Any]
SOURCES = {source.value: source.name.lower() for source in Source}
COLUMNS = (
    *("id", "repeat", "model", "status", "correct", "confidence", "reason", "key", "answer"),
    *("verdict_source", "verdict_explanation", "category", "subject"),
    *("input_tokens", "completion_tokens", "reasoning_tokens", "cost", "response"),
)


def records(run: Run) -> Iterator[Record]:
    rows = run.job.attempts.order_by("pk").values(
        *("repeat", "stage", "correct", "confidence", "reason", "answer"),
        uid=F("problem__revision__question__uid"),
        key=F("problem__answer"),
        category=F("problem__revision__category"),
        subject=F("problem__revision__subject"),
        verdict_source=F("verdict__source"),
        verdict_explanation=F("verdict__explanation"),
        response=F("reply__text"),
        **{
            name: F(f"reply__{name}")
            for name in ("input_tokens", "completion_tokens", "reasoning_tokens", "cost")
        },
    )
    model = str(run.job.model)
    for row in rows.iterator(500):
        yield {
            **row,
            "id": row["uid"],
            "repeat": row["repeat"] + 1,
            "model": model,
            "status": status_of(row["stage"], row["correct"]),
            "correct": None if row["correct"] is None else int(row["correct"]),
            "verdict_source": SOURCES.get(row["verdict_source"]),
        }


def as_csv(run: Run) -> Iterator[str]:
    return csv_lines(COLUMNS, ([record[name] for name in COLUMNS] for record in records(run)))


def as_judged_json(run: Run) -> Iterator[str]:
    """An unscored attempt has no `judge_response`, which is how HLE's own scripts leave one."""
    separator = "{\n"
    for record in records(run):
        key, entry = record["id"], _prediction(record)
        if run.repeats > 1:
            key, entry["question_id"] = f"{key}#{record['repeat']}", key
        if record["correct"] is None:
            entry["unscored"] = record["reason"] or "pending"
        else:
            entry["judge_response"] = _judge_response(record)
        yield f"{separator}{json.dumps(key)}: {json.dumps(entry)}"
        separator = ",\n"
    yield "\n}\n"


def _prediction(record: Record) -> Record:
    prompt, completion = record["input_tokens"], record["completion_tokens"]
    usage = None
    if prompt is not None and completion is not None:
        usage = {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": prompt + completion,
            "completion_tokens_details": {"reasoning_tokens": record["reasoning_tokens"]},
        }
    return {"model": record["model"], "response": record["response"], "usage": usage}


def _judge_response(record: Record) -> Record:
    return {
        "correct_answer": record["key"],
        "model_answer": record["answer"] or "None",
        "reasoning": record["verdict_explanation"] or "Settled by rule.",
        "correct": "yes" if record["correct"] else "no",
        "confidence": record["confidence"],
    }


class Format(NamedTuple):
    label: str
    ending: str
    media_type: str
    write: Callable[[Run], Iterator[str]]


FORMATS = {
    "csv": Format("CSV", ".csv", "text/csv", as_csv),
    "judged": Format("HLE judged JSON", "-judged.json", "application/json", as_judged_json),
}
