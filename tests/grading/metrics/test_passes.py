from itertools import combinations
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.metrics.passes import State, marks_from, pass_curve, pass_figures

STATES = dict(zip("RWCHP", State, strict=True))  # Right, wrong, cut off, held, pending.


def marks(questions):
    rows = [
        (question, repeat, 0, STATES[letter], letter in "RWC", False, True, True, None)
        for question, letters in enumerate(questions)
        for repeat, letter in enumerate(letters)
    ]
    return marks_from(reversed(rows))


def test_the_figures_of_a_worked_example():
    found = pass_figures(marks(["RWW", "HWR", "CRR", "WWW", "HHP"]), 3, has_tool=True)
    assert (found.counted, found.held, found.answer_exec) == (11, 3, 4)
    assert found.acc == pytest.approx(400 / 11)
    assert (found.pass_at_1, found.pass_at_1_questions) == (25, 4)
    assert (found.pass_at_k, found.pass_at_k_questions) == (pytest.approx(200 / 3), 3)


@pytest.mark.parametrize("questions", [[], ["HH"], ["HP", "PP"]])
def test_without_a_counted_attempt_there_is_no_figure(questions):
    found = pass_figures(marks(questions), 2, has_tool=False)
    assert found.acc is found.pass_at_1 is found.pass_at_k is found.average_tokens is None
    assert (found.in_words["Pass@2"], found.answer_exec) == ("–", None)


@given(st.lists(st.text("RWCHP", min_size=1, max_size=6), max_size=8))
def test_pass_at_k_is_the_chance_that_k_counted_attempts_hold_a_right_one(questions):
    counted = [[letter for letter in letters if letter in "RWC"] for letters in questions]
    for point in pass_curve(marks(questions), 6):
        chances = [
            mean("R" in drawn for drawn in combinations(letters, point.k))
            for letters in counted
            if len(letters) >= point.k
        ]
        assert point.questions == len(chances)
        assert point.percent == (pytest.approx(100 * mean(chances)) if chances else None)
