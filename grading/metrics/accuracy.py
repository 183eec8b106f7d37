import math
from dataclasses import dataclass

import numpy as np

from grading.metrics.outcomes import Integers
from stumper.intervals import Interval, wilson


@dataclass(frozen=True)
class Accuracy:
    percent: float | None = None
    wilson: Interval | None = None
    wald: float | None = None


def accuracy(right: Integers, attempts: Integers) -> Accuracy:
    """The share of right attempts with its 95% intervals, from counts per question."""
    total_right, total = int(right.sum()), int(attempts.sum())
    if not total:
        return Accuracy()
    share = total_right / total
    size = _effective_size(right, attempts, share)
    return Accuracy(
        percent=100 * total_right / total,
        wilson=wilson(share, size),
        wald=100 * 1.96 * math.sqrt(share * (1 - share) / size),  # HLE rounds z to 1.96.
    )


def _effective_size(right: Integers, attempts: Integers, share: float) -> float:
    """How many independent attempts would be as informative as these, repeats included."""
    questions, total = int(np.count_nonzero(attempts)), int(attempts.sum())
    if questions == total or share in (0, 1):
        return questions
    # Sums of integers are exact, so row order cannot reach even the last digit.
    squares = right @ right - 2 * share * (right @ attempts) + share**2 * (attempts @ attempts)
    spread = float(squares) / (total / questions) ** 2 / (share * (1 - share))
    # One imagined question whose repeats all agree: a few questions cannot pass for many.
    return min(total, questions * (questions + 1) / (spread + 1))
