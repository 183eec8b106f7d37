"""For each way of seeing, which of a release's questions were seen and since when.

Records keep arriving, so they are summed up in spans of ids, and only the last is read afresh.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import pairwise

from django.db.models import Max, QuerySet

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
        # A database that is told of the questions starts from them, and visits all their rows.
        seen = source.read(None if start else ids, pk__gt=start, **end)
        return tally(blinded((row for row in seen if row[0] in wanted), own))

    for source in records():
        every: QuerySet = source.rows.model.objects.all()
        last = every.aggregate(last=Max("pk", default=0))["last"] if source.only_grow else 0
        ends = [0, *(last - last % step for step in STEPS)]
        # A row can be committed after one with a higher id. The count then changes.
        count = every.filter(pk__lte=ends[-1]).count()
        middle = every.filter(pk__gt=ends[1], pk__lte=ends[2]).count()
        for (start, end), rows in zip(pairwise(ends), (count - middle, middle), strict=True):
            if rows:
                key = (
                    "seen",
                    scope,
                    source.how,
                    start,
                    end,
                    rows,
                    source.how in BLIND_WAYS and sorted(own),
                )
                yield kept(key, partial(span, source, start, pk__lte=end))
        yield span(source, ends[-1])
    for events, read in transfers(release.benchmark):
        if events:
            yield kept(("transfers", scope, events), lambda: tally(read(ids)))  # noqa: B023
