"""The image that a cell holds or points to."""

import base64
import re
from pathlib import Path
from typing import Any

from curation.question_files.cells import is_placeholder, structure, text
from stumper.errors import InputError
from stumper.images import Image, check_upload_size, clean_image

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_BASE64_PNG_OR_JPEG = ("iVBORw0KGgo", "/9j/")


class Pictures:
    """Reads images from cells, and from files in the question file's folder only."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def read(self, *cells: Any) -> Image | None:
        given = []
        for cell in map(structure, cells):
            given += cell if isinstance(cell, list) else [cell]
        found = [source for source in map(_source, given) if not is_placeholder(source)]
        if len(found) > 1:
            raise InputError("There are several images. Join them into one.")
        return self._image(found[0]) if found else None

    def _image(self, source: Any) -> Image:
        if isinstance(source, bytes):
            return clean_image(source)
        if isinstance(source, str) and source.lstrip().startswith(("data:", *_BASE64_PNG_OR_JPEG)):
            return clean_image(_decoded(source))
        name = text(source, "image's path", 1000)
        try:
            return clean_image(self._file(name))
        except InputError as error:
            raise InputError(f'"{name}": {error}') from None

    def _file(self, name: str) -> bytes:
        if _URL.match(name):
            raise InputError(
                "Images are not downloaded. Save it beside the file and give its path."
            )
        try:
            path = (self._folder / name.replace("\\", "/")).resolve()
            if not path.is_relative_to(self._folder):
                raise InputError("The image is outside the question file's folder.")
            if not path.is_file():
                raise InputError("The image is missing. Paths start at the question file's folder.")
            check_upload_size(path.stat().st_size)
            return path.read_bytes()
        except (OSError, RuntimeError):  # RuntimeError is a loop of links.
            raise InputError("The image cannot be read.") from None


def _source(cell: Any) -> Any:
    """Hugging Face stores an image as {bytes, path}."""
    if isinstance(cell, dict) and not cell.keys().isdisjoint(("bytes", "path")):
        return cell.get("bytes") or cell.get("path")
    return cell


def _decoded(source: str) -> bytes:
    check_upload_size(len(source) * 3 // 4 - 100)
    if "svg" in source[:20] and source.lstrip().startswith("data:"):
        raise InputError("SVG images are not accepted. Export it as PNG.")
    try:
        return base64.b64decode(source.rpartition(",")[2] + "==")
    except ValueError:
        raise InputError("The image's data URI is not valid base64.") from None
