"""CSV and TSV, in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from stumper.errors import InputError
from stumper.tables.columns import (
    MAX_HEADER_ROW,
    NoHeaderError,
    Recogniser,
    Row,
    find_header,
    name_cells,
)

MAX_CELL_LENGTH = 32 * 1024 * 1024  # Room for an image as a data URI.

# What a spreadsheet would run. Text that only looks guarded already is guarded again, so that
# reading can always take one apostrophe off.
_NEEDS_GUARD = re.compile(
    r"""'*+(?:
        [\t\r]
      | \s*+
        (?! [+-](?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?\Z )  # A plain number.
        (?! [=+@-]++'[^']*+\Z )                               # A quoted sign, as in '+'.
        [=+@-]
    )""",
    re.VERBOSE,
)


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """One CSV record at a time. An apostrophe keeps a would-be formula as text."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([header], rows):
        writer.writerow(map(_guard, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _guard(value: Any) -> str:
    text = "" if value is None else str(value)
    return "'" + text if _NEEDS_GUARD.match(text) else text


def _unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _NEEDS_GUARD.match(text, 1) else text


def read_delimited(path: Path, recognises: Recogniser) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL_LENGTH)
    with path.open(encoding="utf-8-sig", newline="") as file:
        tops = {delimiter: _top(file, delimiter) for delimiter in ",;\t"}
        headers = [
            (number, delimiter)
            for delimiter, top in tops.items()
            if (number := find_header(top, recognises))
        ]
        if not headers:
            raise NoHeaderError(tops.values())
        number, delimiter = max(headers, key=lambda at: (-at[0], len(tops[at[1]][at[0] - 1])))
        # In a file typed as `a, "b, c"`, the space comes before the opening quote.
        spaced = any(title.startswith(" ") for title in tops[delimiter][number - 1])
        yield from name_cells(_records(file, delimiter, spaced, number), number)


def _top(file: TextIO, delimiter: str) -> list[list[str]]:
    file.seek(0)
    rows = []
    with suppress(csv.Error):  # The wrong delimiter, or a fault that reading will report.
        for cells in islice(csv.reader(file, delimiter=delimiter), MAX_HEADER_ROW):
            rows.append([cell[:200] for cell in cells])
    return rows


def _records(file: TextIO, delimiter: str, spaced: bool, header_row: int) -> Iterator[list[str]]:
    file.seek(0)
    yield from islice(csv.reader(file, delimiter=delimiter), header_row - 1)
    number = header_row
    try:
        # Strict, or a quote left open would swallow the rows after it.
        for cells in csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=True):
            yield [_unguard(cell) for cell in cells]
            number += 1
    except csv.Error as error:
        raise InputError(
            f"Row {number}: a quoted cell does not end properly ({error}). "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None
