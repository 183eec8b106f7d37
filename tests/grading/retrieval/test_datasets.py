import json
import shutil

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from grading.retrieval import files
from grading.retrieval.actions.datasets import edit_dataset, import_dataset, open_dataset
from grading.retrieval.forms import description_of
from grading.retrieval.methods.beir import read_beir
from grading.retrieval.models import Dataset
from stumper.errors import InputError
from tests.grading.retrieval.lab import SECRET, finish, make_dataset, write_folder


def test_a_zip_is_private_by_default_and_outlives_its_upload(api, organiser, tmp_path):
    folder = write_folder(tmp_path / "beir")
    with (tmp_path / shutil.make_archive(folder, "zip", folder)).open("rb") as file:
        body = {"name": "Zipped", "file": file, "groups": "legal\nGerman"}
        made = api(organiser)("POST", "retrieval/datasets/", body, format="multipart").json()
    assert (made["access"], made["groups"]) == ("private", ["German", "legal"])
    assert made["statistics"]["documents"] == 4
    stored = files.corpus_of(Dataset.objects.get()).read()
    assert list(stored) == list(read_beir(folder).corpus.read())


@pytest.mark.parametrize(
    ("qrels", "said"),
    [(f"q 0 0 doc {SECRET} 0 2\n", "Data set imported"), ("q 0 0 nowhere 1\n", "line 1")],
)
def test_three_files_with_trec_qrels_are_imported_or_the_line_is_named(
    client, benchmark, organiser, tmp_path, qrels, said
):
    folder = write_folder(tmp_path / "beir")
    parts = {n: (folder / f"{n}.jsonl").open("rb") for n in ("corpus", "queries")}
    body = {"name": "Parts", "qrels": SimpleUploadedFile("qrels.dev", qrels.encode()), **parts}
    client.force_login(organiser)
    page = client.post(reverse("retrieval-import", args=[benchmark.slug]), body, follow=True)
    assert said in page.text
    assert Dataset.objects.count() == (said == "Data set imported")


def test_an_open_set_never_becomes_private(benchmark, organiser, tmp_path):
    given = {"actor": organiser, "benchmark": benchmark, "is_private": True}
    given["contents"] = read_beir(write_folder(tmp_path / "beir"))
    dataset = import_dataset(name="First", **given)
    stale = Dataset.objects.get()
    open_dataset(actor=organiser, dataset=dataset)
    edit_dataset(actor=organiser, dataset=stale, **description_of(stale))
    assert not Dataset.objects.get().is_private
    with pytest.raises(InputError, match="already, as the open set First"):
        import_dataset(name="Second", **given)


def test_names_and_groups_ignore_letter_case(benchmark, organiser, public, tmp_path):
    assert make_dataset(benchmark, organiser, tmp_path, groups=[" LEGAL ", "legal"]).groups == [
        "legal"
    ]
    with pytest.raises(InputError, match="Another data set is called"):
        make_dataset(benchmark, organiser, tmp_path, name="PUBLIC")


def test_researchers_see_just_the_chosen_samples(api, organiser, researcher, private):
    path = f"retrieval/datasets/{private.pk}/"
    assert api(organiser)("PUT", path, {"name": "A", "sample_ids": ["q 9"]}).status_code == 400
    api(organiser)("PUT", path, {"name": "A", "sample_ids": ["q 1"]})
    api(organiser)("PUT", path, {"name": "B"})
    (sample,) = api(researcher)("GET", path).json()["samples"]
    assert sample["query"].startswith("topic1") and sample["documents"][0].startswith("topic1")
    _, logged = api(organiser)("GET", f"{path}exposures/").json()["results"]
    assert logged["kind"] == "dataset.sampled"


def test_only_organisers_import(benchmark, researcher, tmp_path):
    with pytest.raises(PermissionDenied):
        make_dataset(benchmark, researcher, tmp_path)


def test_a_dangling_id_that_no_database_can_hold_is_still_reported(benchmark, organiser, tmp_path):
    folder = write_folder(tmp_path / "beir", size=30)
    with (folder / "qrels/test.tsv").open("a") as file:
        file.write("q 0\tgone\0for good\t1\n")
    given = {"contents": read_beir(folder), "name": "Dangling", "is_private": False}
    dataset = import_dataset(actor=organiser, benchmark=benchmark, **given)
    assert "line 32" in dataset.warnings[0]
    assert "\\u0000" not in json.dumps(dataset.warnings)
    assert finish(organiser, dataset).is_finished
