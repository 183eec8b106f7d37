"""The stored sketches. They are a cache: whatever they lack is sketched when it is wanted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Aggregate, QuerySet, TextField
from numpy.typing import NDArray

from curation.duplicates.sketches import BINS, Sketches, closest, sketch
from curation.models import Question, State
from curation.models.importing import SketchBlock
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import Benchmark
from stumper.batching import batches
from stumper.inference.models import Problem

Ids = NDArray[np.int64]

BLOCK = 1000
FEW = 200  # So many revisions are quicker to sketch again than to store.


class Joined(Aggregate):
    """Ids as one string, which arrives far sooner than a row for each."""

    template = "STRING_AGG(%(expressions)s::text, ',')"
    output_field = TextField()

    def as_sqlite(self, *arguments: Any, **context: Any) -> Any:
        return self.as_sql(*arguments, template="GROUP_CONCAT(%(expressions)s)", **context)


def wording(text: str, choices: Sequence[str]) -> str:
    return "\n".join([text, *choices])


def candidates(
    benchmark: Benchmark, questions: QuerySet[Question], text: str, count: int
) -> list[int]:
    """The current revisions of these questions that are likeliest to resemble the text."""
    # Naming the states has SQLite walk the index that is nearest to the table's own order.
    joined = questions.filter(state__in=State.values).aggregate(ids=Joined("current"))["ids"]
    if not joined:
        return []
    ids, rows = _sketches_of(benchmark, np.fromstring(joined, np.int64, sep=","))
    return [int(pk) for pk in ids[closest(sketch([text]), rows, count)]]


@transaction.atomic
def remember(benchmark: Benchmark, revision_ids: Sequence[int] | Ids, rows: Sketches) -> None:
    lock_benchmark(benchmark)
    ids = np.asarray(revision_ids, "<i8")
    blocks = SketchBlock.objects.filter(benchmark=benchmark).values_list("ids", flat=True)
    new = np.flatnonzero(~np.isin(ids, np.frombuffer(b"".join(blocks), "<i8")))
    for start in range(0, len(new), BLOCK):
        part = new[start : start + BLOCK]
        SketchBlock.objects.create(
            benchmark=benchmark, ids=ids[part].tobytes(), rows=rows[part].astype("<u2").tobytes()
        )


def _sketches_of(benchmark: Benchmark, wanted: Ids) -> tuple[Ids, Sketches]:
    if len(wanted) <= FEW:
        return wanted, _sketch_again(wanted)
    blocks = list(SketchBlock.objects.filter(benchmark=benchmark).values_list("ids", "rows"))
    ids = np.frombuffer(b"".join(ids for ids, _ in blocks), "<i8")
    rows = np.frombuffer(b"".join(rows for _, rows in blocks), "<u2").reshape(-1, BINS)
    is_wanted, missing = np.isin(ids, wanted), wanted[~np.isin(wanted, ids)]
    fresh = _sketch_again(missing)
    if len(missing) > FEW:
        remember(benchmark, missing, fresh)
    kept = rows.compress(is_wanted, axis=0)
    return np.concatenate([ids[is_wanted], missing]), np.concatenate([kept, fresh])


def _sketch_again(ids: Ids) -> Sketches:
    parts = [sketch([])]
    for batch in batches(ids.tolist(), FEW):
        found = Problem.objects.filter(pk__in=batch).values_list("pk", "text", "choices")
        texts = {pk: wording(text, choices) for pk, text, choices in found}
        parts.append(sketch([texts[pk] for pk in batch]))
    return np.concatenate(parts)
