"""Numbers with whatever is written around them: a currency, a percent sign or a unit."""

import re
from fractions import Fraction
from typing import NamedTuple

from stumper.judging.numbers import Number, as_measurement, compare_numbers, split_number

Unit = tuple[tuple[str, int], ...]  # Names with their powers, in the order written.

_CURRENCY = re.compile(r"(-?)([$€£¥₹]) ?(.+)")
_PERCENT: Unit = (("%", 1),)
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\Aper ?cent\Z", "%"),
        (r"\\mu ?", "μ"),
        (r"\\Omega\b", "Ω"),
        (r"\\AA\b", "Å"),
        (r"° ?(?=[CF]\b)|\bdegrees? (?=Celsius|Fahrenheit|[CF]\b)", "°"),
        (r"°([CF])(?:elsius|ahrenheit)", r"°\1"),
        (r"\\cdot|\\times|[·⋅*]", " "),
        (r" per ", "/"),
    )
]
_FACTOR = re.compile(r" *([^\W\d_]+|°[CF]?|%)(?: ?\^ ?(?:(-?\d)|\{(-?\d)\}|\((-?\d)\)))? *")
_COUNT = re.compile(r"-?[0-9]{1,30}(?<!00)")
_ONE_MARK = re.compile(r"-?[1-9]\d{0,2}[,.]\d{3}")
_OTHER_MARK = str.maketrans(",.", ".,")
_DEGREES: Unit = (("°", 1),)
_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
_IN_DIGITS = {word: str(number) for number, word in enumerate(_WORDS.split())}


class Quantity(NamedTuple):
    number: Number
    unit: Unit = ()
    currency: str = ""


def read_quantity(text: str) -> Quantity | None:
    currency = ""
    if priced := _CURRENCY.fullmatch(text):
        currency, text = priced[2], priced[1] + priced[3]
    if not (split := split_number(text)):
        return None
    number, rest = split
    if not rest:
        return Quantity(number, (), currency)
    unit = _read_unit(rest)
    return Quantity(number, unit, currency) if unit else None


def _read_unit(text: str) -> Unit | None:
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    factors = []
    for index, part in enumerate(text.split("/")):
        part = part.strip()
        grouped = part.startswith("(") and part.endswith(")")
        part = part[1:-1] if grouped else part
        found = _FACTOR.findall(part)
        # J/mol K is read both ways in print.
        if not found or _FACTOR.sub("", part) or (index and len(found) > 1 and not grouped):
            return None
        sign = -1 if index else 1
        factors += [(name, sign * int("".join(power) or 1)) for name, *power in found]
    return tuple(factors)


def compare_quantities(key: str, answer: str, tolerance: Fraction | None) -> bool | None:
    """Settles pairs whose units need no conversion."""
    key, answer = _IN_DIGITS.get(key.lower(), key), _IN_DIGITS.get(answer.lower(), answer)
    if tolerance is None and _COUNT.fullmatch(key) and _COUNT.fullmatch(answer):
        return int(key) == int(answer)  # The commonest pair, spared the arithmetic of fractions.
    if not (ours := read_quantity(key)) or not (theirs := read_quantity(answer)):
        return None
    if ours.currency and theirs.currency and ours.currency != theirs.currency:
        return None
    if ours.unit != theirs.unit:
        return _compare_with_percentage(ours, theirs, tolerance)
    if ours.unit in ((), _PERCENT):
        verdict = compare_numbers(ours.number, theirs.number, tolerance)
        return None if verdict is False and _marks_may_mislead(key, answer) else verdict
    low, high = sorted((ours.number.value, theirs.number.value))
    if ours.unit == _DEGREES and low < 0 < high == low + 360:  # The same direction or phase.
        return None
    return compare_numbers(as_measurement(ours.number), as_measurement(theirs.number), tolerance)


def _compare_with_percentage(
    key: Quantity, answer: Quantity, tolerance: Fraction | None
) -> bool | None:
    """A bare number beside 35% may mean 35 or 0.35. It is wrong only if it is wrong both ways."""
    if {key.unit, answer.unit} != {(), _PERCENT}:
        return None
    readings = [(key.number, answer.number), (_as_share(key), _as_share(answer))]
    return False if all(compare_numbers(*pair, tolerance) is False for pair in readings) else None


def _as_share(quantity: Quantity) -> Number:
    value, step, _ = quantity.number
    return Number(value / 100, step / 100, bool(step)) if quantity.unit else quantity.number


def _marks_may_mislead(key: str, answer: str) -> bool:
    """1,250 and 1.250 change places in much of the world, and 100,200 may be a list."""
    if sorted(key.split(",")) == sorted(answer.split(",")):
        return True
    for marked, other in ((key, answer), (answer, key)):
        if _ONE_MARK.fullmatch(marked):
            ours, theirs = read_quantity(marked.translate(_OTHER_MARK)), read_quantity(other)
            if ours and theirs and ours.number.value == theirs.number.value:
                return True
    return False
