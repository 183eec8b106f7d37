"""Reading a payment service's results: PayPal's transaction log, or our plain CSV filled in."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from reviewers.money import to_major
from stumper.errors import InputError
from stumper.tables import NoHeaderError, read_rows

MAX_RESULTS = 20_000
# Each column's names. The first that a file has is used.
COLUMNS = {
    "reference": ("unique_identifier", "customer_id", "ref_id", "sender_item_id", "id"),
    "status": ("transaction_status", "status"),
    "amount": ("payout_amount", "amount"),
    "currency": ("currency_code", "currency"),
    "transaction_id": ("transaction_id",),
    "reason": ("reason_code", "error_enum", "reason"),
}
REQUIRED = ("reference", "status", "amount")
SIGNS = {
    "$": {"USD", "CAD", "AUD", "SGD"},
    "€": {"EUR"},
    "£": {"GBP"},
    "¥": {"JPY", "CNY"},
    "₹": {"INR"},
    "₩": {"KRW"},
}
_MARK = rf"[A-Z]{{3}}|[{''.join(SIGNS)}]"
# No currency of ours has three decimals, so a mark before three digits can only group them.
_AMOUNT = re.compile(
    rf"(?:{_MARK}|\s)*+"
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<group>[,.'’\s])(?:\d{2,3}(?P=group))*\d{3})"
    r"(?:(?!(?P=group))[.,](?P<fraction>\d{1,2}))?"
    rf"(?:{_MARK}|\s)*+"
)


class Result(NamedTuple):
    row: int
    reference: str
    status: str
    amount: str
    currency: str = ""
    transaction_id: str = ""
    reason: str = ""

    def is_for(self, minor: int, currency: str) -> bool:
        """Whether the row states just this sum, in any of the usual spellings."""
        if not (found := _AMOUNT.fullmatch(self.amount.upper().replace("US$", "USD"))):
            return False
        marks = [*re.findall(_MARK, found[0]), self.currency.upper() or currency]
        whole = re.sub(r"\D", "", found["whole"])
        stated = Decimal(f"{whole}.{found['fraction'] or 0}")
        return stated == to_major(minor, currency) and all(
            currency in SIGNS.get(mark, {mark}) for mark in marks
        )


def _has_columns(names: set[str]) -> bool:
    return all(names.intersection(COLUMNS[column]) for column in REQUIRED)


def _cell(row: dict[str, Any], column: str) -> str:
    value = next((row[name] for name in COLUMNS[column] if name in row), None)
    words = "" if value is None else " ".join(str(value).split())
    return "".join(filter(str.isprintable, words[:100]))


def read_results(path: Path) -> list[Result]:
    results = []
    try:
        for number, row in read_rows(path, _has_columns):
            if not _has_columns(set(row)):
                raise NoHeaderError([list(row)])
            result = Result(number, **{column: _cell(row, column) for column in COLUMNS})
            if result.reference or result.status:  # A line of totals has neither.
                results.append(result._replace(reference=result.reference.upper()))
            if len(results) > MAX_RESULTS:
                raise InputError(f"The file has over {MAX_RESULTS:,} rows. Split it.")
    except NoHeaderError as error:
        raise InputError(
            f"{error} Results need the columns id (or Unique Identifier), status and amount."
        ) from None
    if not results:
        raise InputError("The file has no rows below its header.")
    return results
