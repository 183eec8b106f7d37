import io
import json
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
from PIL import Image as pillow

from curation.question_files import read_questions, sources
from stumper.errors import InputError
from stumper.images import data_uri


@pytest.fixture
def png():
    output = io.BytesIO()
    pillow.new("RGB", (4, 4), "red").save(output, "PNG")
    return output.getvalue()


@pytest.fixture
def folder(tmp_path, png):
    (tmp_path / "set/images").mkdir(parents=True)
    (tmp_path / "set/images/a.jpg").write_bytes(png)
    (tmp_path / "outside.png").write_bytes(png)
    return tmp_path / "set"


def row(image):
    return json.dumps({"question": "What colour?", "answer": "red", "image": image})


def image_in(path):
    [question] = read_questions(path)
    return question.content.image.data


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_an_image_is_a_path_or_a_data_uri(folder, png):
    (folder / "notes.json").write_text('{"licence": "CC0"}')
    for image in ("images/a.jpg", r".\images\a.jpg", ["images/a.jpg"], data_uri("a.png", png)):
        (folder / "q.jsonl").write_text(row(image))
        assert image_in(folder / "q.jsonl") == image_in(folder) == png


def test_parquet_holds_images_as_structs(tmp_path, png):
    cell = {"bytes": png, "path": "gone.png"}
    table = {"question": ["?"], "answer": [1], "image": [cell], "rationale_image": [cell]}
    pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / "q.parquet")
    [question] = read_questions(tmp_path / "q.parquet")
    assert question.content.image.data == question.content.rationale_image.data == png


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("images/b.jpg", "missing"),
        ("images", "missing"),
        ("q.jsonl", "not a PNG"),
        ("../outside.png", "outside"),
        ("link.png", "outside"),
        ("https://example.invalid/a.png", "not downloaded"),
        ("data:image/png;base64,A", "not valid base64"),
        (["images/a.jpg", "images/a.jpg"], "several images"),
    ],
)
def test_a_bad_image_is_refused_with_its_row(folder, image, cause):
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    (folder / "q.jsonl").write_text(row(image))
    with pytest.raises(InputError, match=f"^Row 1: .*{cause}"):
        image_in(folder)


def test_a_zip_is_read_like_a_folder_and_writes_nothing_outside(tmp_path, png):
    files = {
        "set/q.jsonl": row("images/a.png"),
        r"set\images\a.png": png,
        "__MACOSX/set/._q.jsonl": "",
        str(tmp_path / "escaped"): "",
    }
    assert image_in(zipped(tmp_path / "set.zip", files)) == png
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.txt": "Hello"}, "no question file"),
        ({"a.jsonl": row(""), "b.jsonl": row("")}, r"several question files \(a.jsonl, b.jsonl\)"),
        ({"a.csv": "question,answer\né,b".encode("cp1252")}, "a.csv is not UTF-8"),
        (dict.fromkeys("abc", ""), "more than 2 files"),
        ({"a.jsonl": " " * 1001}, "unpacks to more than"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(sources, "MAX_ARCHIVE_FILES", 2)
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match=cause):
        image_in(zipped(tmp_path / "set.zip", files))


def test_a_damaged_zip_is_refused(tmp_path):
    (tmp_path / "set.zip").write_text("PK")
    with pytest.raises(InputError, match="damaged"):
        image_in(tmp_path / "set.zip")
