"""Comparing formulas, with Math-Verify and its LaTeX parser. Runs in a child process."""

import math
import re
from fractions import Fraction
from typing import Any

import sympy
from latex2sympy2_extended.latex2sympy2 import ConversionConfig, latex2sympy
from math_verify import verify

from stumper.judging.formulas import as_latex
from stumper.judging.numbers import Number, compare_numbers, read_number

_DIGITS = 60
_CONVERSION = ConversionConfig(lowercase_symbols=False, interpret_as_mixed_fractions=False)
_DECIMAL = re.compile(r"(\d*)\.(\d+)")
_MIXED_NUMBER = re.compile(r"\d ?\\frac\{\d+\}\{\d+\}")
_SUM_OR_QUOTIENT = re.compile(r"[+/]|frac")
_PARTS = re.compile(r"\d+(?: ?(?:[+×]|\\times) ?\d+)+")
# An angle may be in degrees, and a lone e may be a charge.
_DEPENDS_ON_CONTEXT = re.compile(r"sin|cos|tan|cot|sec|csc|(?<![A-Za-z])e(?![A-Za-z^]|[-+]?\d)")


def compare(key: str, answer: str, tolerance: Fraction | None) -> bool | None:
    ours, theirs = _parse(key), _parse(answer)
    if ours is None or theirs is None:
        return None
    if symbols := ours.free_symbols | theirs.free_symbols:
        if len(symbols) > 1 and not _SUM_OR_QUOTIENT.search(key + answer):
            return None  # A bare product may be a word in a group, where order matters.
        # Never False: the question may relate the symbols, or leave a constant free.
        return _identical(ours, theirs) or None

    expected, given = _number(key, ours), _number(answer, theirs)
    if expected is None or given is None:
        return None
    if _close(expected.value, given.value, _DIGITS - 10):
        # Agreement in 50 digits does not tell 2^{2023} from 2^{2023} - 1.
        difference = (ours - theirs).doit()
        if difference.is_Rational and difference != 0:
            return False if tolerance is None else tolerance > 0
        if _PARTS.fullmatch(key) and _PARTS.fullmatch(answer):
            return None  # A 2 by 3 matrix is not a 3 by 2 one, nor a 4+2 addition a 3+3 one.
        return _identical(ours, theirs) or None
    verdict = compare_numbers(expected, given, tolerance)
    if verdict is False and (
        _DEPENDS_ON_CONTEXT.search(f"{key} {answer}") or _same_angle(expected, given)
    ):
        return None
    return verdict


def _parse(text: str) -> Any:
    latex = as_latex(text)
    if latex is None or _MIXED_NUMBER.search(latex):
        return None
    latex = _DECIMAL.sub(lambda d: rf"(\frac{{{int(d[1] + d[2])}}}{{{10 ** len(d[2])}}})", latex)
    # Math-Verify's own extraction drops letters that look like units and folds case.
    formula = latex2sympy(latex, normalization_config=None, conversion_config=_CONVERSION)
    return formula if isinstance(formula, sympy.Expr) and not _explodes(formula) else None


def _explodes(formula: Any) -> bool:
    """Spares the process the commonest hangs: towers of powers and vast factorials."""
    for part in sympy.postorder_traversal(formula):
        if isinstance(part, sympy.Pow | sympy.factorial | sympy.exp):
            size = part.args[-1]
            if size.is_number and abs(size.evalf(5)) > 10_000:
                return True
    return False


def _identical(ours: Any, theirs: Any) -> bool:
    """Math-Verify rounds, so it would equate tiny values. The difference must also vanish."""
    difference = (ours - theirs).doit()
    if sympy.expand(difference) == 0:
        return True
    point = {
        symbol: sympy.Rational(17 + 6 * index, 13)
        for index, symbol in enumerate(sorted(difference.free_symbols, key=str))
    }
    if abs(difference.evalf(20, subs=point)) > abs(ours.evalf(20, subs=point)) * 1e-15 + 1e-99:
        return False
    return bool(verify(ours, theirs, timeout_seconds=None) and sympy.simplify(difference) == 0)


def _number(text: str, formula: Any) -> Number | None:
    if number := read_number(text):
        return number
    value = formula.doit()
    if not value.is_Rational:
        value = value.evalf(_DIGITS, strict=True)
        if not value.is_Float:
            return None
    exact = sympy.Rational(value)
    # A decimal inside a formula, as in 0.33\pi, may be rounded at any of its places.
    places = [int(whole + part) for whole, part in _DECIMAL.findall(text)]
    fraction = Fraction(int(exact.p), int(exact.q))
    step = abs(fraction) / max(1, min(places)) if places else Fraction(0)
    return Number(fraction, step, measured=bool(places))


def _close(one: Fraction, other: Fraction, digits: int) -> bool:
    return abs(one - other) <= abs(one) / Fraction(10) ** digits


def _same_angle(one: Number, other: Number) -> bool:
    r"""30 may be \pi/6 with its degree sign left off, and 3\pi/2 is the phase -\pi/2."""
    gap = abs(one.value - other.value)
    if one.value * other.value < 0 and _close(gap, Fraction(math.tau), 9):
        return True
    small, large = sorted((abs(one.value), abs(other.value)))
    return _close(large, small * Fraction("57.29577951308232"), 9)
