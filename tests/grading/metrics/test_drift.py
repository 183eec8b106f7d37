from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, spearmanr
from sklearn.metrics import accuracy_score, f1_score

from grading.metrics import Outcomes
from grading.metrics.agreement import agreement
from grading.metrics.difficulty import difficulty_of
from grading.metrics.drift import Questions, drift_of
from grading.metrics.periods import Period, possible_periods, sides_of, usual_period
from grading.metrics.scores import Answers, Metric, score_of

CLASSES = np.arange(4)
UNSCORED, NO_CLASS = -2, -1
quickly = settings(derandomize=True, max_examples=40, deadline=None)


def answers(keys, predictions, questions=None):
    keys, predictions = np.array(keys), np.array(predictions)
    at = np.arange(len(keys)) if questions is None else np.array(questions)
    return Answers(at, predictions != UNSCORED, keys == predictions, keys, predictions)


def days(*spelled):
    return np.array(spelled, "datetime64[D]")


def questions(keys, dates=None, originals=None):
    count = len(keys)
    dates = days(*["NaT"] * count) if dates is None else dates
    return Questions(
        np.arange(count), dates, np.array(originals or [-1] * count), np.array(keys), CLASSES
    )


@quickly
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(UNSCORED, 3)), min_size=1, max_size=40))
def test_scores_are_scikit_learn_s(rows):
    def macro_f1(rows):
        labels = sorted({label for row in rows for label in row if label >= 0})
        return pytest.approx(
            100 * f1_score(*zip(*rows, strict=True), labels=labels, average="macro")
        )

    given_answers = answers(*zip(*rows, strict=True))
    scored = [row for row in rows if row[1] != UNSCORED]
    f1, plain = (score_of(given_answers, m, CLASSES) for m in (Metric.MACRO_F1, Metric.ACCURACY))
    assert (f1.scored, f1.unscored) == (len(scored), len(rows) - len(scored))
    assert f1.score == (macro_f1(scored) if scored else None)
    assert f1.score_all == macro_f1(rows)
    if scored:
        assert plain.score == pytest.approx(100 * accuracy_score(*zip(*scored, strict=True)))


def noisy(draw, keys, right):
    return np.where(draw.random(len(keys)) < right, keys, 1 - keys)


@pytest.mark.parametrize("repeats", [1, 3])
def test_the_interval_of_macro_f1_covers_the_truth_even_if_repeats_agree(repeats):
    draw, covered = np.random.default_rng(1), 0
    truth = 100 * (0.32 / 0.52 + 1.28 / 1.48) / 2  # A fifth are in class 1, and 80% are right.
    for _ in range(400):
        keys = (draw.random(200) < 0.2).astype(int)
        columns = (np.repeat(c, repeats) for c in (keys, noisy(draw, keys, 0.8), np.arange(200)))
        low, high = score_of(answers(*columns), Metric.MACRO_F1, CLASSES).score_ci
        covered += low <= truth <= high
    assert 0.92 <= covered / 400 <= 0.98


def test_planted_drift_is_found_and_none_is_found_in_a_steady_model():
    draw = np.random.default_rng(0)
    offsets = np.concatenate([draw.integers(0, 365, 6000), draw.integers(365, 1095, 2000)])
    dates, keys = np.datetime64("2021-01-01") + offsets, draw.integers(0, 2, 8000)
    decaying, steady = (
        drift_of(
            questions(keys, dates),
            answers(keys, noisy(draw, keys, right)),
            Metric.MACRO_F1,
            Period.YEAR,
            date(2021, 12, 31),
        )
        for right in (np.where(offsets < 365, 0.9, 0.6), 0.76)
    )
    scores = {name: period.score for name, period in decaying.periods.items()}
    assert scores == pytest.approx({"2021": 90, "2022": 60, "2023": 60}, abs=3)
    assert decaying.time_aware == pytest.approx(sum(scores.values()) / 3)
    assert decaying.cutoff.difference_ci[0] < -30 < decaying.cutoff.difference_ci[1] < -25
    assert steady.cutoff.difference_ci[0] < 0 < steady.cutoff.difference_ci[1]
    assert decaying.static.score > steady.static.score > decaying.time_aware


def test_a_period_without_a_score_leaves_no_mean_and_cannot_raise_a_rank():
    asked = questions([0, 0, 0], days("2020", "2021", "NaT"))
    found = drift_of(asked, answers([0] * 3, [0, UNSCORED, 1]), Metric.ACCURACY, Period.YEAR, None)
    assert [period.score for period in found.periods.values()] == [100, None]
    assert (found.time_aware, found.time_aware_all, found.static.score) == (None, 50, 50)


def test_dates_are_no_finer_than_they_were_given():
    years, exact = days("1969", "2023", "2024", "NaT"), days("2023-01-01", "2023-06-30")
    before, after = sides_of(years, date(2023, 6, 30))
    assert (before.tolist(), after.tolist()) == ([1, 0, 0, 0], [0, 0, 1, 0])
    assert sides_of(exact, date(2023, 6, 30))[0].all()
    assert (possible_periods(years), usual_period(exact)) == (["year"], "quarter")
    assert [p.label(p.numbers(days("1969-11-05"))[0]) for p in Period] == [
        *("1969", "1969 Q4", "1969-11")
    ]


def test_a_flip_is_a_changed_prediction_between_scored_attempts_with_one_key():
    keys = [0, 0, 0, 0, 0, 1]
    asked = questions(keys, originals=[-1, 0, 0, 0, 0, 0])
    repeats = [0, 0, 1, 2, UNSCORED, 1], [1, 1, 0, 2, 1, 0]
    given_answers = answers(keys * 2, [*repeats[0], *repeats[1]], [*range(6)] * 2)
    flips = drift_of(asked, given_answers, Metric.ACCURACY, Period.YEAR, None).flips
    assert (flips.pairs, flips.unscored, flips.pairs_with_same_key) == (9, 1, 7)
    assert flips.flip_rate == pytest.approx(100 * 4 / 7)
    assert (flips.right_to_wrong, flips.wrong_to_right, flips.is_constant) == (2, 1, False)
    constant = drift_of(asked, answers(keys, [0] * 6), Metric.ACCURACY, Period.YEAR, None).flips
    assert (constant.flip_rate, constant.is_constant) == (0, True)


@quickly
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=4, max_size=25))
def test_agreement_is_scipy_s_and_joins_on_the_model(rows):
    a = {f"m{n}": x for n, (x, _) in enumerate(rows)}
    b = {f"m{n}": y for n, (_, y) in reversed(list(enumerate(rows)))}
    found = agreement(a | {"alone": 3}, b)
    assert found.left_out == ["alone"]
    if len(set(a.values())) == 1 or len(set(b.values())) == 1:
        assert found.rho is None
        return
    rho = spearmanr(*zip(*rows, strict=True)).statistic
    assert found.rho == pytest.approx(rho, abs=1e-12)
    if abs(rho) < 0.999:
        expected = np.tanh(norm.interval(0.95, np.arctanh(rho), (len(rows) - 3) ** -0.5))
        assert found.rho_ci == pytest.approx(tuple(expected), abs=1e-12)


def test_too_few_models_or_a_perfect_match_give_no_interval():
    scores = dict(zip("abcde", range(5), strict=True))
    assert (agreement(scores, scores).rho, agreement(scores, scores).rho_ci) == (1, None)
    assert agreement(scores, {"a": 1, "b": 2}).rho is None
    assert agreement({}, {}).rho is None


def test_difficulty_weighs_models_alike_and_passes_over_what_is_unscored():
    once = [(10, False), (20, None), (30, None), (40, False)]
    thrice = [(10, True), (10, True), (10, False), (20, False), (30, None)]
    runs = [Outcomes.from_rows((*row, None) for row in rows) for rows in (once, thrice)]
    found = difficulty_of(np.array([10, 20, 30, 40]), runs)
    assert found.percent[found.is_scored] == pytest.approx([200 / 3, 100, 100])
    assert found.is_unsolved.tolist() == [False, True, False, True]
    assert found.unscored_by.tolist() == [0, 1, 2, 0]
    assert found.hardest_first().tolist() == [1, 3, 0, 2]
