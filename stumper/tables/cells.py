"""Values that a plain string would misrepresent."""

from dataclasses import dataclass
from datetime import date


class Number(str):
    """A value that its file marks as a number, in the spelling that it has there."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Garbled:
    """A cell whose text the spreadsheet lost. It is an error only if its column is used."""

    reason: str
    day: date | None = None  # If it shows a month or a year, which a column of dates can use.

    def __str__(self) -> str:
        return self.reason
