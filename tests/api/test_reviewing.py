import pytest

from curation.models import State
from reviewers.actions.reviews import set_review_policy
from stumper.accounts.models import Role
from stumper.images import clean_image
from tests.factories import make_member, make_question
from tests.pictures import png


@pytest.fixture
def question(benchmark, contributor):
    secrets = {"answer": "SECRET key", "rationale": "SECRET way", "subject": "SECRET subject"}
    return make_question(benchmark, contributor, State.ROUND_1, image=clean_image(png()), **secrets)


def take(call):
    return f"assignments/{call('POST', 'assignments/next/').json()['id']}/"


def test_a_question_is_reviewed_in_both_rounds(api, question, reviewer, senior_reviewer):
    first, second = api(reviewer), api(senior_reviewer)
    assert second("POST", "assignments/next/").status_code == 204
    assert first("POST", "assignments/next/", {"round": 2}).status_code == 404
    assert first("GET", "assignments/workload/").json()["results"][0]["waiting"] == 1

    mine = take(first)
    assert take(first) == mine
    assert first("PUT", f"{mine}draft/", {"feedback": "So far"}).status_code == 204
    read = first("GET", mine).json()
    assert (read["key"]["answer"], read["draft"]["feedback"]) == ("SECRET key", "So far")
    assert "what is wrong" in first("POST", f"{mine}review/", {"score": 0}).json()["detail"]
    assert first("POST", f"{mine}review/", {"score": 9}).json()["fields"].keys() == {"score"}
    assert first("POST", f"{mine}review/", {"score": 4, "note": "Psst"}).status_code == 201
    assert first("POST", f"{mine}review/", {"score": 4}).status_code == 400
    assert first("GET", "assignments/?status=open").json()["results"] == []

    theirs = take(second)
    [seen] = second("GET", theirs).json()["reviews"]
    assert (seen["who"], seen["score"], seen["note"]) == ("Reviewer A", 4, "Psst")
    second("POST", f"{theirs}review/", {"score": 4})
    question.refresh_from_db()
    assert question.state == State.AWAITING_APPROVAL


def test_the_key_is_hidden_until_the_reviewer_has_answered(
    api, benchmark, organiser, reviewer, question
):
    set_review_policy(actor=organiser, benchmark=benchmark, solves_first=True)
    call = api(reviewer)
    taken = call("POST", "assignments/next/")
    mine = f"assignments/{taken.json()['id']}/"
    for response in (taken, call("GET", mine), call("GET", "assignments/")):
        assert b"SECRET" not in response.content
    assert call("GET", taken.json()["question"]["image_url"]).status_code == 200
    assert call("POST", f"{mine}review/", {"score": 4}).status_code == 400
    assert call("POST", f"{mine}solve/", {"give_up": False}).status_code == 400

    solved = call("POST", f"{mine}solve/", {"answer": "secret KEY", "give_up": False}).json()
    assert (solved["matches"], solved["key"]["rationale"]) == (True, "SECRET way")
    assert call("POST", f"{mine}solve/", {"give_up": True}).status_code == 400


def test_a_review_is_blind_until_ones_own_is_in(
    api, benchmark, organiser, contributor, reviewer, question
):
    set_review_policy(actor=organiser, benchmark=benchmark, round_1_reviews=2)
    first, second = api(reviewer), api(make_member(benchmark, Role.REVIEWER))
    mine, theirs = take(first), take(second)
    first("POST", f"{mine}comments/", {"text": "An opinion"})
    first("POST", f"{mine}review/", {"score": 4, "feedback": "A verdict", "note": "Psst"})

    before = second("GET", theirs).json()
    assert (before["reviews"], before["comments"], before["author"]) == ([], [], "")
    second("POST", f"{theirs}review/", {"score": 4})
    after = second("GET", theirs).content.decode()
    assert "A verdict" in after and "An opinion" in after
    assert not any(secret in after for secret in ("Psst", reviewer.name, contributor.name))


def test_an_assignment_is_its_reviewers_alone(api, benchmark, question, reviewer, outsider):
    call = api(reviewer)
    mine = take(call)
    steps = ("GET ", "GET image/", "PUT draft/", "POST solve/", "POST review/", "POST comments/")
    for other in map(api, (outsider, make_member(benchmark, *Role))):
        for method, step in (each.split(" ") for each in (*steps, "POST decline/")):
            assert other(method, mine + step).status_code == 404
    assert call("POST", f"{mine}decline/").status_code == 204
    assert call("GET", mine).status_code == 404
