import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.actions.runs import start_run
from grading.private.training import declare_training_data
from grading.publishing.boards import publish_leaderboard
from grading.rescoring.following import follow_corrections
from stumper.cli import main
from tests.factories import work

LISTS = ("private-sets", "leaderboard", "corrections", "training-data", "publications", "exposure")


def add_model(exam, name, releases):
    lab, model = exam.lab, exam.model(name)
    for release in releases:
        start_run(actor=lab.organiser, release=release, model=model)
    work()
    follow_corrections()
    declare_training_data(
        actor=lab.organiser, benchmark=lab.benchmark, model_name=name, data_sets=[]
    )
    return publish_leaderboard(actor=lab.organiser, release=exam.public)


@pytest.fixture
def first(split):
    """The parts of v1, which v2 follows with a fixed key in each."""
    parts = split.public, split.private
    split.write([split.secret[0], min(set(range(24)) - set(split.secret))], answer="8")
    split.seal("v2", 50)
    return parts


def test_only_an_organiser_sets_the_quota(lab, api, api_for):
    put = {"data": {"runs": 9, "days": 2}, "content_type": "application/json"}
    assert api.put(lab.url("api-private-quota"), **put).status_code == 403
    api_for(lab.organiser).put(lab.url("api-private-quota"), **put)
    assert api.get(lab.url("api-private-quota")).json()["left"] == 9


def test_no_list_makes_more_queries_for_more_models(split, first, lab, client):
    def count(name):
        client.get(lab.url(name))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(lab.url(name)).status_code == 200
        return len(queries)

    client.force_login(lab.organiser)
    add_model(split, "a", first)
    few = {name: count(name) for name in LISTS}
    add_model(split, "b", first)
    assert {name: count(name) for name in LISTS} == few


def test_the_commands_give_what_the_pages_do(split, first, administrator, capsys, monkeypatch):
    monkeypatch.setattr("stumper.cli.site.open_site", lambda: None)

    def stumper(words):
        assert main([*words.split(), "--benchmark", "exam", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    add_model(split, "a", first)
    split.model("b")
    assert stumper("private quota --runs 5") == {"runs": 5, "days": 30}
    assert stumper("private run --model b")["release"] == "v2-private"
    assert [t["status"] for t in stumper("private totals")["totals"]] == ["complete", "running"]
    assert stumper("private exposure --release v1-private")["seen_by"][0]["questions"] == 12
    assert stumper("declare --model a --trained-on v1")["declarations"][0]["data_sets"] == ["v1"]
    assert stumper("leaderboard")["entries"][0]["zero_shot"] == 50
    assert stumper("rescore")["moves"][0]["places_gained"] == 0
    published = stumper("publish leaderboard")
    assert stumper(f"publish withdraw {published['id']}")["withdrawn_at"]
    assert len(stumper("publish list")["publications"]) == 2
