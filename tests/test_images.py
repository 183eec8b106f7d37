import base64
import hashlib
import io
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image as pillow
from PIL.PngImagePlugin import PngInfo

from stumper import images
from stumper.errors import InputError
from stumper.images import clean_image, data_uri


def encoded(kind, mode="RGB", size=(24, 16), **options):
    noise = random.Random(0).randbytes(size[0] * size[1] * 3)
    output = io.BytesIO()
    pillow.frombytes("RGB", size, noise).convert(mode).save(output, kind, **options)
    return output.getvalue()


def opened(data):
    return pillow.open(io.BytesIO(data))


def exif(orientation=1):
    tags = pillow.Exif()
    tags.update({0x0112: orientation, 0x013B: "Secret"})
    return tags


@pytest.mark.parametrize(
    ("kind", "mode", "extension"),
    [
        *[("PNG", mode, "png") for mode in ("1", "L", "LA", "P", "RGB", "RGBA")],
        *[("JPEG", mode, "jpg") for mode in ("L", "RGB", "CMYK")],
        *[("TIFF", mode, "png") for mode in ("RGB", "CMYK", "I", "F")],
        *[(kind, "RGB", "png") for kind in ("GIF", "WEBP", "BMP")],
    ],
)
def test_every_format_becomes_a_png_or_jpeg_that_stays_as_it_is(kind, mode, extension):
    image = clean_image(encoded(kind, mode))
    assert image.name == f"{hashlib.sha256(image.data).hexdigest()}.{extension}"
    assert opened(image.data).get_format_mimetype() == image.media_type
    assert opened(image.data).size == (24, 16)
    assert clean_image(image.data) == image


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_loses_its_metadata_and_no_quality(progressive):
    tagged = encoded("JPEG", progressive=progressive, exif=exif(), comment="Secret", xmp=b"Secret")
    assert clean_image(tagged + b"Secret").data == encoded("JPEG", progressive=progressive)


def test_a_png_loses_its_metadata():
    notes = PngInfo()
    notes.add_text("Answer", "Secret")
    tagged = encoded("PNG", pnginfo=notes, exif=exif())
    assert clean_image(tagged + b"Secret").data == encoded("PNG")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photo_taken_sideways_is_stored_upright(kind):
    image = clean_image(encoded(kind, exif=exif(orientation=6)))
    assert opened(image.data).size == (16, 24)
    assert b"Secret" not in image.data
    assert clean_image(image.data) == image


def test_sixteen_bit_greys_stay_distinct():
    output = io.BytesIO()
    pillow.frombytes("I;16", (3, 1), b"\x00\x00\x00\x40\xff\xff").save(output, "PNG")
    black, grey, white = opened(clean_image(output.getvalue()).data).tobytes()
    assert black < grey < white


def test_a_heavy_or_wide_image_is_shrunk(monkeypatch):
    assert images.MAX_STORED_BYTES * 4 / 3 < 5_000_000
    assert opened(clean_image(encoded("PNG", size=(9000, 9))).data).size == (8000, 8)
    monkeypatch.setattr(images, "MAX_STORED_BYTES", 5000)
    image = clean_image(encoded("PNG", "RGBA", size=(200, 200)))
    assert len(image.data) <= 5000
    assert clean_image(image.data) == image


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a PNG"),
        (b'<?xml version="1.0"?><svg/>', "SVG"),
        (encoded("PNG")[:200], "damaged"),
        (encoded("JPEG")[:-100], "damaged"),
    ],
    ids=["empty", "svg", "cut png", "cut jpeg"],
)
def test_what_is_not_a_whole_image_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        clean_image(data)


def test_limits_are_checked_before_decoding():
    with pytest.raises(InputError, match="20 MB"):
        clean_image(bytes(images.MAX_UPLOAD_BYTES + 1))
    output = io.BytesIO()
    pillow.new("1", (8000, 7000)).save(output, "PNG")
    with pytest.raises(InputError, match="50 megapixels"):
        clean_image(output.getvalue()[:100])


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]), st.integers(0, 2000), st.integers(0, 255))
def test_a_damaged_file_is_refused_or_cleaned_for_good(kind, position, byte):
    data = bytearray(encoded(kind))
    data[position % len(data)] = byte
    try:
        image = clean_image(bytes(data))
    except InputError:
        return
    assert clean_image(image.data) == image


def test_a_data_uri_names_the_true_type():
    image = clean_image(encoded("JPEG"))
    prefix, payload = data_uri(image.name, image.data).split(",")
    assert (prefix, base64.b64decode(payload)) == ("data:image/jpeg;base64", image.data)


def test_an_image_with_more_patches_than_providers_take_is_shrunk_once():
    output = io.BytesIO()
    pillow.new("L", (7001, 4603)).save(output, "JPEG")
    image = clean_image(output.getvalue())
    width, height = opened(image.data).size
    assert 29_000 < math.ceil(width / 32) * math.ceil(height / 32) <= 30_000
    assert width / height == pytest.approx(7001 / 4603, abs=0.001)
    assert clean_image(image.data) == image
