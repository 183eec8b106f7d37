from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.models import ChoiceRule, State
from curation.screening.rules import screening_outcome

MARKS = {"R": True, "w": False, "?": None}
CHANCE, ALL_BUT_ONE = ChoiceRule.BELOW_CHANCE, ChoiceRule.ALL_BUT_ONE


@pytest.mark.parametrize(
    ("panel", "choices", "rule", "outcome"),
    [
        ("", 0, CHANCE, State.INCONCLUSIVE),
        ("w w w", 0, CHANCE, State.STUMPED),
        ("w w R", 0, ALL_BUT_ONE, State.TOO_EASY),
        ("ww wR", 0, CHANCE, State.TOO_EASY),
        ("w w ?", 0, CHANCE, State.INCONCLUSIVE),
        ("R ? ?", 0, CHANCE, State.TOO_EASY),
        ("R w w w w", 5, CHANCE, State.TOO_EASY),  # Chance itself is not below chance.
        ("Rw ww ww", 5, CHANCE, State.STUMPED),
        ("R? ww ww", 5, CHANCE, State.INCONCLUSIVE),
        ("RR ww", 5, ALL_BUT_ONE, State.STUMPED),
        ("Rw wR ww", 5, ALL_BUT_ONE, State.TOO_EASY),
        ("R ? w", 5, ALL_BUT_ONE, State.INCONCLUSIVE),
        ("R", 5, ALL_BUT_ONE, State.TOO_EASY),
        ("?", 5, ALL_BUT_ONE, State.INCONCLUSIVE),
    ],
)
def test_a_panels_marks_give_the_outcome_that_the_rule_promises(panel, choices, rule, outcome):
    marks = [[MARKS[mark] for mark in model] for model in panel.split()]
    assert screening_outcome(marks, choices, rule)[0] == outcome


def passes(marks, repeats, choices, rule):
    models = [marks[at : at + repeats] for at in range(0, len(marks), repeats)]
    stumped = sum(True not in model for model in models)
    if not choices:
        return stumped == len(models)
    if rule == ALL_BUT_ONE:
        return stumped >= max(1, len(models) - 1)
    return sum(marks) * choices < len(marks)


@given(st.data(), st.integers(1, 4), st.integers(1, 2), st.sampled_from([0, 2, 4, 5, 26]))
@pytest.mark.parametrize("rule", ChoiceRule)
def test_an_outcome_stands_only_if_no_missing_answer_could_change_it(
    rule, data, models, repeats, choices
):
    mark = st.sampled_from([False, False, True, None])
    panel = [[data.draw(mark) for _ in range(repeats)] for _ in range(models)]
    ways = product(*([True, False] if m is None else [m] for model in panel for m in model))
    possible = {passes(way, repeats, choices, rule) for way in ways}

    certain = State.STUMPED if True in possible else State.TOO_EASY
    expected = certain if len(possible) == 1 else State.INCONCLUSIVE
    assert screening_outcome(panel, choices, rule)[0] == expected
