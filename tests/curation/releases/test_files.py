"""Exported releases."""

import csv
import io
import json
import os
import subprocess
import sys
from datetime import date

import pytest
import yaml
from django.db import transaction
from hypothesis import HealthCheck, assume, given, settings

from curation.actions.importing import import_questions
from curation.actions.releases import seal_release
from curation.exports import COLUMNS
from curation.forms.question import QuestionForm
from curation.models import ErrorReport
from curation.question_files import read_questions
from curation.releases.card import data_card
from curation.releases.files import FORMATS, export_file, export_folder
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.images import clean_image
from tests.curation.test_round_trip import choice, exact, typed
from tests.factories import make_benchmark, make_member
from tests.pictures import png
from tests.releasing import load, unlike

LOAD = """
import json, sys, datasets
rows = datasets.load_dataset(sys.argv[1])["test"]
print(json.dumps([list(rows), list(rows.features)], default=lambda picture: picture.size))
"""


@pytest.fixture
def release(benchmark, organiser, seal):
    contents = {
        "007": unlike(1, answer="-3", alternatives=("=3-6", "a|b"), tolerance=0.0),
        "=id": unlike(2, text="=HYPERLINK(1)", answer="-x+1", rationale="@SUM(1)"),
        "c": unlike(3, choices=("+1", "Ω\nline"), answer="B", tags={"year": "2024"}, language="de"),
        "d": unlike(4, image=clean_image(png()), rationale_image=clean_image(png("blue"))),
        "e": unlike(5, about_date=date(2024, 2, 29), variant_of="007", image_description="None"),
        "f": unlike(6, variant_of="1.0", tolerance=1e-7, answer="'=1"),
    }
    load(organiser, benchmark, **contents)
    return seal()


def imported_again(actor, release, kind, folder):
    path = folder / f"export.{kind}"
    if kind == "hf":
        export_folder(actor, release, path)
    else:
        path.write_bytes(b"".join(export_file(actor, release, kind)))
    copy = make_benchmark(f"Copy {kind}")
    owner = make_member(copy, Role.ORGANISER)
    import_questions(actor=owner, benchmark=copy, questions=read_questions(path), accepted=True)
    return seal_release(actor=owner, benchmark=copy, name="again")


def revision_hashes(release):
    """These cover the rationale and its image too."""
    return list(release.items.order_by("pk").values_list("revision__content_hash"))


@pytest.mark.parametrize("kind", [*FORMATS, "hf"])
def test_an_export_imported_again_has_the_same_hash(organiser, release, tmp_path, kind):
    again = imported_again(organiser, release, kind, tmp_path)
    assert again.content_hash == release.content_hash
    assert revision_hashes(again) == revision_hashes(release)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(typed, exact | choice)
def test_so_has_whatever_a_contributor_can_write(benchmark, organiser, seal, tmp_path, typed, key):
    form = QuestionForm(typed | key)
    assume(form.is_valid())
    with transaction.atomic():
        load(organiser, benchmark, a=form.content)
        release = seal()
        for kind in ("csv", "zip"):
            again = imported_again(organiser, release, kind, tmp_path)
            assert revision_hashes(again) == revision_hashes(release), kind
        transaction.set_rollback(True)


def test_a_sheet_runs_no_formula_and_keeps_a_negative_key(organiser, release):
    text = b"".join(export_file(organiser, release, "csv")).decode()
    first, second, *_ = rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert (first["answer"], second["answer"]) == ("-3", "'-x+1")
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@", "+"))]


def test_hugging_face_loads_the_folder_as_it_is(benchmark, organiser, release, tmp_path):
    export_folder(organiser, release, tmp_path / "exam")
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-c", LOAD, tmp_path / "exam"]
    rows, columns = json.loads(subprocess.check_output(command, env=env))
    assert columns == list(COLUMNS)
    assert " ".join(columns[:12]) == (
        "id question image image_preview answer answer_type author_name rationale rationale_image "
        "raw_subject category canary"
    )
    first, _, third, fourth, fifth, _ = rows
    assert (first["id"], first["answer"], first["image"]) == ("007", "-3", "")
    assert (first["alternatives"], first["tolerance"]) == (["=3-6", "a|b"], 0)
    assert third["question"].endswith("\n\nAnswer Choices:\nA. +1\nB. Ω\nline")
    assert fourth["image"].startswith("data:image/png;base64,")
    assert fourth["image_preview"] == fourth["rationale_image"] != None  # noqa: E711
    assert (fifth["about_date"], fifth["variant_of"]) == ("2024-02-29", "007")
    assert all(str(benchmark.canary) in row["canary"] for row in rows)


def test_a_card_keeps_names_as_text_and_warns_of_a_private_set(benchmark, organiser, seal):
    benchmark.name = 'x"\n---\nviewer: [no 🧪'
    load(organiser, benchmark, a=unlike(1, category="a | <b>"))
    release = seal(private_percent=100, description="![](http://example.org/a.png)")
    _, header, body = data_card(release).split("---\n", 2)
    assert yaml.safe_load(header)["pretty_name"] == 'x" --- viewer: [no 🧪 v2'
    assert "| a \\| \\<b\\> | 1 | 100.0% |" in body and "![" not in body
    assert all(
        each in body for each in (release.content_hash, str(benchmark.canary), "private set")
    )


def test_a_card_lists_upheld_errors_and_no_others(benchmark, release):
    revision = benchmark.questions.get(uid="c").current
    for status in ErrorReport.Status:
        benchmark.error_reports.create(
            revision=revision, kind="wrong_key", status=status, ruling=status.label
        )
    listed = [line for line in data_card(release).splitlines() if line.startswith("- ")]
    assert listed == ["- c (Wrong key): Upheld"]


def test_a_folder_that_holds_files_is_left_alone(organiser, release, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(InputError, match="exists already"):
        export_folder(organiser, release, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]
