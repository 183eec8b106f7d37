"""Years, quarters and months, each numbered from the start of 1970."""

from datetime import date
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from grading.metrics.outcomes import Integers, Mask

Days = NDArray[np.datetime64]  # NaT where a question has no date.


class Period(StrEnum):
    YEAR = "year"
    QUARTER = "quarter"
    MONTH = "month"

    @property
    def months(self) -> int:
        return {"year": 12, "quarter": 3, "month": 1}[self]

    def numbers(self, days: Days) -> Integers:
        return days.astype("datetime64[M]").astype(np.intp) // self.months

    def first_days(self, numbers: Integers) -> Days:
        return (numbers * self.months).astype("datetime64[M]").astype("datetime64[D]")

    def label(self, number: int) -> str:
        years, month = divmod(number * self.months, 12)
        part = {"year": "", "quarter": f" Q{month // 3 + 1}", "month": f"-{month + 1:02}"}[self]
        return f"{1970 + years}{part}"


def precision_of(days: Days) -> Period | None:
    """Dates that all begin a year are taken as years, and so on. None if they are days."""
    known = days[~np.isnat(days)]
    return next((p for p in Period if (p.first_days(p.numbers(known)) == known).all()), None)


def possible_periods(days: Days) -> list[Period]:
    """Those that are no finer than the dates, the longest first."""
    finest = precision_of(days) or Period.MONTH
    return [period for period in Period if period.months >= finest.months]


def usual_period(days: Days) -> Period:
    """The longest that parts the dates."""
    known = days[~np.isnat(days)]
    parting = (p for p in Period if len(known) and np.ptp(p.numbers(known)))
    return next(parting, Period.YEAR)


def sides_of(days: Days, cutoff: date) -> tuple[Mask, Mask]:
    """Up to the cut-off, and after it. A year or month that it falls within is on neither side."""
    last_days, day = days.copy(), np.datetime64(cutoff)
    if period := precision_of(days):
        known = ~np.isnat(days)
        last_days[known] = period.first_days(period.numbers(days[known]) + 1) - 1
    return last_days <= day, days > day
