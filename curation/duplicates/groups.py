"""Every set of near-duplicates among many questions at once. Pure functions."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from curation.duplicates.similarity import NEAR, Terms, boilerplate_of, similarity, terms_of
from curation.duplicates.sketches import BINS, Sketches, sketch

NEIGHBOURS = 4  # A sketch meets so many of those that agree with it in a bin.
LEAST_OVERLAP = 0.12  # Of the lighter sketch's weight, for the words to be compared.
SAMPLE = 200  # Boilerplate is learnt from so many texts. A rarer template only makes a small group.


class Wording(NamedTuple):
    stem: str
    whole: str  # With the choices, if there are any.


class Groups:
    """Things joined directly or through others."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def root(self, thing: Hashable) -> Hashable:
        parents = self._parents
        while (parent := parents.get(thing, thing)) != thing:
            parents[thing] = parents.get(parent, parent)
            thing = parents[thing]
        return thing

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parents[self.root(first)] = self.root(second)


def near_pairs(wordings: Sequence[Wording]) -> Iterator[tuple[int, int]]:
    """Enough pairs of positions to join every set of near-duplicates."""
    # A question may return without its choices, so a stem is sketched on its own too.
    stems = [at for at, each in enumerate(wordings) if each.stem != each.whole]
    owners = [*range(len(wordings)), *stems]
    rows = sketch([each.whole for each in wordings] + [wordings[at].stem for at in stems])
    listed = cache(lambda text: "\n".join(terms_of(text)))  # A tenth of the memory of a set.
    terms = lru_cache(100)(lambda text: frozenset(listed(text).splitlines()))
    sample = sorted(each.whole for each in wordings)[:: len(wordings) // SAMPLE + 1]
    boilerplate = boilerplate_of(map(terms, sample))

    def compared(one: Wording, other: Wording) -> tuple[Terms, Terms]:
        if one.stem != one.whole and other.stem != other.whole:
            return terms(one.whole), terms(other.whole)
        return terms(one.stem), terms(other.stem)

    groups = Groups()
    for one, other in _likely_pairs(rows, len(wordings)):
        first, second = owners[one], owners[other]
        if groups.root(first) == groups.root(second):
            continue
        if similarity(*compared(wordings[first], wordings[second]), boilerplate) >= NEAR:
            groups.join(first, second)
            yield first, second


def _likely_pairs(rows: Sketches, wholes: int) -> Iterator[tuple[int, int]]:
    """Rows that share much of their weight. As in a search, a rare agreement weighs more."""
    count = len(rows)
    weights = np.empty(rows.shape, np.float32)
    for at, column in enumerate(rows.T):
        weights[:, at] = np.log1p(count / np.bincount(column)[column]) ** 2
    weights[rows == 0] = 0.001  # Enough to bring together texts that have no letters.
    totals = weights.sum(axis=1)

    found, order = np.empty(0, np.int64), np.lexsort(rows.T)
    for at in range(BINS):
        # Stable, so among rows that agree here, those that agree in the last bins stay together.
        order = order[np.argsort(rows[order, at], kind="stable")]
        lined, weighed, total = rows.take(order, 0), weights.take(order, 0), totals[order]
        here = []
        for step in range(1, NEIGHBOURS + 1):
            agreeing = lined[step:] == lined[:-step]
            meeting = np.flatnonzero(agreeing[:, at])
            shared = np.einsum("ij,ij->i", agreeing.take(meeting, 0), weighed.take(meeting, 0))
            likely = meeting[
                shared >= LEAST_OVERLAP * np.minimum(total[meeting], total[meeting + step])
            ]
            a, b = np.sort([order[likely], order[likely + step]], axis=0)
            here.append((a * count + b)[a < wholes])
        pairs = np.sort(np.concatenate([found, *here]))
        found = pairs[np.diff(pairs, prepend=-1) > 0]
    return (divmod(int(pair), count) for pair in found)
