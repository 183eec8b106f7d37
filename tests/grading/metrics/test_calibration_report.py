import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from grading.metrics import Outcomes, RiskPoint, calibration_report, headline
from tests.grading.metrics.examples import outcomes_of, quick, row_lists, run_of, simulate


def report_of(confidence, right, repeats=1):
    return calibration_report(outcomes_of(confidence, right, repeats))


def error_of(confidence, right):
    return headline(outcomes_of(confidence, right)).rms_calibration_error


def half_width(report):
    return report.rms_calibration_error_ci[1] - report.rms_calibration_error


def test_there_is_no_report_without_a_confidence():
    assert calibration_report(run_of([True, False])) is None


def test_one_question_has_no_interval_and_no_scaling():
    report = report_of([80], [True], repeats=30)
    assert report.rms_calibration_error_ci is None
    assert report.temperature_scaling is report.platt_scaling is None


@quick
@given(row_lists, st.randoms(use_true_random=True))
def test_neither_row_order_nor_ids_change_the_report(rows, random):
    outcomes = Outcomes.from_rows(rows)
    report = calibration_report(outcomes)
    renamed = [(f"q{-question}", *rest) for question, *rest in random.sample(rows, len(rows))]
    assert calibration_report(Outcomes.from_rows(renamed)) == report
    if report:
        json.dumps(asdict(report), allow_nan=False)
        assert "np." not in repr(report)
        squares = sum(item.size * (item.confidence - item.accuracy) ** 2 for item in report.bins)
        error = headline(outcomes).rms_calibration_error
        assert (squares / report.with_confidence) ** 0.5 == pytest.approx(error, abs=1e-9)


@pytest.mark.parametrize("step", [None, 10])
def test_the_bootstrap_matches_the_spread_between_fresh_samples(step):
    samples = [simulate(500, lambda c: c / 3, seed=seed, step=step) for seed in range(200)]
    spread = np.std([error_of(*sample) for sample in samples])
    assert half_width(report_of(*samples[0])) == pytest.approx(1.96 * spread, rel=0.2)


def test_the_bootstrap_draws_questions_not_attempts():
    sample = simulate(300, lambda c: c / 3, step=10)
    once, often = report_of(*sample), report_of(*sample, repeats=9)
    assert half_width(often) == pytest.approx(half_width(once), rel=0.2)


@pytest.mark.parametrize("step", [None, 50])
def test_the_chance_value_is_what_calibrated_models_get(step):
    confidence, right = simulate(430, step=step)
    draws = np.random.default_rng(1).random((600, 430)) < confidence / 100
    simulated = np.mean([error_of(confidence, draw) ** 2 for draw in draws]) ** 0.5
    by_chance = report_of(confidence, right).rms_calibration_error_by_chance
    assert by_chance == pytest.approx(simulated, rel=0.08)


def test_risk_and_coverage_never_split_a_tie():
    report = report_of([90, 50, 90, 50], [True, False, False, False])
    assert report.risk_coverage == [RiskPoint(90, 50, 50), RiskPoint(50, 100, 75)]


def test_a_long_risk_curve_is_thinned_to_true_points():
    confidence, right = simulate(1500)
    points = report_of(confidence, right).risk_coverage
    assert (len(points), points[-1].coverage) == (100, 100)
    for point in points:
        answered = confidence >= point.confidence
        assert point.coverage == pytest.approx(100 * answered.mean())
        assert point.risk == pytest.approx(100 * (~right[answered]).mean())


def test_scaling_agrees_with_scikit_learn():
    confidence, right = simulate(3000, lambda c: expit(logit(c) / 2 - 0.5))
    report, logits = report_of(confidence, right), logit(confidence / 100)[:, None]
    platt = LogisticRegression(C=1e6).fit(logits, right)
    assert report.platt_scaling.slope == pytest.approx(platt.coef_.item(), abs=0.005)
    assert report.platt_scaling.intercept == pytest.approx(platt.intercept_.item(), abs=0.005)
    slope = LogisticRegression(C=1e6, fit_intercept=False).fit(logits, right).coef_.item()
    assert report.temperature_scaling.temperature == pytest.approx(1 / slope, rel=0.01)


def test_temperature_cannot_cross_50_percent_but_platt_can():
    confidence, right = simulate(1000, lambda c: 0.1)
    report = report_of(50 + confidence / 2, right)
    assert report.temperature_scaling.temperature == pytest.approx(100)
    assert report.temperature_scaling.rms_calibration_error > 38
    assert report.platt_scaling.rms_calibration_error < 5


def test_scaling_is_scored_on_questions_that_it_never_saw():
    confidence, right = simulate(30, lambda c: 0.5)
    logits = logit(confidence / 100)[:, None]
    fitted = LogisticRegression(C=1e6).fit(logits, right).predict_proba(logits)[:, 1]
    often = report_of(confidence, right, repeats=20)
    # Folds that split the repeats of a question would reach the in-sample score.
    assert often.platt_scaling.brier > np.mean((fitted - right) ** 2) + 0.01


@pytest.mark.parametrize(
    ("confidence", "right"),
    [
        ([100], [False]),
        ([0], [True]),
        ([50], [True]),
        ([0, 100], [False, True]),
        ([49, 51], [0, 1]),
    ],
)
def test_scaling_converges_when_the_fit_can_be_perfect(confidence, right):
    assert report_of(confidence * 500, right * 500).platt_scaling.brier < 1e-3


def test_scaling_converges_on_lopsided_counts():
    confidence = [50] * 7 + [90] * 23_000 + [100] * 350
    report = report_of(confidence, [False] * 2 + [True] * (len(confidence) - 2))
    assert abs(report.platt_scaling.slope) < 20
