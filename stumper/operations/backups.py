"""A site in one zip file: its rows as a SQLite database, whatever it runs on, and its files."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connections
from django.utils import timezone

from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.models import Endpoint
from stumper.operations.copying import copy_rows, sqlite_file
from stumper.operations.schema import migrate

FORMAT = 1
MANIFEST, DATABASE, FILES = "stumper-backup.json", "database.sqlite3", "files/"


def back_up(path: Path) -> None:
    """The file appears only when it is whole, and only its owner can read it."""
    if path.exists():
        raise InputError(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with NamedTemporaryFile(dir=path.parent, suffix=".unfinished", delete=False) as draft:
        try:
            with ZipFile(draft, "w") as archive:
                _write(archive)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).rename(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def _write(archive: ZipFile) -> None:
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "at": timezone.now().isoformat()}))
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        _snapshot(Path(folder, DATABASE))
        archive.write(Path(folder, DATABASE), DATABASE, ZIP_DEFLATED, compresslevel=1)
    # A file is stored before the row that names it, so none of the snapshot's is missed.
    for name in _stored_names():
        with (
            suppress(FileNotFoundError),  # An upload that has been cleared away since.
            default_storage.open(name) as file,
            archive.open(FILES + name, "w", force_zip64=True) as entry,
        ):
            shutil.copyfileobj(file, entry)


def _snapshot(path: Path) -> None:
    site = connections["default"]
    if site.vendor == "sqlite":
        site.cursor().execute("VACUUM INTO %s", [str(path)])  # Only reads, so writers go on.
        return
    with sqlite_file(path) as copy:
        migrate(copy)
        copy_rows(site, copy)


def _stored_names(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from _stored_names(f"{folder}{name}/")


def restore(path: Path) -> None:
    """The rows go in last and at once, so a restore that fails can be run again."""
    if any(model.objects.exists() for model in (User, Benchmark, Endpoint)):
        raise InputError(
            "This site holds data, which a restore would replace. "
            "Set STUMPER_DATA_DIR, and DATABASE_URL if you use it, to new and empty ones."
        )
    try:
        with ZipFile(path) as archive, TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            _check_format(archive)
            with sqlite_file(Path(archive.extract(DATABASE, folder))) as copy:
                migrate(copy)
                _restore_files(archive)
                copy_rows(copy, connections["default"])
    except (BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged, or is not a backup: {error}") from None
    if (site := connections["default"]).vendor == "postgresql":
        # Until it has statistics on the new rows, some pages take many times as long.
        site.cursor().execute("VACUUM ANALYZE")


def _check_format(archive: ZipFile) -> None:
    if not {MANIFEST, DATABASE} <= set(archive.namelist()):
        raise InputError(f"{archive.filename} was not made by `stumper backup`.")
    if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
        raise InputError("This backup comes from a later version of Stumper. Upgrade to open it.")


def _restore_files(archive: ZipFile) -> None:
    for entry in archive.namelist():
        if entry.startswith(FILES):
            name = entry.removeprefix(FILES)
            default_storage.delete(name)
            with archive.open(entry) as file:
                default_storage.save(name, File(file))
