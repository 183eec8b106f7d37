"""Unpacking a zipped data set, whose names and sizes cannot be trusted."""

import lzma
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from stumper.errors import InputError

MAX_ENTRIES = 1000
MAX_BYTES = 20 * 10**9
MAX_RATIO = 200  # Text packs to about a quarter.
ALWAYS_ALLOWED_BYTES = 10**7
UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def unpack(archive: Path | IO[bytes], into: Path) -> Path:
    """Write the corpus, queries and judgements into an empty folder, and return that folder."""
    try:
        with zipfile.ZipFile(archive) as packed:
            for name, entry in _wanted(packed.infolist()).items():
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                # `zipfile` stops at the declared size, so a false one gains nothing.
                with packed.open(entry) as source, (into / name).open("xb") as target:
                    shutil.copyfileobj(source, target)
    except InputError:
        raise
    except (*UNREADABLE, OSError) as error:
        raise InputError(f"The zip file cannot be unpacked: {error}.") from None
    return into


def _wanted(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """By their new names, which keep nothing of an entry's folders."""
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"The zip file has over {MAX_ENTRIES:,} entries. Zip one data set.")
    wanted = {}
    for entry in entries:
        path = PurePosixPath(entry.filename.replace("\\", "/").lower())
        if entry.filename.endswith(("/", "\\")) or path.name.startswith("."):
            continue
        if path.parent.name == "qrels":
            name = f"qrels/{path.name}"
        elif path.stem in ("corpus", "queries", "qrels"):
            name = path.name
        else:
            continue
        if name in wanted:
            raise InputError(f"The zip file holds {name} twice. Zip one data set.")
        wanted[name] = entry
    if not wanted:
        raise InputError("The zip file holds no corpus.jsonl, queries.jsonl or qrels/test.tsv.")
    size = sum(entry.file_size for entry in wanted.values())
    packed_size = sum(entry.compress_size for entry in wanted.values())
    if size > min(MAX_BYTES, max(MAX_RATIO * packed_size, ALWAYS_ALLOWED_BYTES)):
        raise InputError(
            f"The zip file would unpack to {size:,} bytes. The limit is {MAX_BYTES // 10**9} GB, "
            f"and {MAX_RATIO} times its packed size."
        )
    return wanted
