"""One record for each attempt, streamed."""

import json
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from django.db.models import F

from grading.models import Run
from stumper.batching import batches
from stumper.inference.models.work import status_of
from stumper.inference.outcomes import Source
from stumper.tables import csv_lines

Record = dict[str, Any]
SOURCES = {source.value: source.name.lower() for source in Source}
TOKENS = ("input_tokens", "completion_tokens", "reasoning_tokens")
PYTHON = ("python_calls", "python_successes")
COLUMNS = (
    *("id", "repeat", "model", "prompt", "status", "correct", "confidence", "reason", "key"),
    *("answer", "verdict_source", "verdict_explanation", "category", "subject"),
    *(*TOKENS, "cost", *PYTHON, "response"),
)
NUMBER_TYPES = {
    **dict.fromkeys(["repeat", "correct", *TOKENS, *PYTHON], "int64"),
    **dict.fromkeys(["confidence", "cost"], "float64"),
}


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
        **{name: F(f"reply__{name}") for name in (*TOKENS, "cost")},
        **{name: F(f"reply__trace__{name}") for name in PYTHON},
    )
    same = {"model": str(run.job.model), "prompt": run.prompt}
    for row in rows.iterator(500):
        row.update(
            same,
            id=row["uid"],
            repeat=row["repeat"] + 1,
            status=status_of(row["stage"], row["correct"]),
            correct=None if row["correct"] is None else int(row["correct"]),
            verdict_source=SOURCES.get(row["verdict_source"]),
        )
        yield {name: row[name] for name in COLUMNS}


def as_csv(run: Run) -> Iterator[str]:
    return csv_lines(COLUMNS, (record.values() for record in records(run)))


def as_json_lines(run: Run) -> Iterator[str]:
    return (f"{json.dumps(record)}\n" for record in records(run))


def as_parquet(run: Run) -> Iterator[bytes]:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    schema = pyarrow.schema([(name, NUMBER_TYPES.get(name, "string")) for name in COLUMNS])
    with TemporaryFile() as file:
        with ParquetWriter(file, schema) as writer:
            for batch in batches(records(run), 2000):
                writer.write_table(pyarrow.Table.from_pylist(batch, schema))
        file.seek(0)
        yield from iter(partial(file.read, 1 << 16), b"")
