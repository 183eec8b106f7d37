"""A release as files. Each is streamed, and each export goes on record."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from zipfile import ZipFile

from curation.exports import as_csv, as_json_lines, release_records
from curation.models import Release
from curation.releases.card import DATA_FILE, change_log_lines, data_card
from curation.releases.parquet import write_parquet
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.batching import batches
from stumper.errors import InputError


class Format(NamedTuple):
    media_type: str
    parts: Callable[[Release], Iterator[bytes]]


class Pipe:
    """A file that cannot seek, and holds what is written only until it is taken."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    close = flush

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _write_files(release: Release, create: Callable[[str], IO[bytes]]) -> Iterator[None]:
    for name, lines in (
        ("README.md", [data_card(release)]),
        ("CHANGELOG.md", change_log_lines(release)),
    ):
        with create(name) as file:
            file.writelines(line.encode() for line in lines)
    with create(DATA_FILE) as file:
        yield from write_parquet(release_records(release), file)


def _as_zip(release: Release) -> Iterator[bytes]:
    pipe = Pipe()
    with ZipFile(pipe, "w") as archive:
        for _ in _write_files(release, lambda name: archive.open(name, "w", force_zip64=True)):
            yield pipe.take()
    yield pipe.take()


def _encoded(lines: Iterator[str]) -> Iterator[bytes]:
    return ("".join(batch).encode() for batch in batches(lines, 5))


FORMATS = {
    "zip": Format("application/zip", _as_zip),
    "jsonl": Format("application/jsonl", lambda r: _encoded(as_json_lines(release_records(r)))),
    "csv": Format("text/csv; charset=utf-8", lambda r: _encoded(as_csv(release_records(r)))),
}


def export_file(actor: User, release: Release, format_name: str) -> Iterator[bytes]:
    record(actor, "release.exported", release, format=format_name)
    return FORMATS[format_name].parts(release)


def export_folder(actor: User, release: Release, folder: Path) -> None:
    """All of it or none. Files that were there already could be published with it by mistake."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already. Name a new or an empty folder.")
    record(actor, "release.exported", release, format="hf")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:

        def create(name: str) -> IO[bytes]:
            path = Path(scratch, name)
            path.parent.mkdir(exist_ok=True)
            return path.open("wb")

        for _ in _write_files(release, create):
            pass
        for path in list(Path(scratch).iterdir()):
            path.rename(folder / path.name)
