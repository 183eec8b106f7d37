import csv

import pytest

from grading.actions.marking import mark_attempt
from grading.actions.runs import start_run
from grading.private.training import declarations_of, declare_training_data
from grading.publishing.boards import publish_leaderboard
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, work
from tests.grading.lab import attempts_of, content_of, picture


def run_both(exam, *models):
    for model in models:
        for release in (exam.public, exam.private):
            start_run(actor=exam.lab.organiser, release=release, model=model)
    work()


def test_the_model_that_learnt_the_public_questions_is_flagged(exam, lab, api, page):
    exam.write(range(60))
    exam.seal("v1", 50)
    public = [n for n in range(60) if n not in exam.secret]
    honest = [
        exam.model(f"m{k}", lambda n, k=k: n in public[:k] + exam.secret[:k])
        for k in (6, 9, 12, 15)
    ]
    run_both(exam, *honest, exam.model("learner", lambda n: n in public + exam.secret[:3]))
    entries = api.get(lab.url("api-leaderboard")).json()["entries"]
    [flagged] = [entry for entry in entries if entry["gap"]["stands_out"]]
    assert (flagged["model"], flagged["private"]["figures"]["accuracy_all"]) == ("learner", 10)
    assert (flagged["gap"]["gap"], flagged["gap"]["places_lost"]) == (90, 4)
    assert page.get(lab.url("leaderboard")).text.count("Stands out") == 1
    exported = content_of(page.get(lab.url("leaderboard-export", "csv"))).decode("utf-8-sig")
    assert next(csv.DictReader(exported.splitlines()))["private_accuracy_all"] == "10.0"


def test_the_text_only_board_shows_no_slice_of_a_private_run(exam, lab, api):
    exam.write(range(22))
    exam.write([22, 23], image=picture())
    exam.seal("v1", 50)
    assert exam.private.items.exclude(revision__image="").exists()
    run_both(exam, exam.model())
    [entry] = api.get(lab.url("api-leaderboard"), {"text_only": "true"}).json()["entries"]
    assert entry["private"] is None


def test_declared_training_data_gives_the_zero_shot_share(split, lab, api, page):
    run_both(split, split.model())

    def share():
        return api.get(lab.url("api-leaderboard")).json()["entries"][0]["zero_shot"]

    assert share() is None
    for names, expected in (("", 100), ("C4\r\n EXAM ", 50), ("v1\nv1-private", 0)):
        page.post(lab.url("training-data"), {"model_name": "Model", "data_sets": names})
        assert share() == expected
    body = {"model_name": "model", "data_sets": ["C4", "c4", "The Pile"]}
    sent = api.post(lab.url("api-training-data"), body, content_type="application/json")
    assert sent.json()["declarations"][0]["data_sets"] == ["c4", "The Pile"]
    page.post(lab.url("training-data-retract"), {"model_name": "model"})
    assert share() is None


def test_only_its_maker_or_an_organiser_changes_a_declaration(lab):
    def declare(actor, names):
        declare_training_data(actor=actor, benchmark=lab.benchmark, model_name="m", data_sets=names)

    declare(lab.researcher, ["a"])
    with pytest.raises(InputError, match="Only they"):
        declare(make_member(lab.benchmark, Role.RESEARCHER), [])
    declare(lab.organiser, ["b"])
    assert declarations_of(lab.benchmark).data_sets_of("M") == ["b"]


def test_visitors_see_only_what_is_published_and_it_stays_as_it_was(split, lab, client, api_for):
    run_both(split, split.model("<b>model</b>", lambda n: True))
    address, organiser = lab.url("public-leaderboards"), api_for(lab.organiser)
    assert client.get(address).status_code == 404
    published = organiser.post(lab.url("api-publications"), {}).json()
    shown = client.get(address).text
    assert "&lt;b&gt;model" in shown and "Private (%)" in shown and "Question " not in shown

    run = split.public.runs.get()
    attempts = attempts_of(run)
    pinned = [attempt.verdict_id for attempt in attempts]
    mark_attempt(actor=lab.organiser, run=run, attempt=attempts[0], correct=False, reason="No.")
    assert client.get(address).text == shown
    assert run.pins.get().verdicts == pinned
    assert client.get(published["path"] + "json/").json() == published

    organiser.force_login(lab.organiser)
    assert "overruled since: 1." in organiser.get(lab.url("publications")).text
    organiser.post(lab.url("api-unpublish", published["id"]))
    for path in (address, published["path"], published["path"] + "json/"):
        assert client.get(path).status_code == 404


def test_a_private_set_is_published_only_as_its_totals(split, lab):
    publishing = {"actor": lab.organiser, "release": split.private}
    with pytest.raises(InputError, match="no complete run"):
        publish_leaderboard(**publishing)
    split.run_privately(split.model(right=lambda n: True))
    with pytest.raises(InputError, match="whole"):
        publish_leaderboard(**publishing, text_only=True)
    assert publish_leaderboard(**publishing).table["rows"][0][2] == "100.0%"
