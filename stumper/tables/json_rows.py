"""JSON and JSON Lines, told apart by content because their suffixes are often swapped."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from stumper.errors import InputError
from stumper.tables.cells import Number
from stumper.tables.columns import Recogniser, Row, column_name, column_names, is_blank

_CHUNK = 1 << 20
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(
    parse_int=Number,
    parse_float=Number,
    parse_constant=lambda name: None if name == "NaN" else Number(name),  # pandas' missing value
    strict=False,
)


def parse_json(text: str) -> Any:
    """Like `json.loads`, but numbers keep their spelling."""
    return _DECODER.decode(text)


def read_json(path: Path, recognises: Recogniser) -> Iterator[Row]:
    titles: tuple[str, ...] = ()
    names: list[str] | None = None
    with path.open(encoding="utf-8-sig") as file:
        for number, row in _values(file, recognises, lines=path.suffix.lower() != ".json"):
            if not isinstance(row, dict):
                raise InputError(f'Row {number}: expected an object, such as {{"name": "value"}}.')
            if is_blank(row.values()):
                continue
            if tuple(row) != titles:
                titles = tuple(row)
                names = column_names(titles, number)
                if tuple(names) == titles:
                    names = None
            yield number, dict(zip(names, row.values(), strict=True)) if names else row


def _values(file: TextIO, recognises: Recogniser, *, lines: bool) -> Iterator[tuple[int, Any]]:
    start = file.read(_CHUNK).lstrip()
    file.seek(0)
    if start.startswith("["):
        return _array_items(file)
    first_line, _, rest = start.partition("\n")
    whole = first_line.rstrip().endswith("}")
    if not start or (whole and rest.strip()) or (lines and first_line.rstrip() != "{"):
        return _lines(file)
    text = file.read()
    try:
        document, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
    except (json.JSONDecodeError, RecursionError) as error:
        raise _invalid(f"Line {getattr(error, 'lineno', 1)}", error) from None
    if text[end:].strip():
        file.seek(0)
        return _lines(file)
    return enumerate(_unwrap(document, recognises), 1)


def _unwrap(document: Any, recognises: Recogniser) -> list[Any]:
    """The rows of `{"data": [row, ...]}` or `{id: row, ...}`. Anything else is one row."""

    def is_row(value: Any) -> bool:
        return isinstance(value, dict) and recognises(set(map(column_name, value)))

    if not isinstance(document, dict) or is_row(document):
        return [document]
    tables = {
        name: rows
        for name, rows in document.items()
        if isinstance(rows, list) and any(map(is_row, rows))
    }
    if len(tables) > 1:
        raise InputError(f"The file holds several tables ({', '.join(tables)}). Keep one.")
    if tables:
        return tables.popitem()[1]
    if any(map(is_row, document.values())):
        return [{"id": key} | row if is_row(row) else row for key, row in document.items()]
    return [document]


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file, 1):
        if line := line.strip():
            try:
                value, end = _DECODER.raw_decode(line)
                if end < len(line):
                    raise json.JSONDecodeError("Expecting one object on each line", line, end)
            except (json.JSONDecodeError, RecursionError) as error:
                raise _invalid(f"Row {number}", error) from None
            yield number, value


def _array_items(file: TextIO) -> Iterator[tuple[int, Any]]:
    text, at = "", 0

    def read_more() -> bool:
        nonlocal text, at
        more = file.read(max(_CHUNK, len(text) - at))  # Doubling keeps a huge item linear.
        text, at = text[at:] + more, 0
        return bool(more)

    def peek() -> str:
        nonlocal at
        while (space := _SPACE.match(text, at)) and (at := space.end()) == len(text):
            if not read_more():
                break
        return text[at : at + 1]

    peek()
    at += 1
    number = 0
    while peek() != "]":
        number += 1
        while True:
            try:
                value, at = _DECODER.raw_decode(text, at)
                break
            except (json.JSONDecodeError, RecursionError) as error:
                if not read_more():
                    raise _invalid(f"Row {number}", error) from None
        yield number, value
        if peek() == ",":
            at += 1
        elif peek() != "]":
            raise InputError(f'Row {number}: not valid JSON ("," or "]" should follow it).')
    at += 1
    if peek():
        raise InputError("Not valid JSON: there is more text after the end of the array.")


def _invalid(where: str, error: Exception) -> InputError:
    cause = getattr(error, "msg", "Nested too deeply").removesuffix(" at").removesuffix(" starting")
    return InputError(f"{where}: not valid JSON ({cause}).")
