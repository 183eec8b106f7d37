import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.shared import shared

SET = "Frage,answer,Notiz\nAgent?,007,x\nHalf?,1/2,y\n"


@pytest.fixture
def send(api, organiser):
    def send(text, user=organiser, **fields):
        body = {"file": SimpleUploadedFile("set.csv", text.encode()), "columns": "question=Frage"}
        return api(user)("POST", "questions/import/", body | fields, format="multipart")

    return send


def test_a_dry_run_describes_the_import_and_saves_nothing(send, benchmark):
    said = send(SET, dry_run=True).json()
    assert (said["added"], said["problems"]) == (2, [])
    assert said["columns"] == {"frage": "question", "answer": "answer", "notiz": None}
    assert [question["answer"] for question in said["questions"]] == ["007", "1/2"]
    assert not benchmark.questions.exists()


def test_importing_twice_adds_nothing(send, benchmark):
    assert send(SET, accepted=True).json() == {"added": 2, "updated": 0, "unchanged": 0}
    assert send(SET).json() == {"added": 0, "updated": 0, "unchanged": 2}
    assert [question.state for question in benchmark.questions.all()] == ["accepted"] * 2


@pytest.mark.parametrize("dry_run", [True, False])
def test_each_problem_comes_with_its_row(send, benchmark, dry_run):
    response = send(SET + 'Why?,,z\n"Open,1,z\n', dry_run=dry_run)
    assert response.status_code == 400
    first, second = response.json()["problems"]
    assert (first, second["row"]) == ({"row": 4, "message": "The answer is missing."}, 5)
    assert not benchmark.questions.exists()


@pytest.mark.parametrize("columns", ["Frage", "riddle=Frage"])
def test_a_bad_mapping_is_named(send, columns):
    assert send(SET, columns=columns).json()["fields"].keys() == {"columns"}


def test_only_organisers_import(send, contributor, reviewer, outsider):
    statuses = [send(SET, user).status_code for user in (None, contributor, reviewer, outsider)]
    assert statuses == [401, 404, 404, 404]


def test_a_zip_brings_its_images(api, organiser, benchmark, tmp_path):
    shutil.make_archive(tmp_path / "set", "zip", shared("data/mathv"))
    with (tmp_path / "set.zip").open("rb") as file:
        api(organiser)("POST", "questions/import/", {"file": file}, format="multipart")
    assert benchmark.questions.exclude(current__image="").count() == 100
