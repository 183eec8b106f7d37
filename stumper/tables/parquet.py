"""Parquet, a few rows at a time because cells may hold images."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from stumper.errors import InputError
from stumper.tables.cells import Number
from stumper.tables.columns import Recogniser, Row, column_names, is_blank

_BATCH_ROWS = 64
MAX_RATIO = 200  # Text packs to about a quarter.
ALWAYS_ALLOWED_BYTES = 100 * 1024 * 1024


def read_parquet(path: Path, recognises: Recogniser) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            _refuse_bomb(path, file.metadata)
            names = column_names(file.schema_arrow.names, 1)
            rows = (
                cells
                for batch in file.iter_batches(_BATCH_ROWS, use_threads=False)
                for cells in zip(*map(_values, batch.columns), strict=True)
            )
            for number, cells in enumerate(rows, 1):
                if not is_blank(cells):
                    yield number, dict(zip(names, cells, strict=True))
    except pyarrow.ArrowException as error:
        raise InputError(f"{path.name} is damaged or is not a Parquet file.") from error


def _refuse_bomb(path: Path, metadata: Any) -> None:
    size = sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups))
    if size > max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size):
        raise InputError(f"{path.name} unpacks to over {MAX_RATIO} times its size.")


def _values(column: Any) -> list[Any]:
    if column.type == "float":  # Widened directly, a 32-bit 0.1 is 0.10000000149011612.
        column = column.cast("string").cast("double")
    return [_spelled(value) for value in column.to_pylist()]


def _spelled(value: Any) -> Any:
    if type(value) in (int, float, Decimal):
        return Number(value) if value == value else None  # NaN is pandas' missing value.
    if type(value) is list:
        return [_spelled(item) for item in value]
    return value
