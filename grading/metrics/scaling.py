"""How well calibrated a model would be after its confidences were rescaled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grading.metrics import calibration
from grading.metrics.calibration import Tally
from grading.metrics.outcomes import Floats
from grading.metrics.sample import SEED, Sample

FOLDS = 5
FEWEST_QUESTIONS = 20
MARGIN = 0.1  # Confidences keep this far from 0 and 100, whose logits are infinite.
HIGHEST_TEMPERATURE = 100
RIDGE = 1e-3  # Keeps the fit finite when confidence separates right from wrong.


@dataclass(frozen=True)
class Scaling:
    """`sigmoid(slope * logit(c) + intercept)`, averaged over the folds, and out-of-fold figures."""

    slope: float
    intercept: float
    rms_calibration_error: float
    ece: float
    brier: float


@dataclass(frozen=True)
class TemperatureScaling(Scaling):
    temperature: float


def temperature_scaling(sample: Sample) -> TemperatureScaling | None:
    scaling = _cross_validate(sample, _fit_temperature)
    if scaling is None:
        return None
    return TemperatureScaling(**vars(scaling), temperature=1 / scaling.slope)


def platt_scaling(sample: Sample) -> Scaling | None:
    return _cross_validate(sample, _fit_platt)


def _cross_validate(sample: Sample, fit: Callable[[Floats, Tally], Floats]) -> Scaling | None:
    if sample.questions < FEWEST_QUESTIONS:
        return None
    fold = np.random.default_rng(SEED).permutation(sample.questions) % FOLDS
    confidence = sample.tally.confidence.clip(MARGIN, 100 - MARGIN)
    logits = np.log(confidence / (100 - confidence))
    fits = np.array([fit(logits, sample.weighted(fold != held_out)) for held_out in range(FOLDS)])

    slopes, intercepts = fits[fold[sample.question]].T
    rescaled = Tally.of(100 * _sigmoid(slopes * logits[sample.level] + intercepts), sample.right)
    slope, intercept = fits.mean(axis=0).tolist()
    return Scaling(
        slope=slope,
        intercept=intercept,
        rms_calibration_error=calibration.rms_error(rescaled),
        ece=calibration.ece(rescaled),
        brier=calibration.brier(rescaled),
    )


def _fit_temperature(logits: Floats, tally: Tally) -> Floats:
    [slope] = _logistic_regression(logits[np.newaxis], tally)
    # A confident model that is mostly wrong asks for a negative slope. The loss is convex,
    # so the best positive one is at the bound.
    return np.array([max(slope, 1 / HIGHEST_TEMPERATURE), 0])


def _fit_platt(logits: Floats, tally: Tally) -> Floats:
    return _logistic_regression(np.stack([logits, np.ones_like(logits)]), tally)


def _logistic_regression(features: Floats, tally: Tally) -> Floats:
    """Newton's method. einsum keeps clear of BLAS threads, which stall on a busy server."""
    ridge = RIDGE * np.eye(len(features))
    weights = step = np.zeros(len(features))
    steepness = np.inf
    for _ in range(200):
        trial = weights - step
        chance = _sigmoid(np.einsum("i,in->n", trial, features))
        expected = tally.attempts * chance
        gradient = np.einsum("in,n->i", features, expected - tally.right) + RIDGE * trial
        if gradient @ gradient > steepness:  # A full step can overshoot on lopsided counts.
            step = step / 2
            continue
        weights, steepness = trial, gradient @ gradient
        curvature = np.einsum("in,jn->ij", features * (expected * (1 - chance)), features)
        step = np.linalg.solve(curvature + ridge, gradient)
        if np.abs(step).max() < 1e-4:
            break
    return weights - step


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)  # Unlike exp, tanh cannot overflow.
