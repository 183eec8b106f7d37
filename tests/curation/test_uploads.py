"""Importing in the browser: upload, preview, confirm."""

import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from curation.actions import staging, uploads
from curation.duplicates import index, near_duplicates_for
from curation.exports import question_lines
from curation.forms import importing as forms
from curation.models.importing import UPLOAD_LIFE, Upload
from stumper.accounts.models import Role
from stumper.images import clean_image, data_uri
from tests.factories import make_benchmark, make_member, make_question
from tests.pictures import png
from tests.shared import shared

SET = "id,question,answer\na,Agent?,007\nb,Half?,1/2\n"


@pytest.fixture
def upload(client, benchmark, organiser):
    client.force_login(organiser)

    def upload(text, name="set.csv"):
        file = SimpleUploadedFile(name, text.encode())
        url = reverse("questions-import", args=[benchmark.slug])
        return client.post(url, {"file": file}, follow=True)

    return upload


def post(page, **data):
    return page.client.post(page.request["PATH_INFO"], data, follow=True)


def confirm(page, **data):
    return post(page, confirm=page.context["form"].fingerprint, **data)


def keys(benchmark):
    return list(benchmark.questions.order_by("pk").values_list("current__answer", flat=True))


def test_nothing_is_saved_before_the_preview_is_confirmed(upload, benchmark):
    image = clean_image(png("#123456"))
    row = {
        "question": "<script>x</script>",
        "answer": "007",
        "image": data_uri("a.png", image.data),
    }
    page = upload(json.dumps(row), "set.jsonl")
    assert row["image"] in page.text and "<script>x" not in page.text
    assert keys(benchmark) == [] and not default_storage.exists(image.name)
    waiting = Upload.objects.get().file.name

    assert "1 added" in confirm(page).text
    assert keys(benchmark) == ["007"] and default_storage.exists(image.name)
    assert not Upload.objects.exists() and not default_storage.exists(waiting)


def test_the_preview_has_the_security_policy_of_every_other_page(upload, client):
    policy = upload(SET)["Content-Security-Policy"]
    assert policy == client.get(reverse("home"))["Content-Security-Policy"]
    assert "form-action 'self'" in policy and "data:" in policy


def test_unknown_columns_are_offered_for_mapping(upload, benchmark):
    page = upload("Prüfung 2024\nFrage;Lösung\nEins, zwei, drei, und?;4\nHalb?;1/2\n")
    assert [select["column"] for select in page.context["selects"]] == ["frage", "lösung"]
    mapping = {"column:frage": "question", "column:lösung": "answer"}

    page = confirm(page, **mapping)
    assert "Check this preview" in page.text and keys(benchmark) == []
    confirm(page, **mapping)
    assert keys(benchmark) == ["4", "1/2"]


def test_a_mapping_that_cannot_work_can_be_corrected(upload):
    page = post(upload(SET), **{"column:id": "question", "column:answer": "question"})
    assert "Several columns" in page.text
    assert [select["chosen"] for select in page.context["selects"]] == ["question", "question"]


def test_the_preview_counts_rows_and_places_each_problem(upload, benchmark):
    confirm(upload(SET))
    page = upload(SET.replace("1/2", "0.5") + "c,New?,1\nd,Why?,\ne,,1\n")
    preview = page.context["preview"]
    assert preview.report.counts() == {"added": 1, "updated": 1, "unchanged": 1}
    assert [fault.row for fault in preview.faults] == [3, 5, 6]

    page = post(page, update="on")
    assert [fault.row for fault in page.context["preview"].faults] == [5, 6]
    assert "Nothing was imported" in confirm(page, update="on").text
    assert keys(benchmark) == ["007", "1/2"]


def test_an_export_with_every_field_comes_back_the_same(upload, benchmark):
    source = make_benchmark("Source")
    owner = make_member(source, Role.ORGANISER)
    images = {"image": clean_image(png()), "rationale_image": clean_image(png("blue"))}
    labels = {"language": "nan", "tags": {"Exam": "NA", "年": "007"}, "image_description": "None"}
    written = make_question(source, owner, alternatives=("1",), tolerance=0.1, **images, **labels)
    export = "".join(question_lines(owner, source))

    confirm(upload(export, "export.jsonl"))
    assert benchmark.questions.get().current.content_hash == written.current.content_hash
    assert upload(export, "export.jsonl").context["preview"].report.unchanged == 1


def test_mmlu_pro_imports_as_it_is(upload, benchmark):
    [path] = shared("data/mmlu_pro").glob("*.json")
    confirm(upload(path.read_text("utf-8"), path.name))
    assert (len(keys(benchmark)), keys(benchmark)[0]) == (1498, "C")


def test_a_waiting_upload_is_its_organisers_alone(upload, client, benchmark, reviewer, outsider):
    page = upload(SET, "secret.csv")
    for other in (make_member(benchmark, Role.ORGANISER), reviewer, outsider):
        client.force_login(other)
        assert confirm(page).status_code == post(page, discard="").status_code == 404
        assert "secret" not in client.get(reverse("questions-import", args=[benchmark.slug])).text


def test_discarded_and_old_uploads_leave_no_file(upload):
    discarded, old, _ = upload(SET), upload(SET), upload(SET)
    rows = list(Upload.objects.order_by("created_at"))
    post(discarded, discard="")
    Upload.objects.filter(pk=rows[1].pk).update(created_at=timezone.now() - UPLOAD_LIFE)
    assert confirm(old).status_code == 404
    uploads.discard_old_uploads()
    assert [default_storage.exists(row.file.name) for row in rows] == [False, False, True]


def test_a_file_too_large_or_of_another_kind_is_refused_at_once(upload, monkeypatch):
    assert "must end in" in upload(SET, "set.docx").text
    monkeypatch.setattr(forms, "MAX_FILE_BYTES", 10)
    assert "The file is larger than" in upload(SET).text
    assert not Upload.objects.exists()


def test_the_file_is_read_before_the_lock_is_taken(transactional_db, upload, monkeypatch):
    page, read, locked = upload(SET), staging.read_questions, []

    def watched(*arguments):
        for question in read(*arguments):
            locked.append(connection.in_atomic_block)
            yield question

    monkeypatch.setattr(staging, "read_questions", watched)
    confirm(page)
    assert locked == [False, False]


def test_an_import_leaves_the_next_search_nothing_to_sketch(
    upload, benchmark, organiser, monkeypatch
):
    rows = "".join(f"What is {n} + 1?,{n + 1}\n" for n in range(1200))
    confirm(upload(f"question,answer\n{rows}Who commanded the fleet at Lepanto?,Ali\n"))
    sketched, sketch = [], index.sketch
    monkeypatch.setattr(index, "sketch", lambda texts: sketched.extend(texts) or sketch(texts))
    [match] = near_duplicates_for(organiser, benchmark, "Who led the fleet at Lepanto?")
    assert (match.question.current.answer, len(sketched)) == ("Ali", 1)


def test_accepting_the_drafts_of_an_earlier_import_is_announced(upload, benchmark):
    confirm(upload(SET))
    page = post(upload(SET + "c,New?,1\n"), accepted="on")
    assert "also accepts 2 drafts" in page.text
    assert "2 of the earlier drafts accepted" in confirm(page, accepted="on").text
    assert benchmark.questions.filter(state="accepted").count() == 3
