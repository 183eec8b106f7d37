"""Finding the header of a grid, and naming its cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from operator import itemgetter
from typing import Any

from stumper.errors import InputError

Row = tuple[int, dict[str, Any]]
Recogniser = Callable[[set[str]], bool]

MAX_HEADER_ROW = 50

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


class NoHeaderError(InputError):
    """No row has the columns that the caller needs."""

    def __init__(self, grids: Iterable[Sequence[Sequence[Any]]]) -> None:
        """`grids` are the top rows of each sheet, or of each way to split the file."""
        _, self.titles = max(map(_likely_header, grids), key=itemgetter(0), default=(0, []))
        found = ", ".join(self.titles)
        super().__init__(
            f"The expected columns are missing. Found: {found[:300]!r}."
            if found
            else "The file is empty."
        )


def _likely_header(grid: Sequence[Sequence[Any]]) -> tuple[int, list[str]]:
    """How many rows share one width, and the first row that is as wide."""
    rows = [[str(cell)[:200] for cell in row if not is_blank([cell])] for row in grid]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return count, next((row for row in rows if len(row) >= width), [])


def column_name(title: str) -> str:
    return _WORD_BREAK.sub("_", title).strip("_").lower()


def column_names(titles: Iterable[Any], number: int) -> list[str]:
    names = [column_name(str(title or "")) for title in titles]
    seen = set()
    for name in filter(None, names):
        if name in seen:
            raise InputError(f'Row {number}: two columns are named "{name}". Rename one.')
        seen.add(name)
    return names


def is_blank(cells: Iterable[Any]) -> bool:
    for cell in cells:
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def find_header(rows: Iterable[Sequence[Any]], recognises: Recogniser) -> int | None:
    """The number of the header row, counting from 1."""
    for number, cells in enumerate(rows, 1):
        names = {column_name(cell[:200]) for cell in cells if isinstance(cell, str)} - {""}
        if names and recognises(names):
            return number
    return None


def name_cells(rows: Iterator[Sequence[Any]], header_row: int) -> Iterator[Row]:
    header = next(islice(rows, header_row - 1, None))
    names = column_names(header, header_row)
    while not str(header[len(names) - 1] or "").strip():
        names.pop()
    for number, cells in enumerate(rows, header_row + 1):
        if is_blank(cells) or cells == header:  # Joined files repeat their header.
            continue
        if not is_blank(cells[len(names) :]):
            raise InputError(
                f"Row {number}: there are more cells than the header has columns. "
                "Name every column, and put quotes around text that contains the separator."
            )
        row = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        row.pop("", None)
        yield number, row
