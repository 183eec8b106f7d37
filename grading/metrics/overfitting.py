"""Signs that a model has learnt the open questions.

Open minus private says nothing alone, since the two sets may differ in difficulty.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from grading.metrics.outcomes import Floats
from grading.metrics.places import places_of

FEWEST_MODELS = 4
FEWEST_FOR_A_TREND = 4
STANDS_OUT = 3  # Standard deviations.
DEVIATION_PER_MAD = 1.4826
MEDIAN_VARIANCE = math.pi / 2  # As a multiple of the mean's.


@dataclass(frozen=True)
class Gap:
    gap: float  # Open minus private, in the scores' unit.
    usual: float | None  # What the other models' gaps lead one to expect. None with too few.
    open_rank: int
    private_rank: int
    stands_out: bool

    @property
    def places_lost(self) -> int:
        return self.private_rank - self.open_rank


def gaps(
    open_scores: Sequence[float], private_scores: Sequence[float], errors: Sequence[float] = ()
) -> list[Gap]:
    """One for each model. `errors` are the gaps' standard errors: chance alone earns no flag."""
    public, private = np.array(open_scores, dtype=float), np.array(private_scores, dtype=float)
    open_ranks = places_of(dict(enumerate(open_scores)))
    private_ranks = places_of(dict(enumerate(private_scores)))
    differences, found = public - private, []
    for model, gap in enumerate(differences.tolist()):
        usual, stands_out = None, False
        if len(differences) >= FEWEST_MODELS:
            others = np.delete(private, model), np.delete(differences, model)
            usual, deviation = _expected(*others, private[model], errors[model] if errors else 0)
            stands_out = gap - usual > STANDS_OUT * deviation + 1e-9
        found.append(Gap(gap, usual, open_ranks[model], private_ranks[model], stands_out))
    return found


def _expected(scores: Floats, gaps: Floats, score: float, error: float) -> tuple[float, float]:
    """The gap to expect at a private score, and how far chance may take a model from it.

    Gaps often grow or shrink with ability. That trend may excuse a gap, but never accuses:
    among few models, one that did overfit can tilt it.
    """
    slope = _slope(scores, gaps) if len(gaps) >= FEWEST_FOR_A_TREND else 0
    levelled = gaps - slope * (scores - score)
    trend = float(np.median(levelled))
    scatter = DEVIATION_PER_MAD * float(np.median(np.abs(levelled - trend)))
    # The scatter of a few points about their own line is far too small.
    scatter *= len(gaps) / (len(gaps) - 2)
    spread = float(((scores - scores.mean()) ** 2).sum())
    leverage = 1 / len(gaps) + ((score - scores.mean()) ** 2 / spread if slope else 0)
    deviation = max(scatter, error) * math.sqrt(1 + MEDIAN_VARIANCE * leverage)
    return max(trend, float(np.median(gaps))), deviation


def _slope(x: Floats, y: Floats) -> float:
    """Theil's: the median slope from each point of the lower half to its match in the upper."""
    order, half = np.lexsort((y, x)), len(x) // 2
    low, high = order[:half], order[-half:]
    run, rise = x[high] - x[low], y[high] - y[low]
    return float(np.median(rise[run > 0] / run[run > 0])) if run.any() else 0


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return " ".join(name.casefold().split())


def zero_shot_share(data_sets: Collection[str], declared: Iterable[str] | None) -> float | None:
    """The percentage of the data sets that are not training data. None if nothing is declared."""
    if declared is None or not data_sets:
        return None
    trained_on = set(map(name_key, declared))
    return 100 * sum(name_key(name) not in trained_on for name in data_sets) / len(data_sets)
