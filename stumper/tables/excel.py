"""Excel workbooks, with each cell read as nearly as possible as it was typed."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

from stumper.errors import InputError
from stumper.tables.cells import Garbled, Number
from stumper.tables.columns import (
    MAX_HEADER_ROW,
    NoHeaderError,
    Recogniser,
    Row,
    find_header,
    name_cells,
)

MAX_UNPACKED_BYTES = 500 * 1024 * 1024

_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?")
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|\\.')


def read_excel(path: Path, recognises: Recogniser) -> Iterator[Row]:
    try:
        with closing(_open(path)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tops = {sheet: list(islice(_grid(sheet), MAX_HEADER_ROW)) for sheet in sheets}
            headers = {
                sheet: number
                for sheet, top in tops.items()
                if (number := find_header(top, recognises))
            }
            if not headers:
                raise NoHeaderError(tops.values())
            if len(headers) > 1:
                titles = ", ".join(sheet.title for sheet in headers)
                raise InputError(f"Several sheets have these columns ({titles}). Keep one.")
            sheet, number = headers.popitem()
            yield from name_cells(_grid(sheet), number)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(
            f"{path.name} is damaged, has a password or is not an Excel workbook. "
            "Save it again as .xlsx."
        ) from error


def _open(path: Path) -> Any:
    import zipfile

    import openpyxl

    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path.name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB.")
    with warnings.catch_warnings(action="ignore"):  # They concern styles, which we do not use.
        return openpyxl.load_workbook(path, read_only=True, data_only=True)


def _grid(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs record the wrong size.
    for cells in sheet.iter_rows():
        yield [_value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Garbled(f"the spreadsheet error {value}")
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, bool):
        return value
    style = _LITERALS.sub("", cell.number_format).lower()
    if isinstance(value, int | float):
        return _number(value, style)
    if isinstance(value, datetime.datetime) and "y" in style and "d" in style:
        return str(value).removesuffix(" 00:00:00")
    # Typing 1/2 or 3:4 makes one of these, and what was typed is gone.
    day = value.date() if isinstance(value, datetime.datetime) and "y" in style else None
    return Garbled(f"text that the spreadsheet turned into a date or time ({value})", day)


def _number(value: float, style: str) -> Number:
    """The number as it is shown, but never rounded."""
    if "%" in style:
        return Number(f"{value * 100:.15g}%")
    if "?/" in style and float(fraction := Fraction(value).limit_denominator(999)) == value:
        return Number(fraction)
    if digits := _FIXED_DIGITS.fullmatch(style):
        shown = f"{value:0{len(style)}.{len(digits[2] or '')}f}"
        if float(shown) == value:
            return Number(shown)
    return Number(value if isinstance(value, int) else f"{value:.15g}")
