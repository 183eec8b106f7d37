"""Finding a data set's three files in what a person gave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from grading.retrieval.methods import beir


@contextmanager
def reading(source: Path | IO[bytes], split: str | None) -> Iterator[beir.Dataset]:
    """From a folder or a zip. The corpus can be read until the block ends."""
    if isinstance(source, Path) and not source.is_file():
        yield beir.read_beir(source, split)
        return
    from grading.retrieval.methods.archives import unpack

    with TemporaryDirectory(prefix="stumper-import-") as folder:
        yield beir.read_beir(unpack(source, Path(folder)), split)
