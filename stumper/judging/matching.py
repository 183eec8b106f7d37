"""The order in which the rules are asked. Each gives True, False, or None when it cannot tell."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from stumper.judging.choices import (
    as_choice_numbers,
    compare_letters,
    compare_options,
    options_named,
    right_options,
    rival_letters,
)
from stumper.judging.formulas import as_latex
from stumper.judging.isolation import IsolatedRule
from stumper.judging.lists import compare_lists
from stumper.judging.markup import LONGEST_ANSWER
from stumper.judging.quantities import compare_quantities, read_quantity
from stumper.judging.text import compare_text, normalise

_SECONDS = 1.7  # Leaves room, within two seconds, for a busy machine to wake the caller.
_MOST_CHOICES = 52
_MOST_KEYS = 500
_MOST_CHARACTERS = 20_000
_ASSIGNMENT = re.compile(r"((?:[^\W\d_]|\\[A-Za-z]+)(?:_\w|_\{\w+\})?) ?= ?([^=,]+)")

_units = IsolatedRule("stumper.judging.units")
_algebra = IsolatedRule("stumper.judging.algebra")


def match(
    key: str,
    answer: str | None,
    choices: Sequence[str] | None = None,
    *,
    alternatives: Iterable[str] = (),
    tolerance: float | None = None,
    question: str = "",
) -> bool | None:
    """Whether the answer is the key or one of its alternatives; None if a judge must decide.

    `choices` are lettered from A. `tolerance` is relative: 0.01 accepts within 1% of the key.
    `question` is read only for choices that are numbered in it.
    """
    deadline = time.monotonic() + _SECONDS
    keys = [key, *alternatives]
    verdict = _match(keys, answer, choices, question, _exact(tolerance), None)
    if verdict is None:
        return _match(keys, answer, choices, question, _exact(tolerance), deadline)
    return verdict


def match_quickly(
    key: str,
    answer: str | None,
    choices: Sequence[str] | None = None,
    *,
    alternatives: Iterable[str] = (),
    tolerance: float | None = None,
    question: str = "",
) -> bool | None:
    """`match` without unit conversion and formulas. It never waits; None means "ask `match`"."""
    return _match([key, *alternatives], answer, choices, question, _exact(tolerance), None)


def _match(
    keys: list[str],
    answer: str | None,
    choices: Sequence[str] | None,
    question: str,
    tolerance: Fraction | None,
    deadline: float | None,
) -> bool | None:
    keys = [stripped for key in keys if (stripped := key.strip())]
    if answer is None or not keys:
        return None
    if not (answer := answer.strip()):
        return False
    lengths = [len(answer), *map(len, keys)]
    if max(lengths) > LONGEST_ANSWER or sum(lengths) > _MOST_CHARACTERS or len(keys) > _MOST_KEYS:
        return answer in keys or None
    if " is" in answer and (rivals := rival_letters(answer)):
        first, last = (
            _match(keys, letter, choices, question, tolerance, deadline) for letter in rivals
        )
        return first if first == last else None
    keys = [normalise(key) or key for key in keys]
    answer = normalise(answer) or answer

    if choices:
        if len(choices) > _MOST_CHOICES:
            return None
        if right := right_options(keys[0], keys[1:], choices):
            # An alternative in words may describe any option, so then none is surely wrong.
            verdict = compare_options(right, options_named(answer, choices))
            in_words = [key for key in keys[1:] if len(key.strip("()")) > 1]
            return (verdict or answer in in_words or None) if in_words else verdict

    verdicts = set()
    for key in keys:
        pair = as_choice_numbers(key, answer, question)
        if verdict := pair and _compare(*pair, tolerance, deadline):
            return True
        verdicts.add(verdict)
    return None if None in verdicts else False


def _compare(
    key: str, answer: str, tolerance: Fraction | None, deadline: float | None
) -> bool | None:
    if key == answer:
        return True
    for rule in (compare_letters, compare_text):
        if (verdict := rule(key, answer)) is not None:
            return verdict
    key, answer = _without_variable(key, answer)
    compare_values = partial(_compare_values, tolerance=tolerance, deadline=deadline)
    verdict = compare_values(key, answer)
    return compare_lists(key, answer, compare_values) if verdict is None else verdict


def _compare_values(
    key: str, answer: str, tolerance: Fraction | None, deadline: float | None
) -> bool | None:
    if key == answer:
        return True
    verdict = compare_quantities(key, answer, tolerance)
    if verdict is not None or deadline is None:
        return verdict
    ours, theirs = read_quantity(key), read_quantity(answer)
    if ours and theirs:
        if ours.unit and theirs.unit and ours.unit != theirs.unit:
            return _units.compare(key, answer, tolerance, deadline)
    elif as_latex(key) and as_latex(answer):
        return _algebra.compare(key, answer, tolerance, deadline)
    return None


def _without_variable(key: str, answer: str) -> tuple[str, str]:
    """Reads x = 5 as 5, unless the other side is about something else."""
    ours, theirs = _ASSIGNMENT.fullmatch(key), _ASSIGNMENT.fullmatch(answer)
    if ours and theirs and ours[1] != theirs[1]:
        return key, answer
    return ours[2] if ours else key, theirs[2] if theirs else answer


def _exact(tolerance: float | None) -> Fraction | None:
    if tolerance is None or not math.isfinite(tolerance) or tolerance < 0:
        return None
    return Fraction(str(tolerance))  # Through text, so that 101 is within 0.01 of 100.
