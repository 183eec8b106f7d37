"""A release's mix of categories, answer types and images."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from curation.models import Release
from curation.releases.entries import KINDS_OF_SLICE, Entry

MIN_SLICE = 10  # The fewest private questions of which a researcher is told anything.
POOLED = "All others"

Mix = dict[str, dict[str, int]]  # For each kind of slice, the size of each slice.
Strata = Iterable[Sequence[Any]]  # A slice of each kind, and the number of questions in all three.


class Row(NamedTuple):
    name: str
    counts: list[int]


def strata_of(entries: Iterable[Entry]) -> list[list[Any]]:
    counts = Counter(each.stratum for each in entries)
    return [[*stratum, count] for stratum, count in sorted(counts.items())]


def mix_of(strata: Strata) -> Mix:
    counters: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS_OF_SLICE}
    for *names, count in strata:
        for counter, name in zip(counters.values(), names, strict=True):
            counter[name] += count
    return {kind: dict(counter.most_common()) for kind, counter in counters.items()}


def shown_mix(release: Release, *, may_read: bool) -> Mix:
    mix = mix_of(release.strata)
    return mix if may_read else {kind: _without_small(sizes) for kind, sizes in mix.items()}


def _without_small(sizes: Mapping[str, int]) -> dict[str, int]:
    """Small slices are pooled, with others if need be: the total would give a lone one away."""
    kept, pooled = dict(sizes), 0
    while kept and (min(kept.values()) < MIN_SLICE or 0 < pooled < MIN_SLICE):
        pooled += kept.popitem()[1]  # The smallest is last.
    if kept and pooled:
        kept[POOLED] = kept.get(POOLED, 0) + pooled
    return kept


def side_by_side(*mixes: Mix) -> dict[str, list[Row]]:
    """For a table, under its headings."""
    tables = {}
    for kind, heading in KINDS_OF_SLICE.items():
        names = dict.fromkeys(name for mix in mixes for name in mix[kind])
        tables[heading] = [Row(name, [mix[kind].get(name, 0) for mix in mixes]) for name in names]
    return tables
