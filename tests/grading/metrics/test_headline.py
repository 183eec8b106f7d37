import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, roc_auc_score

from grading.metrics import Outcomes, breakdown, headline
from tests.grading.metrics.examples import outcomes_of, quick, row_lists, run_of, simulate


def wilson(right, size):
    return pytest.approx(
        [100 * end for end in binomtest(right, size).proportion_ci(0.95, "wilson")]
    )


@pytest.mark.parametrize(("right", "wrong", "unscored"), [(0, 7, 0), (7, 0, 2), (31, 200, 19)])
def test_intervals_are_wilsons_with_and_without_the_unscored(right, wrong, unscored):
    figures = headline(run_of([True] * right + [False] * wrong + [None] * unscored))
    assert (figures.scored, figures.right, figures.unscored) == (right + wrong, right, unscored)
    assert figures.accuracy_ci == wilson(right, right + wrong)
    assert figures.accuracy_all_ci == wilson(right, right + wrong + unscored)


@pytest.mark.parametrize("verdicts", [[True] * 6 + [False] * 14, [False] * 20])
def test_repeats_that_always_agree_do_not_narrow_the_interval(verdicts):
    once, often = headline(run_of(verdicts)), headline(run_of(verdicts, repeats=8))
    assert (often.questions, often.scored) == (20, 160)
    assert often.accuracy_ci == pytest.approx(once.accuracy_ci)
    assert often.accuracy_wald == pytest.approx(once.accuracy_wald)


def test_the_interval_with_repeats_covers_the_truth_95_times_in_100():
    random = np.random.default_rng(0)
    questions = np.repeat(np.arange(40), 5)
    covered = 0
    for _ in range(500):
        right = random.random(200) < random.beta(0.3, 0.7, 40)[questions]
        outcomes = Outcomes.from_rows(zip(questions, right, [None] * 200, strict=True))
        low, high = headline(outcomes).accuracy_ci
        covered += low < 30 < high
    assert 465 <= covered <= 490


def test_undefined_figures_are_none():
    assert set(asdict(headline(run_of([]))).values()) == {0, None}
    unscored = headline(Outcomes.from_rows([("q", None, 80)]))
    assert (unscored.accuracy, unscored.accuracy_all, unscored.with_confidence) == (None, 0, 0)
    silent = headline(run_of([True, False] * 150))
    assert silent.rms_calibration_error is silent.rms_calibration_error_hle is silent.brier is None
    assert headline(outcomes_of([10, 90], [True, True])).auroc is None


@pytest.mark.parametrize("confidence", [-1, 100.5, float("inf")])
def test_a_confidence_out_of_range_is_refused(confidence):
    with pytest.raises(ValueError, match="0 to 100"):
        Outcomes.from_rows([("q", True, confidence)])


@pytest.mark.parametrize("step", [None, 25])
def test_calibration_figures_agree_with_scikit_learn(step):
    confidence, right = simulate(700, np.square, step=step)
    figures = headline(outcomes_of(confidence, right))
    assert figures.brier == pytest.approx(brier_score_loss(right, confidence / 100))
    assert figures.rms_per_item == pytest.approx(100 * figures.brier**0.5)
    assert figures.auroc == pytest.approx(roc_auc_score(right, confidence))
    accuracy, stated = calibration_curve(right, confidence / 100, n_bins=10)
    _, sizes = np.unique(np.ceil(confidence / 10).clip(1), return_counts=True)
    assert figures.ece == pytest.approx(100 * np.average(abs(accuracy - stated), weights=sizes))


@pytest.mark.parametrize("step", [None, 20])
@pytest.mark.parametrize("size", [1, 39, 41, 103, 599, 600, 1234])
def test_the_headline_error_follows_its_definition(size, step):
    confidence, right = simulate(size, np.square, step=step)
    gaps = [value - 100 * right[confidence == value].mean() for value in sorted(confidence)]
    bins = np.array_split(gaps, max(1, size // 100, min(5, size // 20)))
    expected = (sum(len(part) * part.mean() ** 2 for part in bins) / size) ** 0.5
    assert headline(outcomes_of(confidence, right)).rms_calibration_error == pytest.approx(expected)


def test_hles_error_keeps_row_order_drops_the_last_bin_and_reads_silence_as_100():
    confidence, right = [None] * 100 + [100] * 150, [False] * 100 + [True] * 150

    def error(rows):
        return headline(outcomes_of(confidence[rows], right[rows])).rms_calibration_error_hle

    assert error(slice(None)) == pytest.approx(100 * (100 / 250) ** 0.5)
    assert error(slice(None, None, -1)) == 0
    assert error(slice(199)) is None


@quick
@given(row_lists, st.randoms(use_true_random=True))
def test_the_headline_is_plain_json_whatever_the_row_order(rows, random):
    figures = headline(Outcomes.from_rows(rows))
    json.dumps(asdict(figures), allow_nan=False)
    assert "np." not in repr(figures)
    if figures.scored:
        assert 0 <= figures.accuracy_ci[0] <= figures.accuracy <= figures.accuracy_ci[1] <= 100
    shuffled = headline(Outcomes.from_rows(random.sample(rows, len(rows))))
    assert replace(shuffled, rms_calibration_error_hle=figures.rms_calibration_error_hle) == figures


@quick
@given(row_lists)
def test_a_breakdown_gives_each_group_its_own_headline(rows):
    groups = breakdown(Outcomes.from_rows(rows), [str(row[0] % 3) for row in rows])
    assert sum(group.scored + group.unscored for group in groups.values()) == len(rows)
    for label, figures in groups.items():
        assert figures == headline(Outcomes.from_rows(r for r in rows if str(r[0] % 3) == label))


def test_a_breakdown_needs_a_label_for_every_attempt():
    with pytest.raises(ValueError, match="shorter"):
        breakdown(run_of([True, False]), ["Math"])
