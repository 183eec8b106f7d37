"""Records as Parquet that Hugging Face `datasets` reads with the types of HLE's data set."""

import json
from base64 import b64decode
from collections.abc import Iterable, Iterator
from typing import IO, Any

from curation.exports import COLUMNS, Record, in_json

BATCH_BYTES = 2 << 20
LONG_COLUMNS = ("question", "image", "rationale", "rationale_image", "image_description")
STRING = {"dtype": "string", "_type": "Value"}


def write_parquet(records: Iterable[Record], file: IO[bytes]) -> Iterator[None]:
    """It pauses after each group of rows, so that the caller can pass on what is written."""
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    picture = pyarrow.struct([("bytes", pyarrow.binary()), ("path", pyarrow.string())])
    special: dict[str, tuple[Any, dict[str, Any]]] = {
        "image_preview": (picture, {"_type": "Image"}),
        "rationale_image": (picture, {"_type": "Image"}),
        # Every version of `datasets` reads a Sequence. Only the later ones read a List.
        "alternatives": (pyarrow.list_(pyarrow.string()), {"feature": STRING, "_type": "Sequence"}),
        "tolerance": (pyarrow.float64(), {"dtype": "float64", "_type": "Value"}),
    }
    kinds = {name: special.get(name, (pyarrow.string(), STRING)) for name in COLUMNS}
    features = {name: feature for name, (_, feature) in kinds.items()}
    schema = pyarrow.schema(
        [(name, kind) for name, (kind, _) in kinds.items()],
        {"huggingface": json.dumps({"info": {"features": features}})},
    )
    with ParquetWriter(file, schema, write_statistics=False) as writer:
        for batch in _batches(records):
            columns = [_column([row[each.name] for row in batch], each.type) for each in schema]
            writer.write_batch(pyarrow.RecordBatch.from_arrays(columns, schema=schema))
            yield


def _column(values: list[Any], kind: Any) -> Any:
    """As `pyarrow.array`, which loads pandas if it is installed: 50 MB more."""
    import numpy as np
    import pyarrow

    def offsets(parts: list[Any]) -> Any:
        return np.cumsum([0, *map(len, parts)], dtype=np.int32)

    is_given = np.array([each is not None for each in values], bool)
    buffers: list[Any] = [np.packbits(is_given, bitorder="little")]
    children = None
    if pyarrow.types.is_struct(kind):
        children = [_column([each and each[f.name] for each in values], f.type) for f in kind]
    elif pyarrow.types.is_list(kind):
        buffers.append(offsets(values))
        children = [_column([item for each in values for item in each], kind.value_type)]
    elif pyarrow.types.is_floating(kind):
        buffers.append(np.array([each or 0 for each in values], np.float64))
    else:
        parts = [each.encode() if isinstance(each, str) else each or b"" for each in values]
        buffers += [offsets(parts), b"".join(parts)]
    wrapped = [pyarrow.py_buffer(each) for each in buffers]
    return pyarrow.Array.from_buffers(kind, len(values), wrapped, children=children)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """By size, since one row may hold megabytes of image."""
    batch, size = [], 0
    for row in records:
        size += 500 + sum(len(row[name] or "") for name in LONG_COLUMNS)
        row["image_preview"] = _picture(row["image"])
        row["rationale_image"] = _picture(row["rationale_image"])
        batch.append(row | in_json(row, "tags"))
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _picture(data_uri: str | None) -> dict[str, Any] | None:
    return {"bytes": b64decode(data_uri.partition(",")[2]), "path": None} if data_uri else None
