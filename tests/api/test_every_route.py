"""Promises that hold for every route in the schema, on a site with something in every table."""

import re

import pytest
import requests
import schemathesis
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, Phase, given, settings

from benchmarks.api_fuzz import LEFT_OUT
from curation.models import Release
from grading.actions.runs import start_run
from stumper.accounts.models import Role
from stumper.inference.models import ModelConfig
from stumper.openapi.schema import document
from tests.api.conformance import check
from tests.factories import work
from tests.pages.site import build_site

# The name in the site's ids for the word before a path's id, unless it is that word's singular.
ROWS = {
    "people": "person",
    "statements": "person",
    "reviewers": "reviewer",
    "batches": "batch",
    "results": "results",
    "cases": "audit_case",
    "dispute": "screening_attempt",
}
MAIN_SHAPES = {
    "questions/{id}/": "QuestionInFull",
    "releases/{id}/": "ReleaseInFull",
    "runs/{id}/": "RunReport",
    "runs/{id}/attempts/{attempt_id}/": "AttemptInFull",
    "leaderboard/": "Leaderboard",
    "assignments/{id}/": "AssignmentInFull",
    "awards/{id}/": "AwardInFull",
}
HOSTILE = ("\0", "\ud800", 7, 10**30, "9" * 5000, "NaN", [[]], "9999-12-31T23:59-23:00")


def make_site(provider, size):
    """Its reviewer is made the administrator and given every role, and so can open the most."""
    site = build_site(provider, size)
    release = Release.objects.get(pk=site.ids["release"])
    for model in ModelConfig.objects.all():
        run = start_run(actor=site.people["organiser"], release=release, model=model)
    work()
    site.insider = insider = site.people["reviewer"]
    insider.is_administrator = True
    insider.save()
    for role in Role:
        insider.memberships.get_or_create(benchmark=release.benchmark, role=role)
    site.ids |= {"run": run.pk, "attempt": run.job.attempts.first().pk, "reviewer": insider.pk}
    return site


def address(path, site):
    def real(found):
        return f"{found[1]}/{site.ids.get(ROWS.get(found[1], found[1][:-1]), 1)}"

    path = re.sub(r"([\w-]+)/\{\w*id\}", real, path)
    return path.format(slug="exam", name="difficulty" if "plots" in path else "csv")


def operations():
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def test_routes_refuse_outsiders_and_answer_as_the_schema_says(api, provider):
    site = make_site(provider, size=2)
    visitor, outsider, insider = map(api, (None, site.people["outsider"], site.insider))
    answered = set()
    for method, path, operation in operations():
        url = address(path, site)
        assert visitor(method, url).status_code == 401, url
        if not path.startswith("/api/account/") and path != "/api/benchmarks/":
            assert outsider(method, url).status_code == 404, url
        if method != "GET" or insider("GET", url).status_code != 200:
            continue
        answered.add(path.removeprefix("/api/benchmarks/{slug}/"))
        if any(each["name"] == "cursor" for each in operation.get("parameters", ())):
            assert queries(insider, f"{url}?page_size=1") == queries(insider, url), url
    assert len(answered) > 80

    for path, name in MAIN_SHAPES.items():
        said = insider("GET", address(f"/api/benchmarks/exam/{path}", site)).json()
        assert said.keys() == document()["components"]["schemas"][name]["properties"].keys()


def queries(call, url):
    with CaptureQueriesContext(connection) as made:
        assert call("GET", url).status_code == 200
    return len(made)


@pytest.fixture
def send(api, provider):
    """Sends a request as a client would encode it, and undoes whatever it did."""
    site = make_site(provider, size=1)
    client = api(site.insider).client

    def send(method, path, **parts):
        made = requests.Request(method, f"http://localhost{address(path, site)}", **parts).prepare()
        with transaction.atomic():
            kind = made.headers.get("Content-Type")
            check(response := client.generic(method, made.path_url, made.body or "", kind))
            transaction.set_rollback(True)
        return response

    return send


def test_no_generated_or_hostile_input_makes_the_server_fail(send):
    schema = schemathesis.openapi.from_dict(document())
    for number, (method, path, operation) in enumerate(operations()):
        if operation["operationId"] in LEFT_OUT:
            continue
        if "{id}" in path:
            assert send(method, path.replace("{id}", "9" * 30)).status_code == 404
        names = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
        for value in ("\0", "9" * 30) if names else ():
            send(method, path, params={name: value for name in names if name != "cursor"})
        if not (
            body := operation.get("requestBody", {}).get("content", {}).get("application/json")
        ):
            continue
        for value in HOSTILE:
            send(method, path, json=dict.fromkeys(body["schema"]["properties"], value))

        @given(schema[path][method].as_strategy())
        @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        def accepts_or_refuses(case):
            if case.media_type == "application/json" and isinstance(case.body, dict):
                send(case.method, case.path, json=case.body)

        if number % 4 == 0:  # The benchmark does them all.
            accepts_or_refuses()
