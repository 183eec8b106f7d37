"""A seeded, stratified choice of whole groups. Pure functions."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

Stratum = tuple[str, ...]


def choose(groups: Mapping[str, Sequence[Stratum]], share: float, seed: int) -> set[str]:
    """The names of groups that hold about this share of each stratum, and of the whole.

    A group lists the stratum of each member. The order in which groups are given plays no part.
    """

    def lot(*words: str) -> bytes:
        return hashlib.sha256("\0".join([str(seed), *words]).encode()).digest()

    # The largest go first, so that single questions can make up for what they upset.
    order = sorted(
        groups, key=lambda name: (-len(groups[name]), lot(*min(groups[name])), lot(name))
    )
    owed: dict[Stratum | None, float] = defaultdict(float)  # None stands for the whole.
    chosen = set()
    for name in order:
        counts = [*Counter(groups[name]).items(), (None, len(groups[name]))]
        for stratum, count in counts:
            owed[stratum] += share * count
        # Take the group if that lessens the sum of the squares of what is owed.
        if sum(count * (2 * owed[stratum] - count) for stratum, count in counts) > 0:
            chosen.add(name)
            for stratum, count in counts:
                owed[stratum] -= count
    return chosen
