"""Reading written numbers exactly, and telling a different number from a different rounding."""

import re
from fractions import Fraction
from typing import NamedTuple

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_NUMBER = re.compile(
    r"""
    (?P<sign>[-+]?)[ ]?
    (?:
        (?:(?P<whole>\d+)[ ]?)?\\frac[ ]?(?:\{(?P<top>-?\d+)\}|(?P<top_digit>\d))
        [ ]?(?:\{(?P<bottom>\d+)\}|(?P<bottom_digit>\d))
      | (?:(?P<units>\d+)[ ])?(?P<numerator>\d+)[ ]?/[ ]?(?P<denominator>\d+)(?![A-Za-z\\])
      | 10\^(?P<magnitude>[-+]?\d{1,3}|\{[-+]?\d{1,3}\})
      | (?=\.?\d)
        (?P<integer>[1-9]\d{0,2}(?P<separator>[, ])\d{3}(?:(?P=separator)\d{3})*(?!\d)|\d*)
        (?:\.(?P<decimals>\d+))?
        (?:
            [eE](?P<exponent>[-+]?\d{1,3})
          | [ ]?(?:\\times|\\cdot|[×x*·⋅ ])[ ]?10[ ]?(?:\^|\*\*)[ ]?
            (?P<power>[-+]?\d{1,3}|\{[ ]?[-+]?\d{1,3}[ ]?\}|\([-+]?\d{1,3}\))
        )?
    )
    (?!\d)
    """,
    re.VERBOSE | re.ASCII,
)
_LONGEST = 600  # Python's own limit on digits can be set as low as 640.
_SMALL_MARGIN = Fraction(1, 100)


class Number(NamedTuple):
    value: Fraction
    step: Fraction = Fraction(0)  # The value of the last digit written; 0 if it is exact.
    measured: bool = False  # Written as a measurement is, not as a count.


def with_plain_powers(text: str) -> str:
    """Writes 10⁻⁷ as 10^{-7}."""
    if text.isascii():
        return text
    return _SUPERSCRIPT.sub(lambda power: f"^{{{power[0].translate(_SUPERSCRIPTS)}}}", text)


def split_number(text: str) -> tuple[Number, str] | None:
    """The number that the text starts with, and the rest of the text."""
    if len(text) > _LONGEST or not (found := _NUMBER.match(with_plain_powers(text))):
        return None
    number = _fraction(found) if found["integer"] is found["magnitude"] is None else _decimal(found)
    if number is None:
        return None
    if found["sign"] == "-":
        number = number._replace(value=-number.value)
    return number, found.string[found.end() :].strip()


def read_number(text: str) -> Number | None:
    split = split_number(text)
    return split[0] if split and not split[1] else None


def _decimal(found: re.Match[str]) -> Number:
    decimals = found["decimals"] or ""
    integer = "1" if found["magnitude"] else found["integer"]
    digits = int(integer.replace(",", "").replace(" ", "") + decimals)
    power = found["exponent"] or found["power"] or found["magnitude"]
    places = (int(power.strip("{}() ")) if power else 0) - len(decimals)
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    return Number(Fraction(digits * up, down), Fraction(up, down), bool(power or digits % down))


def _fraction(found: re.Match[str]) -> Number | None:
    top = int(found["top"] or found["top_digit"] or found["numerator"])
    bottom = int(found["bottom"] or found["bottom_digit"] or found["denominator"])
    whole = found["whole"] or found["units"]
    if not bottom or (whole and not 0 < top < bottom):
        return None
    return Number(int(whole or 0) + Fraction(top, bottom))


def as_measurement(number: Number) -> Number:
    """With a unit, the zeros that end 2600 may be there only to hold the place."""
    step = number.step
    if step == 1 and number.value:
        while number.value % (step * 10) == 0:
            step *= 10
    return Number(number.value, step, measured=bool(step))


def compare_numbers(key: Number, answer: Number, tolerance: Fraction | None) -> bool | None:
    if key.value == answer.value:
        return True
    gap = abs(key.value - answer.value)
    if tolerance is not None:
        return gap <= tolerance * abs(key.value)
    return None if _may_be_rounding(key, answer, gap) else False


def _may_be_rounding(key: Number, answer: Number, gap: Fraction) -> bool:
    size = max(abs(key.value), abs(answer.value))
    measured = key.measured or answer.measured
    if not measured and key.value.denominator == answer.value.denominator == 1:
        # Counts are exact, but for a figure as round as 2600 beside 2570. A slip in the
        # last digit often lands beside a round figure by chance, and is wrong all the same.
        step = max(as_measurement(key).step, as_measurement(answer).step)
        margin = step / 2 if size >= 10 * step else size * _SMALL_MARGIN
        return step >= 100 and size >= 1000 and 10 <= gap <= margin
    if measured and gap <= size * _SMALL_MARGIN:  # Rounding along the way moves the last digits.
        return True
    coarse = max(key, answer, key=lambda number: number.step)
    if not coarse.value:  # 0.00 may stand for 0.001, but 0 does not stand for 9.1e-31.
        return gap < coarse.step < 1
    if gap == coarse.step:  # 0.66 is cut off where 0.67 is rounded.
        return coarse.step < 1 and gap <= size * 2 * _SMALL_MARGIN
    cut_off = gap < coarse.step and abs(coarse.value) < size
    return (gap <= coarse.step / 2 or cut_off) and gap <= size / 3
