import pytest

from curation.models import State
from stumper.accounts.models import Role
from tests.factories import make_member, make_question, make_user


def results(call, path):
    return call("GET", path).json()["results"]


def test_questions_are_assigned_decided_in_bulk_and_reversed(
    api, benchmark, organiser, contributor, reviewer, senior_reviewer
):
    question, call = make_question(benchmark, contributor, State.ROUND_1), api(organiser)
    author, mine = api(contributor), f"questions/{question.pk}/"
    for number, person in enumerate((reviewer, senior_reviewer), 1):
        [match] = results(call, f"allocation/?round={number}&goes_outside_fields=true")
        assert call("POST", "allocation/", {"round": number, "pairs": [match["pair"]]}).json() == {
            "count": 1
        }
        assert call("GET", f"{mine}feedback/").json()["at_work"][0]["reviewer"] == person.name
        assert author("GET", f"{mine}feedback/").json()["at_work"] == []
        [given] = results(api(person), "assignments/?status=open")
        api(person)("POST", f"assignments/{given['id']}/review/", {"score": 5, "note": "Psst"})

    [waiting] = results(call, "decisions/?category=5")
    assert waiting["round_1"] == [5]
    assert (
        call(
            "POST", "decisions/", {"shown": [f"{question.pk}:2"], "outcome": "accepted"}
        ).status_code
        == 400
    )
    call("POST", "decisions/", {"shown": [waiting["shown"]], "outcome": "accepted"})
    call("POST", f"{mine}comments/", {"text": "Psst", "is_private": True})
    read = author("GET", f"{mine}feedback/")
    assert [each["who"] for each in read.json()["reviews"]] == ["Reviewer B", "Reviewer A"]
    assert b"Psst" not in read.content and reviewer.name not in read.text
    assert api(reviewer)("GET", f"{mine}feedback/").status_code == 404

    reversal = {"decision": read.json()["decisions"][0]["id"], "reason": "Too soon"}
    assert call("POST", f"{mine}reversals/", reversal).json()["reversal"] == "Too soon"
    call("POST", f"{mine}decisions/", {"outcome": "rejected", "revision": 1, "message": "No"})
    assert author("GET", mine).json()["state"] == "rejected"


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("", {"description": "New"}),
        ("review-policy/", {"pass_mark": 4}),
        ("call/", {"deadline": "2031-01-02T03:04:00Z"}),
        ("prizes/plan/", {"tiers": [[1, 500]]}),
        ("/api/account/", {"subjects": "algebra"}),
    ],
)
def test_a_patch_keeps_what_it_leaves_out(api, benchmark, organiser, path, change):
    benchmark.is_open = True
    benchmark.save()
    call = api(organiser)
    call("PATCH", "call/", {"terms": "Be fair."})
    before = call("PATCH", path, call("GET", path).json()).json()
    assert call("PATCH", path, change).status_code == 200
    assert call("GET", path).json() | {"balance": 0} == before | change | {"balance": 0}


def test_credentials_are_confirmed_as_they_were_read(api, organiser, reviewer):
    call, theirs = api(organiser), api(reviewer)
    theirs("PATCH", "credentials/", {"degree": "PhD", "subjects": "algebra"})
    theirs("POST", "conflicts/", {"party": "Some College"})
    [read] = results(call, "reviewers/?q=algebra")
    theirs("PATCH", "credentials/", {"degree": "MSc"})
    path = f"reviewers/{reviewer.pk}/confirmation/"
    assert call("PUT", path, {"shown": read["statement"]}).status_code == 400
    call("PUT", path, {"shown": results(call, "reviewers/")[0]["statement"]})
    assert theirs("GET", "credentials/").json()["is_confirmed"]

    conflict = f"conflicts/{read['conflicts'][0]['id']}/"
    assert [who("DELETE", conflict).status_code for who in (theirs, call)] == [404, 204]
    call("POST", f"reviewers/{reviewer.pk}/promote/")
    assert "senior_reviewer" in theirs("GET", "").json()["roles"]


def test_an_audit_goes_back_and_forth_without_naming_the_auditor(
    api, benchmark, organiser, contributor, reviewer
):
    make_question(benchmark, contributor, State.ACCEPTED)
    call, auditor, author = api(organiser), api(reviewer), api(contributor)
    audit = call("POST", "quality/audits/").json()
    [case] = results(auditor, "quality/cases/?waiting=true")
    path = f"quality/cases/{case['id']}/"
    assert author("GET", path).status_code == 404
    objection = {"stage": "first_look", "agrees": "no", "text": "Wrong."}
    assert call("POST", path, objection).status_code == 400
    auditor("POST", path, objection)
    assert [who("GET", path).json()["auditor"] for who in (author, call)] == [None, reviewer.name]
    author("POST", path, {"stage": "rebuttal", "agrees": "no", "text": "Right."})
    assert (
        auditor("POST", path, {"stage": "final_word", "agrees": "no"}).json()["stage"]
        == "disagreed"
    )
    assert call("GET", f"quality/audits/{audit['id']}/").json()["overall"]["percent"] == 100


def test_a_person_is_invited_accepts_the_terms_and_becomes_a_coauthor(
    api, benchmark, organiser, contributor
):
    call, author, theirs = api(organiser), api(contributor), api(person := make_user())
    call("PATCH", "call/", {"terms": "Be fair."})
    link = call("POST", "invitations/", {"role": "contributor"}).json()["link"]
    assert theirs("GET", "").status_code == theirs("POST", "join/").status_code == 404
    theirs("POST", "/api/account/invitations/", {"token": link.split("/")[-2]})
    assert results(call, "invitations/") == []
    assert theirs("PATCH", "", {"is_open": True}).status_code == 403

    path = f"questions/{make_question(benchmark, contributor).pk}/coauthors/"
    author("POST", path, {"email": person.email, "share": 30})
    accept = f"coauthor-invitations/{results(theirs, 'coauthor-invitations/')[0]['id']}/accept/"
    assert "terms" in theirs("POST", accept).json()["detail"]
    theirs("POST", "terms/", {"shown": theirs("GET", "terms/").json()["fingerprint"]})
    theirs("POST", accept)
    assert author("GET", path).json()["coauthors"] == [
        {"user_id": person.pk, "name": person.name, "share": 30}
    ]

    unread = "/api/account/notices/?unread=true"
    theirs("POST", "/api/account/notices/read/", {"last": results(theirs, unread)[-1]["id"]})
    assert results(theirs, unread) == [] != results(author, unread)

    roles = f"people/{person.pk}/roles/"
    assert call("PUT", roles, {}).status_code == 400
    call("PUT", roles, {"roles": ["reviewer", "researcher"]}, format="multipart")
    assert theirs("GET", "").json()["roles"] == ["researcher", "reviewer"]
    call("PUT", roles, {"roles": []})
    assert theirs("GET", "").status_code == 404


def test_the_administrator_adds_an_endpoint_and_a_model(api, administrator, benchmark, provider):
    call, other = api(administrator), api(make_member(benchmark, *Role))
    values = {"name": "Local", "base_url": provider.url}
    assert other("POST", "/api/site/endpoints/", values).status_code == 404
    assert "name" in call("POST", "/api/site/endpoints/", values | {"key_variable": "sk-1"}).text
    endpoint = call("POST", "/api/site/endpoints/", values).json()
    model = call(
        "POST",
        f"/api/site/endpoints/{endpoint['id']}/models/",
        {"model_id": "sim", "extra": {"top_p": 0.9}},
    ).json()
    path = f"/api/site/models/{model['id']}/"
    assert model["returns_reasoning"] and model["extra"] == {"top_p": 0.9}
    assert call("PATCH", path, {"input_price": 2}).json() == model | {"input_price": 2}
    assert call("PATCH", path, {"extra": {"a": "\0"}}).status_code == 400
    assert call("POST", f"{path}try/").json()["status"] == "pending"
