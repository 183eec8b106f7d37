import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.metrics.outcomes import Floats, Integers, Mask, Outcomes

HLE_BIN_SIZE = 100
MOST_RISK_POINTS = 100


@dataclass(frozen=True)
class ReliabilityBin:
    confidence: float
    accuracy: float
    size: int


@dataclass(frozen=True)
class RiskPoint:
    """What happens if the model answers only at this confidence or above."""

    confidence: float
    coverage: float
    risk: float


@dataclass(frozen=True, eq=False)
class Tally:
    """Attempts counted by confidence. Row order is gone, so no figure here can depend on it."""

    confidence: Floats  # Distinct and ascending, from 0 to 100.
    attempts: Integers
    right: Integers

    @classmethod
    def of(cls, confidence: Floats, right: Mask) -> Self:
        levels, level, attempts = np.unique(confidence, return_inverse=True, return_counts=True)
        return cls(levels, attempts, np.bincount(level[right], minlength=len(levels)))

    @property
    def size(self) -> int:
        return int(self.attempts.sum())


def reliability_bins(tally: Tally) -> list[ReliabilityBin]:
    confidence, accuracy, sizes = _bin_means(tally)
    # Differences of running totals can overshoot by a rounding error.
    columns = confidence.clip(0, 100).tolist(), accuracy.clip(0, 100).tolist(), sizes.tolist()
    return [ReliabilityBin(*values) for values in zip(*columns, strict=True)]


def rms_error(tally: Tally) -> float:
    confidence, accuracy, sizes = _bin_means(tally)
    return min(100.0, math.sqrt((sizes * (confidence - accuracy) ** 2).sum() / sizes.sum()))


def rms_error_by_chance(tally: Tally) -> float:
    """The root of the expected squared `rms_error`, were every confidence the true probability."""
    edges, ends = _bin_edges(tally.size), tally.attempts.cumsum()
    # Cut the sorted attempts into pieces that each lie in one bin and have one confidence.
    cuts = np.union1d(edges, ends)
    level = np.searchsorted(ends, cuts[1:])
    bin_size = np.diff(edges)[np.searchsorted(edges[1:], cuts[1:])]
    variance = tally.confidence * (100 - tally.confidence) / tally.attempts
    return math.sqrt((np.diff(cuts) ** 2 * variance[level] / bin_size).sum() / tally.size)


def rms_error_hle(outcomes: Outcomes) -> float | None:
    """HLE's own arithmetic, kept with its faults so that published tables can be compared."""
    confidence = np.where(outcomes.has_confidence, outcomes.confidence, 100)[outcomes.scored]
    counted_bins = len(confidence) // HLE_BIN_SIZE - 1
    if counted_bins < 1:
        return None
    gaps = confidence - 100 * outcomes.right[outcomes.scored]
    order = np.argsort(confidence, kind="stable")[: counted_bins * HLE_BIN_SIZE]
    bin_gaps = gaps[order].reshape(counted_bins, HLE_BIN_SIZE).mean(axis=1)
    return math.sqrt((bin_gaps**2).sum() * HLE_BIN_SIZE / len(confidence))


def ece(tally: Tally) -> float:
    """Expected calibration error over ten bins: 0 to 10, over 10 to 20, and so on."""
    tenth = np.searchsorted(np.arange(10, 100, 10), tally.confidence)
    gaps = np.bincount(tenth, weights=tally.confidence * tally.attempts - 100 * tally.right)
    return float(np.abs(gaps).sum() / tally.size)


def brier(tally: Tally) -> float:
    chance, wrong = tally.confidence / 100, tally.attempts - tally.right
    return float((tally.right * (1 - chance) ** 2 + wrong * chance**2).sum() / tally.size)


def auroc(tally: Tally) -> float | None:
    wrong = tally.attempts - tally.right
    pairs = int(tally.right.sum()) * int(wrong.sum())
    if not pairs:
        return None
    return float((tally.right * (wrong.cumsum() - wrong / 2)).sum() / pairs)


def risk_coverage(tally: Tally) -> list[RiskPoint]:
    """From the most confident down. A point never falls inside a tie, as no threshold could."""
    answered = tally.attempts[::-1].cumsum()
    wrong = answered - tally.right[::-1].cumsum()
    kept = np.arange(len(answered))
    if len(kept) > MOST_RISK_POINTS:
        targets = np.linspace(0, tally.size, MOST_RISK_POINTS + 1)[1:]
        kept = np.unique(np.searchsorted(answered, targets))
    columns = tally.confidence[::-1], 100 * answered / tally.size, 100 * wrong / answered
    return [RiskPoint(*values) for values in np.array([c[kept] for c in columns]).T.tolist()]


def _bin_edges(size: int) -> Integers:
    """Where `numpy.array_split` would cut the sorted attempts."""
    bins = max(1, size // 100, min(5, size // 20))
    bin_size, longer_bins = divmod(size, bins)
    steps = np.arange(bins + 1)
    return steps * bin_size + np.minimum(steps, longer_bins)


def _bin_means(tally: Tally) -> tuple[Floats, Floats, Integers]:
    """Each bin's confidence, accuracy and size."""
    ends = tally.attempts.cumsum()
    edges = _bin_edges(int(ends[-1]))
    sizes = edges[1:] - edges[:-1]
    # An edge inside a tie leaves a share of that tie's confidence and right answers behind it.
    level = ends.searchsorted(edges[1:])
    beyond = (ends[level] - edges[1:]) / tally.attempts[level]

    def means(amounts: Floats | Integers) -> Floats:
        totals = amounts.cumsum()[level] - beyond * amounts[level]
        totals[1:] -= totals[:-1].copy()
        return np.asarray(totals / sizes)

    return means(tally.confidence * tally.attempts), 100 * means(tally.right), sizes
