"""Finding the question file in a folder or a zip."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stumper.errors import InputError
from stumper.tables import SUFFIXES, read_rows

MAX_ARCHIVE_FILES = 100_000
MAX_UNPACKED_BYTES = 2 * 1024**3
_MAX_DEPTH = 3
_CLUTTER = (".", "__MACOSX", "~$")


@contextmanager
def question_file(path: Path, recognises: Callable[[set[str]], bool]) -> Iterator[Path]:
    if path.is_dir():
        yield _find(path, recognises)
    elif path.suffix.lower() == ".zip":
        import tempfile

        with tempfile.TemporaryDirectory(prefix="stumper-import-") as folder:
            _unpack(path, folder)
            yield _find(Path(folder), recognises)
    else:
        yield path


def _unpack(path: Path, folder: str) -> None:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ARCHIVE_FILES:
                raise InputError(f"The zip holds more than {MAX_ARCHIVE_FILES:,} files.")
            # zipfile writes no more than the stated sizes, no links, and nothing outside `folder`.
            if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
                raise InputError(f"The zip unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB.")
            for entry in entries:
                entry.filename = entry.filename.replace("\\", "/")  # As Windows PowerShell writes.
                archive.extract(entry, folder)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot unpack {path.name}: {error.strerror or error}.") from None
    except Exception as error:  # Each compression method has its own errors.
        raise InputError(f"{path.name} is damaged, has a password or is not a zip.") from error


def _find(folder: Path, recognises: Callable[[set[str]], bool]) -> Path:
    """The question file nearest the top."""
    first_table = None
    for depth in range(_MAX_DEPTH):
        tables = [
            path
            for path in sorted(folder.glob("*/" * depth + "*"))
            if path.suffix.lower() in SUFFIXES
            and not any(part.startswith(_CLUTTER) for part in path.relative_to(folder).parts)
            and path.is_file()
        ]
        found = [path for path in tables if _holds_questions(path, recognises)]
        if len(found) > 1:
            names = ", ".join(str(path.relative_to(folder)) for path in found[:10])
            raise InputError(f"There are several question files ({names}). Import one at a time.")
        if found:
            return found[0]
        first_table = first_table or next((path for path in tables if path.suffix != ".txt"), None)
    if first_table is None:
        raise InputError(f"There is no question file ({', '.join(SUFFIXES)}) in it.")
    return first_table  # Reading it will say what is wrong with it.


def _holds_questions(path: Path, recognises: Callable[[set[str]], bool]) -> bool:
    try:
        return recognises(set(next(read_rows(path, recognises))[1]))
    except (InputError, StopIteration):
        return False
