from dataclasses import dataclass

import numpy as np

from grading.metrics import calibration
from grading.metrics.calibration import ReliabilityBin, RiskPoint
from grading.metrics.outcomes import Outcomes
from grading.metrics.sample import SEED, Sample
from grading.metrics.scaling import Scaling, TemperatureScaling, platt_scaling, temperature_scaling
from stumper.intervals import Z_95, Interval


@dataclass(frozen=True)
class CalibrationReport:
    with_confidence: int
    rms_calibration_error: float
    rms_calibration_error_ci: Interval | None
    rms_calibration_error_by_chance: float
    bins: list[ReliabilityBin]
    risk_coverage: list[RiskPoint]
    temperature_scaling: TemperatureScaling | None
    platt_scaling: Scaling | None


def calibration_report(outcomes: Outcomes) -> CalibrationReport | None:
    """None when no scored attempt states a confidence."""
    if not outcomes.has_confidence.any():
        return None
    sample = Sample.of(outcomes)
    error = calibration.rms_error(sample.tally)
    return CalibrationReport(
        with_confidence=sample.tally.size,
        rms_calibration_error=error,
        rms_calibration_error_ci=_bootstrap_interval(sample, error),
        rms_calibration_error_by_chance=calibration.rms_error_by_chance(sample.tally),
        bins=calibration.reliability_bins(sample.tally),
        risk_coverage=calibration.risk_coverage(sample.tally),
        temperature_scaling=temperature_scaling(sample),
        platt_scaling=platt_scaling(sample),
    )


def _bootstrap_interval(sample: Sample, error: float) -> Interval | None:
    """The error, give or take 1.96 bootstrap standard errors.

    Resampling adds noise to every bin and so raises the error: for a well calibrated model a
    percentile interval would lie wholly above the figure that it belongs to.
    """
    if sample.questions < 2:
        return None
    random = np.random.default_rng(SEED)
    errors = []
    for _ in range(200 if sample.tally.size <= 25_000 else 100):
        drawn = random.integers(sample.questions, size=sample.questions)
        copies = np.bincount(drawn, minlength=sample.questions)
        errors.append(calibration.rms_error(sample.weighted(copies)))
    half_width = Z_95 * float(np.std(errors, ddof=1))
    return max(0.0, error - half_width), min(100.0, error + half_width)
