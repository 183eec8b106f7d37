"""Whether a panel's answers let a question through."""

from collections.abc import Sequence
from fractions import Fraction

from curation.models import ChoiceRule, State

# For each model, each attempt: right, wrong, or None where there is no answer to go by.
Panel = Sequence[Sequence[bool | None]]


def screening_outcome(panel: Panel, choices: int, rule: str, unasked: int = 0) -> tuple[State, str]:
    """An outcome stands only if it would stand whatever the missing answers had been.

    `unasked` of the missing answers were not waited for, and so are no failure.
    """
    marks = [mark for attempts in panel for mark in attempts]
    if not marks:
        return State.INCONCLUSIVE, "No model on the panel can take this question."
    tally = f"{marks.count(True)} right, {marks.count(False)} wrong"
    if failed := marks.count(None) - unasked:
        tally += f", {failed} without a usable answer"
    if unasked:
        tally += f", {unasked} not waited for"
    if passes(panel, choices, rule, missing=True):
        return State.STUMPED, f"The question stumped the panel: {tally}."
    if not passes(panel, choices, rule, missing=False):
        return State.TOO_EASY, f"The panel did too well: {tally}."
    return State.INCONCLUSIVE, f"Too few answers could be marked: {tally}."


def passes(panel: Panel, choices: int, rule: str, *, missing: bool) -> bool:
    filled = [[missing if mark is None else mark for mark in attempts] for attempts in panel]
    solvers = sum(any(attempts) for attempts in filled)
    if not choices:
        return solvers == 0
    if rule == ChoiceRule.ALL_BUT_ONE:
        return solvers <= 1 and solvers < len(panel)
    return Fraction(sum(map(sum, filled)), sum(map(len, filled))) < Fraction(1, choices)
