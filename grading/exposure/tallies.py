"""For each way of seeing, which of a release's questions were seen and since when.

Records keep arriving, so they are summed up in spans of ids, and only the last is read afresh.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import partial

from django.db import connection
from django.db.models import Model

from curation.models import Release
from grading.exposure.sources import BLIND_WAYS, Records, Seen, Way, blinded, records, transfers
from stumper.keeping import kept

Tally = dict[Way, tuple[list[int], datetime]]
STEPS = (20_000, 200)  # The spans end at the last multiple of each.


def tally(seen: Iterable[Seen]) -> Tally:
    found: Tally = {}
    for question, way, at in seen:
        questions, first = found.get(way) or found.setdefault(way, ([], at))
        questions.append(question)
        if at < first:
            found[way] = questions, at
    return found


def tallies_of(release: Release, own: Collection[int]) -> Iterator[Tally]:
    """`own` has the questions that the reader wrote."""
    ids, scope = release.items.values("revision__question"), (release.pk, release.sealed_at)
    wanted = kept(("question ids", scope), lambda: {row["revision__question"] for row in ids})

    def span(source: Records, start: int, **end: int) -> Tally:
        seen = (
            source.read(ids, **end) if end and not start else source.read_rows(pk__gt=start, **end)
        )
        return tally(blinded((row for row in seen if row[0] in wanted), own))

    for source in records():
        end = 0
        for start, end, rows in _spans(source.rows.model):
            readers = sorted(own) if source.how in BLIND_WAYS else None
            key = ("seen", scope, source.how, start, end, rows, readers)
            yield kept(key, partial(span, source, start, pk__lte=end))
        yield span(source, end)
    for events, read in transfers(release.benchmark):
        if events:
            yield kept(("transfers", scope, events), lambda: tally(read(ids)))  # noqa: B023


def _spans(model: type[Model]) -> list[tuple[int, int, int]]:
    """Each with its number of rows, which changes if one is committed after a higher id."""
    table, pk = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COALESCE(MAX({pk}), 0) FROM {table}")
        [last] = cursor.fetchone()
        far, near = (last - last % step for step in STEPS)
        # In one statement, so that they agree. Counting a whole table needs only an index.
        counts = (f"(SELECT COUNT(*) FROM {table} WHERE {pk} > {end})" for end in (far, near))
        cursor.execute(f"SELECT (SELECT COUNT(*) FROM {table}), {', '.join(counts)}")
        rows, after_far, after_near = cursor.fetchone()
    spans = [(0, far, rows - after_far), (far, near, after_far - after_near)]
    return [span for span in spans if span[1] > span[0]]
