"""The 95% interval of a share."""

import math

Z_95 = 1.959963984540054

Interval = tuple[float, float]


def wilson(share: float, size: float) -> Interval:
    """In per cent, for a share from 0 to 1 that was seen in `size` independent trials."""
    pull = Z_95**2 / size
    centre = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (
        0.0 if share == 0 else 100 * (centre - half_width),
        100.0 if share == 1 else 100 * (centre + half_width),
    )


def standard_error(interval: Interval) -> float:
    low, high = interval
    return (high - low) / (2 * Z_95)
