"""The day that a question is about, as people spell it and programs save it."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Any

from curation.question_files.cells import is_placeholder, text, without_point
from stumper.errors import InputError
from stumper.tables import Garbled

DAY_FIRST, MONTH_FIRST = "date_day_first", "date_month_first"
Readings = dict[str, date]  # Under "" if the order of day and month is not in question.

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in range(3, 10)
}
_TIME = re.compile(
    r"(?:t|(?<!\d))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sd]t|[cew]et)\b)?(?: ?[+-]\d\d(?::?\d\d)?)?"
    r"|(?<=^\d{8})t\d{4,6}z?"
)
_FILLER = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|of|at)\b|(?<=\d)(?:st|nd|rd|th)\b"
)
_TOKEN = re.compile(r"[0-9]+|[^\W\d_年月日년월일]+")
_COUNTED = re.compile(r"([0-9]{5}|[0-9]{9,10}|[0-9]{12,13})(?:[.,][0-9]+)?")
# What each token is, by the tokens' shapes: Y four digits, n one or two, M a month's name.
_ORDERS = {
    "Y": "y",
    "Yn": "ym",
    "nY": "my",
    "YM": "ym",
    "MY": "my",
    "Ynn": "ymd",
    "YMn": "ymd",
    "nMY": "dmy",
    "MnY": "mdy",
    "nMn": "dmy",
    "Mnn": "mdy",
}


@lru_cache(maxsize=4096)
def readings(typed: str) -> Readings:
    """Each day that the text can mean. A year, quarter or month alone means its first day."""
    plain = unicodedata.normalize("NFKC", typed).lower().strip("' ")
    if counted := _COUNTED.fullmatch(plain):
        return {"": _from_count(counted[1])}
    plain = _FILLER.sub(" ", _TIME.sub(" ", plain))
    plain = re.sub(r"^(\d{4,8})[.,]0+$", r"\1", plain)  # pandas writes 2024.0 in a gappy column.
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)? ?$", r"\1 \2 \3", plain)
    plain = re.sub(r"q([1-4])\b", lambda found: f" {int(found[1]) * 3 - 2} ", plain)
    tokens = _TOKEN.findall(plain)
    shape = "".join(map(_shape, tokens))
    if shape in ("nnY", "nnn"):
        orders = {DAY_FIRST: "dmy", MONTH_FIRST: "mdy"}
    elif re.fullmatch(r"[a-z]{3}-\d\d", plain) and shape == "Mn":  # How Excel saves a month.
        orders = {"": "my"}
    else:
        orders = {"": _ORDERS[shape]} if shape in _ORDERS else {}
    found = {}
    for name, order in orders.items():
        with suppress(ValueError):
            found[name] = _day(dict(zip(order, tokens, strict=True)))
    return found


def _shape(token: str) -> str:
    if token.isascii() and token.isdigit():
        return {1: "n", 2: "n", 4: "Y"}.get(len(token), "?")
    return "M" if token in _MONTHS else "?"


def _day(parts: dict[str, str]) -> date:
    year, month = int(parts["y"]), parts.get("m", "1")
    if len(parts["y"]) == 1:
        raise ValueError
    if len(parts["y"]) == 2:  # The pivot of POSIX and of Python's %y.
        year += 2000 if year < 69 else 1900
    return date(year, _MONTHS.get(month) or int(month), int(parts.get("d", 1)))


def _from_count(digits: str) -> date:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if len(digits) == 5:
        return date(1899, 12, 30) + timedelta(days=int(digits))
    return date(1970, 1, 1) + timedelta(seconds=int(digits) // (1000 if len(digits) > 10 else 1))


def spelled_date(cell: Any) -> str:
    if isinstance(cell, Garbled) and cell.day:
        return cell.day.isoformat()
    typed = "" if is_placeholder(cell) else text(cell, "date", 100)
    return "" if typed == "NaT" else typed


class Dates:
    """Settles 01/02/2024 by the other dates of its column."""

    def __init__(self, column: Iterable[tuple[int, str]]) -> None:
        self._column = column  # Read only if some date needs it.

    def read(self, cell: Any, field: str) -> date | None:
        if not (typed := spelled_date(cell)):
            return None
        found = readings(typed)
        if not found:
            raise InputError(
                f'The date "{typed}" cannot be read. Write it as 2024-03-31, 2024-03 or 2024, '
                "or leave its column out (--column date=)."
            )
        if "" in found:
            return found[""]
        if field in (DAY_FIRST, MONTH_FIRST):
            if field not in found:
                raise InputError(f'The date "{typed}" does not fit the field {field}.')
            return found[field]
        days = set(found.values())
        if len(found) == 2 and len(days) == 1:
            return days.pop()
        if len(self._proofs) == 1:
            return found[next(iter(self._proofs))]
        raise InputError(self._doubt(typed, found))

    def _doubt(self, typed: str, found: Readings) -> str:
        if self._proofs:
            return (
                f'The date "{typed}" is in a column of mixed order: the day comes first in '
                f"{self._proofs[DAY_FIRST]}, and the month in {self._proofs[MONTH_FIRST]}."
            )
        options = ", or ".join(f"{day.day} {day:%B %Y} ({field})" for field, day in found.items())
        return (
            f'The date "{typed}" could mean {options}, and no other date settles it. '
            "Give its column the name in brackets that applies, or map it to that field."
        )

    @cached_property
    def _proofs(self) -> dict[str, str]:
        """For each order, the first date that can be read in no other."""
        proofs: dict[str, str] = {}
        for row, typed in self._column:
            if len(found := readings(typed)) == 1 and "" not in found:
                proofs.setdefault(next(iter(found)), f'row {row} ("{typed}")')
        return proofs


def year_and_month(year: Any, month: Any) -> date | None:
    """A year's column also holds such things as "2nd year", so what is no date is passed over."""
    with suppress(InputError):
        year, month = (without_point(spelled_date(cell)) for cell in (year, month))
        if re.fullmatch(r"[12][0-9]{3}", year):
            return (readings(f"{year} {month}") or readings(month) or readings(year)).get("")
    return None
