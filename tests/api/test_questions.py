import base64
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from curation.models import Question
from tests.factories import make_question, make_release, work
from tests.pictures import png

SUM = {"text": "What is 2 + 3?", "answer": 5, "rationale": "Add.", "subject": "Sums"}
QUESTION = SUM | {"category": "Math"}


@pytest.fixture
def call(api, contributor):
    return api(contributor)


def test_a_contributor_writes_screens_and_submits(call, model):
    made = call("POST", "questions/", QUESTION).json()
    assert (made["state"], made["answer"], made["revision"]) == ("draft", "5", 1)
    path = f"questions/{made['id']}/"
    assert call("POST", f"{path}screen/").json()["state"] == "screening"
    assert "Screening" in call("POST", f"{path}submit/").json()["detail"]

    work()
    screening = call("GET", path).json()["screening"]
    assert screening["outcome"] == "stumped"
    assert [(each["model"], each["status"]) for each in screening["attempts"]] == [("sim", "wrong")]
    assert call("POST", f"{path}submit/").json()["state"] == "round_1"
    for state, ids in (("round_1", [made["id"]]), ("draft", [])):
        assert [q["id"] for q in call("GET", f"questions/?state={state}").json()["results"]] == ids


def test_what_was_read_can_be_changed_and_sent_back_without_losing_its_image(call):
    upload = {"image": SimpleUploadedFile("a.png", png()), "choices": "four\nfive", "answer": "B"}
    made = call("POST", "questions/", QUESTION | upload, format="multipart").json()
    path = f"questions/{made['id']}/"
    read = call("GET", path).json()
    assert call("PUT", path, read).json() == read

    second = call("PUT", path, read | {"answer": "A", "remove_image": False}).json()
    assert (second["revision"], second["answer"], second["choices"]) == (2, "A", ["four", "five"])
    assert call("GET", second["image_url"]).getvalue() == png()

    assert "Revision 2 was saved" in call("PUT", path, read).json()["detail"]
    assert "number of the revision" in call("PUT", path, QUESTION).json()["fields"]["revision"][0]
    assert call("PUT", path, second | {"remove_image": True}).json()["image_url"] is None


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("text", None, "required"),
        ("text", {"en": "Why?"}, "Send text"),
        ("text", ["Why?"], "Send text"),
        ("text", "a\0b", "Null characters"),
        pytest.param("text", "x" * 100_001, "at most 100000", id="long"),
        ("answer", 1.10, "in quotes"),
        ("answer", True, "in quotes"),
        ("choices", {"A": "x", "B": "y"}, "Send text"),
        ("choices", ["x", None], "Send text"),
        ("choices", ["x", "", "y"], "empty"),
        ("alternatives", [["x"]], "Send text"),
        ("tolerance", [], "a number"),
        ("tolerance", 2, "0.5"),
        ("tolerance", 10**400, "a number"),
        ("category", "Cookery", "valid choice"),
        ("image", "data:image/png;base64,AAAA", "multipart"),
        ("options", ["x", "y"], "no such field"),
        ("state", "accepted", "no such field"),
    ],
    ids=lambda value: str(value)[:20].replace("\0", ""),
)
def test_a_bad_field_is_named_with_its_cause_and_nothing_is_stored(call, field, value, cause):
    response = call("POST", "questions/", QUESTION | {field: value})
    assert response.status_code == 400
    assert cause in response.json()["fields"][field][0]
    assert not Question.objects.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"text": ', "JSON parse error"),
        (b"\xff\xfe", "JSON parse error"),
        (b'{"tolerance": NaN}', "JSON parse error"),
        (b"[]", "JSON object"),
        (b"null", "JSON object"),
        (json.dumps(QUESTION | {"text": "\ud800"}), "surrogate"),
        (json.dumps({"\ud800": 1}), "surrogate"),
        (b"[" * 100_000, "too deeply"),
        (json.dumps({"text": "x" * 3_000_000}), "must fit in"),
    ],
    ids=range(9),
)
def test_a_body_that_cannot_be_read_is_refused_with_its_cause(call, body, cause):
    response = call("POST", "questions/", body, content_type="application/json")
    status = 413 if "fit" in cause else 400
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("image", SimpleUploadedFile("a.png", b"not a picture"), "not a PNG"),
        ("text", SimpleUploadedFile("a.txt", b"Why?"), "Send text"),
        ("alternatives", ["five", "V"], "once"),
    ],
)
def test_a_bad_part_of_a_multipart_body_is_named(call, field, value, cause):
    response = call("POST", "questions/", QUESTION | {field: value}, format="multipart")
    assert cause in response.json()["fields"][field][0]


def test_a_bad_address_is_refused(call):
    assert call("GET", "questions/?state=good").json()["fields"].keys() == {"state"}
    assert call("GET", f"questions/{10**30}/").status_code == 404
    for position in (b"p=x", b"p=", b"p=%00", b"o=-1"):
        cursor = base64.b64encode(position).decode()
        assert call("GET", "questions/", {"cursor": cursor}).status_code == 400


def test_questions_are_found_by_their_words(call):
    for text in ("Where do quokkas live?", "What do wombats eat?"):
        call("POST", "questions/", QUESTION | {"text": text})
    found = call("GET", "questions/?q=Quokka&state=draft").json()["results"]
    assert [each["text"] for each in found] == ["Where do quokkas live?"]


def test_pages_hold_every_question_once(api, benchmark, organiser):
    make_release(benchmark, organiser, 205)
    call, path, ids = api(organiser), "questions/", []
    while path:
        page = call("GET", path).json()
        path = page["next"]
        ids.append([question["id"] for question in page["results"]])
    assert [len(page) for page in ids] == [100, 100, 5]
    assert {pk for page in ids for pk in page} == set(Question.objects.values_list("pk", flat=True))


def test_a_contributors_export_holds_their_own_questions_alone(
    call, contributor, organiser, benchmark
):
    make_question(benchmark, organiser)
    own = make_question(benchmark, contributor)
    row = json.loads(call("GET", "questions/export/").getvalue())
    assert (row["id"], row["author_name"]) == (own.uid, contributor.name)
    assert str(benchmark.canary) in row["canary"]
