"""How far two rankings of the same models agree."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from stumper.intervals import Interval


@dataclass(frozen=True)
class Agreement:
    ranks: dict[str, tuple[float, float]]  # Of each model that is in both, among those.
    left_out: list[str]
    rho: float | None  # None with under three models, or if one ranking is a single tie.
    rho_ci: Interval | None  # None with under four, or at 1 or -1, where Fisher's has no width.
    level: float

    def __str__(self) -> str:
        if self.rho is None:
            return "Spearman’s rho needs three models, and rankings that are not one tie."
        said = f"Spearman’s rho is {self.rho:.3f} over {len(self.ranks):,} models"
        if not self.rho_ci:
            return f"{said}."
        low, high = self.rho_ci
        return f"{said} ({self.level:g}% interval {low:.3f} to {high:.3f})."


def agreement(a: Mapping[str, float], b: Mapping[str, float], level: float = 95) -> Agreement:
    """Spearman's rho of two scores for each model. The highest score comes first."""
    models = sorted(a.keys() & b.keys(), key=lambda model: (-a[model], model))
    first, second = (mean_ranks([scores[model] for model in models]) for scores in (a, b))
    rho = _correlation(first, second) if len(models) > 2 else None
    interval = None
    if rho is not None and abs(rho) < 1 and len(models) > 3:
        half_width = NormalDist().inv_cdf(0.5 + level / 200) / math.sqrt(len(models) - 3)
        interval = math.tanh(math.atanh(rho) - half_width), math.tanh(math.atanh(rho) + half_width)
    ranks = dict(zip(models, zip(first, second, strict=True), strict=True))
    return Agreement(ranks, sorted(a.keys() ^ b.keys()), rho, interval, level)


def mean_ranks(scores: Sequence[float]) -> list[float]:
    """Ties share the mean of their places, also where only the order of a sum parts them."""
    rounded = np.array([-float(f"{score:.12g}") for score in scores])
    _, tie, sizes = np.unique(rounded, return_inverse=True, return_counts=True)
    return list((sizes.cumsum() - (sizes - 1) / 2)[tie].tolist())


def _correlation(first: list[float], second: list[float]) -> float | None:
    x, y = (np.array(ranks) - (len(ranks) + 1) / 2 for ranks in (first, second))
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y) / spread if spread else None
