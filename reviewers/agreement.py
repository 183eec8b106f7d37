"""Krippendorff's alpha for scores on an ordered scale."""

from collections import Counter
from collections.abc import Iterable, Sequence


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """From each question's scores: 1 is full agreement and 0 is chance.

    Questions with one score are left out. It is None if the remaining scores are all the same.
    """
    paired = [unit for unit in units if len(unit) > 1]
    counts = Counter(score for unit in paired for score in unit)
    if len(counts) < 2:
        return None
    # The ordinal distance between two scores is the distance between their middle ranks.
    rank = {s: sum(n for t, n in counts.items() if t < s) + counts[s] / 2 for s in counts}

    def disagreement(scores: Sequence[int]) -> float:
        mean = sum(rank[score] for score in scores) / len(scores)
        return sum((rank[score] - mean) ** 2 for score in scores) * len(scores) / (len(scores) - 1)

    return 1 - sum(map(disagreement, paired)) / disagreement(list(counts.elements()))
