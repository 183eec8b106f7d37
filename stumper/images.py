"""Uploaded images, made safe to store and fit to send to any model provider."""

from __future__ import annotations

import base64
import hashlib
import io
import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from stumper.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_UPLOAD_BYTES = 20 * 1024 * 1024
MAX_UPLOAD_PIXELS = 50_000_000
# Anthropic takes 5 MB of base64 and 8,000 pixels a side. OpenAI takes 30,000 patches of 32 by 32
# pixels, counting those that an edge cuts: this many pixels fit in any shape.
MAX_STORED_PIXELS = 30_000_000
MAX_STORED_BYTES = 3_700_000
MAX_STORED_SIDE = 8_000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_PLAIN_MODES = ("1", "L", "LA", "P", "RGB", "RGBA")
_ORIENTATION_TAG = 0x0112
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")


@dataclass(frozen=True)
class Image:
    data: bytes = field(repr=False)
    media_type: str

    @cached_property
    def name(self) -> str:
        extension = "png" if self.media_type == "image/png" else "jpg"
        return f"{hashlib.sha256(self.data).hexdigest()}.{extension}"


def media_type_of(name: str) -> str:
    return "image/png" if name.endswith(".png") else "image/jpeg"


def data_uri(name: str, data: bytes) -> str:
    return f"data:{media_type_of(name)};base64,{base64.b64encode(data).decode()}"


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise InputError(f"The image is larger than {MAX_UPLOAD_BYTES >> 20} MB.")


def clean_image(data: bytes) -> Image:
    """An upright PNG or JPEG with no metadata. Cleaning it again changes nothing."""
    check_upload_size(len(data))
    picture, turned = _decode(data)
    is_photo = picture.format in ("JPEG", "MPO")
    if not turned and picture.mode in _PLAIN_MODES and _longest_side(picture) >= max(picture.size):
        # Cutting the metadata out loses no quality, as encoding again would.
        if is_photo and len(bare := _bare_jpeg(data)) <= MAX_STORED_BYTES:
            return Image(bare, "image/jpeg")
        if picture.format == "PNG" and len(bare := _bare_png(data)) <= MAX_STORED_BYTES:
            return Image(bare, "image/png")
    return _encode(_in_plain_colours(picture), lossless=not is_photo)


def _longest_side(picture: Picture) -> int:
    """The most that a picture of this shape may measure."""
    long, short = max(picture.size), min(picture.size)
    return min(MAX_STORED_SIDE, math.isqrt(MAX_STORED_PIXELS * long // short))


def _decode(data: bytes) -> tuple[Picture, bool]:
    """The upright picture, and whether it had to be turned."""
    from PIL import Image as pillow
    from PIL import ImageOps, UnidentifiedImageError

    try:
        picture = pillow.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > MAX_UPLOAD_PIXELS:
            raise pillow.DecompressionBombError
        picture.load()
        turned = picture.getexif().get(_ORIENTATION_TAG) in range(2, 9)
        ImageOps.exif_transpose(picture, in_place=True)
    except pillow.DecompressionBombError:
        raise InputError(f"The image has over {MAX_UPLOAD_PIXELS // 10**6} megapixels.") from None
    except UnidentifiedImageError:
        if b"<svg" in data[:2000]:
            raise InputError("SVG images are not accepted. Export it as PNG.") from None
        raise InputError("The file is not a PNG, JPEG, GIF, WebP, BMP or TIFF image.") from None
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        raise InputError("The image is damaged or incomplete.") from error
    return picture, turned


def _bare_png(data: bytes) -> bytes:
    kept, at = [data[:8]], 8
    while (kind := data[at + 4 : at + 8]) not in (b"IEND", b""):
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if kind in _PNG_PIXEL_CHUNKS:
            if end > len(data):
                raise InputError("The image is damaged or incomplete.")
            kept.append(data[at:end])
        at = end
    return b"".join([*kept, _PNG_END])


def _bare_jpeg(data: bytes) -> bytes:
    kept, at = [data[:2]], 2
    while (marker := _JPEG_MARKER.search(data, at)) and (kind := marker[0][1]) != 0xD9:
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        if kind == 0xDA:  # The pixels follow a scan's header, up to the next marker.
            following = _JPEG_MARKER.search(data, at)
            at = following.start() if following else len(data)
        segment = data[marker.start() : at]
        # Of the application segments and comments, these two say how to read the colours.
        if kind < 0xE0 or segment.startswith((b"\xff\xe0\0\x10JFIF", b"\xff\xee\0\x0eAdobe")):
            kept.append(segment)
    return b"".join([*kept, b"\xff\xd9"])


def _in_plain_colours(picture: Picture) -> Picture:
    if picture.mode.startswith(("I", "F")):  # Converting would clip deep greys to white.
        picture = picture.convert("F")
        brightest = max(picture.getextrema())
        picture = picture.point(lambda grey: grey * (255 / (brightest or 1)))  # type: ignore[operator]
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture.convert("L" if picture.mode in ("1", "L", "F") else "RGB")


def _encode(picture: Picture, *, lossless: bool) -> Image:
    from PIL import Image as pillow

    picture.info.clear()
    # Rounding the short side up can leave it just too large.
    while (longest := _longest_side(picture)) < max(picture.size):
        picture.thumbnail((longest, longest))
    if lossless and len(data := _save(picture, "PNG")) <= MAX_STORED_BYTES:
        return Image(data, "image/png")
    if picture.mode == "RGBA":
        paper = pillow.new("RGBA", picture.size, "white")
        picture = pillow.alpha_composite(paper, picture).convert("RGB")
    while len(data := _save(picture, "JPEG")) > MAX_STORED_BYTES:
        side = max(picture.size) * 0.95 * (MAX_STORED_BYTES / len(data)) ** 0.5
        picture.thumbnail((side, side))
    return Image(data, "image/jpeg")


def _save(picture: Picture, kind: str) -> bytes:
    output = io.BytesIO()
    picture.save(output, kind, quality=90)
    return output.getvalue()
