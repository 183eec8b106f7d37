"""Finding a data set's three files in what a person gave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from grading.retrieval.methods import beir


@contextmanager
def reading(source: Path, split: str | None) -> Iterator[beir.Dataset]:
    """From a folder or a zip. The corpus can be read until the block ends."""
    with TemporaryDirectory(prefix="stumper-import-") as folder:
        if source.is_file() and source.suffix.lower() == ".zip":
            from grading.retrieval.methods.archives import unpack

            source = unpack(source, Path(folder))
        yield beir.read_beir(source, split)
