"""Tables in the formats that people send, and CSV that is safe to send back."""

from collections.abc import Iterator
from pathlib import Path

from stumper.errors import InputError
from stumper.tables.cells import Garbled, Number
from stumper.tables.columns import NoHeaderError, Recogniser, Row, column_name
from stumper.tables.delimited import csv_lines, read_delimited
from stumper.tables.excel import read_excel
from stumper.tables.json_rows import parse_json, read_json
from stumper.tables.parquet import read_parquet

__all__ = [
    "SUFFIXES",
    "Garbled",
    "NoHeaderError",
    "Number",
    "column_name",
    "csv_lines",
    "parse_json",
    "read_rows",
]

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": read_excel,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".parquet": read_parquet,
}
SUFFIXES = tuple(_READERS)


def read_rows(path: Path, recognises: Recogniser) -> Iterator[Row]:
    """Each row that is not empty, with its number, keyed by lower_snake_case column names.

    `recognises` tells the header from title rows. Numbers arrive as text (`Number` where the
    format has types), so that they keep their spelling. Booleans, lists and objects stay what
    they are, and a missing value is None or "".
    """
    try:
        path.stat()
        if (reader := _READERS.get(path.suffix.lower())) is None:
            raise InputError(
                f"{path.name} is not a table that can be read. Use {', '.join(SUFFIXES)}."
            )
        yield from reader(path, recognises)
    except UnicodeDecodeError:
        raise InputError(
            f'{path.name} is not UTF-8 text. Save it again as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror or error}.") from None
