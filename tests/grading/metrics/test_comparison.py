import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binomtest, permutation_test

from grading.metrics import Outcomes, compare, shared_ranks
from tests.grading.metrics.examples import quick, row_lists, run_of


def scoring(right, size=100):
    return run_of([True] * right + [False] * (size - right))


def repeated(rights, repeats):
    return Outcomes.from_rows(
        (question, attempt < right, None)
        for question, right in enumerate(rights)
        for attempt in range(repeats)
    )


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (6, 0), (4, 4), (10, 23), (1500, 1400)])
def test_without_repeats_the_test_is_mcnemars(wins, losses):
    a = run_of([True] * wins + [False] * losses + [True] * 10)
    b = run_of([False] * wins + [True] * losses + [True] * 10)
    result = compare(a, b)
    assert result.p_value == pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert result.difference == pytest.approx(100 * (wins - losses) / len(a))
    assert (len(result.a_better), len(result.b_better), result.same) == (wins, losses, 10)


def test_only_questions_in_both_runs_count_and_unscored_is_not_right():
    a = Outcomes.from_rows([("x", True, None), ("y", None, None), ("only a", True, None)])
    b = Outcomes.from_rows([("only b", True, None), ("y", True, None), ("x", True, None)])
    result = compare(a, b)
    assert (result.questions, result.accuracy_a, result.accuracy_b) == (2, 50, 100)
    assert (result.a_better, result.b_better) == ([], ["y"])
    assert compare(a, scoring(1)) is None


def test_repeats_do_not_multiply_the_evidence():
    a, b = [True] * 4 + [False] * 6, [False] * 10
    assert compare(run_of(a, repeats=9), run_of(b, repeats=3)) == compare(run_of(a), run_of(b))


@pytest.mark.parametrize(("questions", "tolerance"), [(11, 1e-9), (300, 0.03)])
def test_with_repeats_the_test_is_a_paired_permutation_test(questions, tolerance):
    a, b = np.random.default_rng(3).integers(9, size=(2, questions))
    expected = permutation_test((a - b,), np.sum, permutation_type="samples", rng=0).pvalue
    assert compare(repeated(a, 8), repeated(b, 8)).p_value == pytest.approx(expected, abs=tolerance)


def test_the_interval_covers_the_true_difference_95_times_in_100():
    random = np.random.default_rng(0)
    covered = 0
    for gaps in random.choice([1, -1, 0], p=[0.2, 0.1, 0.7], size=(500, 60)):
        low, high = compare(run_of(gaps == 1), run_of(gaps == -1)).difference_ci
        covered += low < 10 < high
    assert 465 <= covered <= 490


@quick
@given(row_lists, row_lists)
def test_swapping_the_runs_and_reversing_the_rows_only_flips_the_sign(first, second):
    forward = compare(Outcomes.from_rows(first), Outcomes.from_rows(second))
    backward = compare(Outcomes.from_rows(second[::-1]), Outcomes.from_rows(first[::-1]))
    if forward is None:
        assert backward is None
        return
    low, high = forward.difference_ci
    assert -100 <= low <= forward.difference <= high <= 100
    assert (backward.difference, backward.difference_ci) == (-forward.difference, (-high, -low))
    assert 0 <= backward.p_value == forward.p_value <= 1
    assert set(backward.a_better) == set(forward.b_better)


@pytest.mark.parametrize(
    ("rights", "ranks"),
    [
        ([], []),
        ([10, 50, 48], [3, 1, 1]),
        ([50, 46, 42, 38], [1, 1, 3, 3]),
        ([20, 90, 20, 0], [2, 1, 2, 4]),
    ],
)
def test_a_rank_is_shared_until_its_leader_is_significantly_ahead(rights, ranks):
    assert shared_ranks([scoring(right) for right in rights]) == ranks


def test_equal_accuracies_share_a_rank_in_any_order():
    runs = [scoring(50), scoring(43), run_of([False] * 57 + [True] * 43)]
    assert shared_ranks(runs) == shared_ranks(runs[::-1]) == [1, 1, 1]


def test_leaving_questions_unscored_does_not_raise_a_rank():
    assert shared_ranks([run_of([True] * 5 + [None] * 95), scoring(40), run_of([])]) == [2, 1, 3]
