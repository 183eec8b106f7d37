"""The stored sketches. They are a cache: whatever they lack is sketched when it is wanted."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import Aggregate, QuerySet, TextField
from numpy.typing import NDArray

from curation.duplicates.sketches import BINS, Sketches, closest, sketch
from curation.models import Question, State
from curation.models.importing import SketchBlock
from stumper import bulk
from stumper.accounts.models import Benchmark
from stumper.inference.models import Problem

Ids = NDArray[np.int64]

FEW = 200  # So many revisions are quicker to sketch again than to store.


class Joined(Aggregate):
    """Ids as one string, which arrives far sooner than a row for each."""

    template = "STRING_AGG(%(expressions)s::text, ',')"
    output_field = TextField()

    def as_sqlite(self, *arguments: Any, **context: Any) -> Any:
        return self.as_sql(*arguments, template="GROUP_CONCAT(%(expressions)s)", **context)


def wording(text: str, choices: list[str] | tuple[str, ...]) -> str:
    return "\n".join([text, *choices])


def candidates(
    benchmark: Benchmark, questions: QuerySet[Question], text: str, count: int
) -> list[int]:
    """The current revisions of these questions that are likeliest to resemble the text."""
    parts = list(_sketches_of(benchmark, _current_ids(questions)))
    if not parts:
        return []
    ids, sketches = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return list(dict.fromkeys(ids[closest(sketch([text]), sketches, count)].tolist()))


def update_index(benchmark: Benchmark) -> None:
    """Sketch what is new, so that the next search need not."""
    for _ in _sketches_of(benchmark, _current_ids(benchmark.questions.all())):
        pass


def _current_ids(questions: QuerySet[Question]) -> Ids:
    # Naming the states has SQLite walk the index that is nearest to the table's own order.
    joined = questions.filter(state__in=State.values).aggregate(ids=Joined("current"))["ids"]
    return np.fromstring(joined or "", np.int64, sep=",")


def _sketches_of(benchmark: Benchmark, wanted: Ids) -> Iterator[tuple[Ids, Sketches]]:
    if len(wanted) > FEW:
        blocks = list(SketchBlock.objects.filter(benchmark=benchmark).values_list("ids", "rows"))
        ids = np.frombuffer(b"".join(ids for ids, _ in blocks), "<i8")
        rows = np.frombuffer(b"".join(rows for _, rows in blocks), "<u2").reshape(-1, BINS)
        is_wanted = np.isin(ids, wanted)
        yield (ids, rows) if is_wanted.all() else (ids[is_wanted], rows[is_wanted])
        wanted = wanted[~np.isin(wanted, ids)]
    for batch in bulk.batches(np.sort(wanted).tolist()):
        found = list(Problem.objects.filter(pk__in=batch).values_list("pk", "text", "choices"))
        ids = np.array([pk for pk, _, _ in found], "<i8")
        rows = sketch([wording(text, choices) for _, text, choices in found]).astype("<u2")
        if len(wanted) > FEW:
            SketchBlock.objects.create(benchmark=benchmark, ids=ids.tobytes(), rows=rows.tobytes())
        yield ids, rows
