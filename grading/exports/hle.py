"""HLE's two result files."""

import json
from collections.abc import Iterable, Iterator

from grading.exports.records import Record, records
from grading.models import Run
from stumper.inference.outcomes import FINAL_REASONS


def as_predictions(run: Run) -> Iterator[str]:
    """A call that failed has no entry, which is how HLE's own script leaves one."""
    answered = (record for record in records(run) if record["response"] is not None)
    return _entries(run, ((record, _prediction(record)) for record in answered))


def as_judged(run: Run) -> Iterator[str]:
    """An unscored attempt has no `judge_response`, which is how HLE's own script leaves one."""
    return _entries(run, ((r, _prediction(r) | _judgement(r)) for r in records(run)))


def _entries(run: Run, entries: Iterable[tuple[Record, Record]]) -> Iterator[str]:
    yield "{"
    separator = "\n"
    for record, entry in entries:
        key = record["id"]
        if run.repeats > 1:
            key, entry["question_id"] = f"{key}#{record['repeat']}", key
        yield f"{separator}{json.dumps(key)}: {json.dumps(entry)}"
        separator = ",\n"
    yield "\n}\n"


def _prediction(record: Record) -> Record:
    prompt, completion = record["input_tokens"], record["completion_tokens"]
    usage = None
    if prompt is not None or completion is not None:
        usage = {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": None if None in (prompt, completion) else prompt + completion,
            "completion_tokens_details": {"reasoning_tokens": record["reasoning_tokens"]},
        }
    entry = {"model": record["model"], "response": record["response"], "usage": usage}
    return entry | {"unscored": record["reason"]} if record["reason"] in FINAL_REASONS else entry


def _judgement(record: Record) -> Record:
    if record["correct"] is None:
        return {"unscored": "pending" if record["status"] == "pending" else record["reason"]}
    return {
        "judge_response": {
            "correct_answer": record["key"],
            "model_answer": record["answer"] or "None",
            "reasoning": record["verdict_explanation"] or f"Marked by {record['verdict_source']}.",
            "correct": "yes" if record["correct"] else "no",
            "confidence": record["confidence"],
        }
    }
