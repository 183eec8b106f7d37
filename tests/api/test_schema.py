import json
import re
from pathlib import Path

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from grading.actions.runs import start_run
from stumper.accounts.actions.profile import create_api_token
from stumper.openapi.schema import document
from stumper.urls import api as routes
from tests.api.conformance import path_in_schema
from tests.factories import make_release, work

HOME = "/api/benchmarks/{slug}/"


def paths_in(patterns, start):
    for each in patterns:
        route = start + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from paths_in(each.url_patterns, route)
        else:
            yield path_in_schema(route)


def test_the_schema_is_valid_covers_every_route_and_holds_no_data(client, model):
    model.name, model.endpoint.name = "quokka", "quokka"
    model.save(), model.endpoint.save()
    document.cache_clear()
    schema = client.get("/api/schema/").json()
    assert not GENERATOR_STATS
    validate_schema(schema)
    assert sorted(schema["paths"]) == sorted(paths_in(routes, "api/"))
    assert "quokka" not in json.dumps(schema)

    body = schema["paths"][f"{HOME}runs/"]["post"]["requestBody"]["content"]["application/json"]
    assert body["schema"]["required"] == ["release", "model"]
    assert body["schema"]["properties"]["repeats"]["maximum"] == 100
    assert "enum" not in body["schema"]["properties"]["model"]


def test_the_command_writes_the_schema(stumper):
    assert json.loads(stumper("api-schema")) == document()


def test_anyone_can_read_about_every_route(client, db):
    index = client.get("/api/docs/").text
    links = re.findall(r'href="(/api/docs/[\w-]+/)#(\w+)"', index)
    assert len(links) == sum(map(len, document()["paths"].values()))
    pages = {url: client.get(url).text for url in dict(links)}
    assert all(f'id="{anchor}"' in pages[url] for url, anchor in links)
    for page in pages.values():
        assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r' id="(\w+)"', page))
    assert client.get("/api/docs/nothing/").status_code == 404


def test_every_error_has_the_one_shape(api, organiser, monkeypatch):
    """`api` holds each against the schema."""
    call = api(organiser)
    call.client.raise_request_exception = False
    monkeypatch.setattr("curation.access.questions_for", lambda *_: 1 / 0)
    statuses = [
        call("GET", "questions/", HTTP_HOST="elsewhere.example").status_code,
        call("GET", "nothing/").status_code,
        call("DELETE", "questions/").status_code,
        call("POST", "questions/", {"text": "x" * 3_000_000}).status_code,
        call("POST", "questions/", "<a/>", content_type="text/xml").status_code,
        call("GET", "questions/").status_code,
    ]
    assert statuses == [400, 404, 405, 413, 415, 500]


@pytest.mark.django_db(transaction=True)
def test_the_manuals_script_gives_a_table(live_server, benchmark, organiser, model, monkeypatch):
    release = make_release(benchmark, organiser, 120)
    start_run(actor=organiser, release=release, model=model)
    work()
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    [script] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.setenv("API", f"{live_server.url}/api/benchmarks/exam")
    monkeypatch.setenv("TOKEN", create_api_token(actor=organiser, name="Script", scope="read"))
    exec(script, made := {})
    assert made["attempts"]["status"].value_counts().to_dict() == {"wrong": 120}
    assert made["attempts"]["question_id"].is_unique
