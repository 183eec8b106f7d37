"""Krippendorff's alpha for scores on an ordered scale."""

from collections import Counter
from collections.abc import Iterable, Sequence


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """From each question's scores: 1 is full agreement and 0 is chance.

    Questions with one score are left out. It is None if the remaining scores are all the same.
    """
    # Few sets of scores are possible, so each is worked out once.
    paired = {unit: n for unit, n in Counter(map(tuple, units)).items() if len(unit) > 1}
    counts = Counter[int]()
    for unit, n in paired.items():
        for score in unit:
            counts[score] += n
    if len(counts) < 2:
        return None
    # The ordinal distance between two scores is the distance between their middle ranks.
    rank = {s: sum(n for t, n in counts.items() if t < s) + counts[s] / 2 for s in counts}

    def disagreement(scores: Counter[int]) -> float:
        size = scores.total()
        mean = sum(n * rank[score] for score, n in scores.items()) / size
        return sum(n * (rank[s] - mean) ** 2 for s, n in scores.items()) * size / (size - 1)

    within = sum(n * disagreement(Counter(unit)) for unit, n in paired.items())
    return 1 - within / disagreement(counts)
