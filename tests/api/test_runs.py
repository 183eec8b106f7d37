import csv
import json

import pytest

from grading.models import Run
from tests.factories import make_model, make_release, work


@pytest.fixture
def call(api, researcher):
    return api(researcher)


@pytest.fixture
def conditions(benchmark, organiser, model):
    return {"release": make_release(benchmark, organiser, 4).pk, "model": model.pk}


def test_a_researcher_runs_a_model_on_a_release_and_exports_the_results(call, conditions, provider):
    provider.options.answer = lambda *_: "Answer: 7\nConfidence: 75%"
    [release], [model] = (call("GET", path).json()["results"] for path in ("releases/", "models/"))
    body = {"release": release["id"], "model": model["id"]}
    assert call("POST", "runs/estimate/", body).json()["calls"] == 4

    path = f"runs/{call('POST', 'runs/', body).json()['id']}/"
    assert call("POST", f"{path}pause/").json()["state"] == "paused"
    work()
    assert not provider.requests
    assert call("POST", f"{path}resume/", {"budget": 5}).json()["budget"] == 5
    work()

    report = call("GET", path).json()
    assert (report["complete"], report["accuracy"], report["unscored"]) == (True, 25, 0)
    assert report["rms_calibration_error"] == pytest.approx(50)
    questions = call("GET", f"releases/{release['id']}/export/").getvalue().splitlines()
    ids = [json.loads(line)["id"] for line in questions]
    judged = json.loads(call("GET", f"{path}export/judged/").getvalue())
    assert [judged[uid]["judge_response"]["correct"] for uid in ids] == ["yes", "no", "no", "no"]
    table = call("GET", f"{path}export/csv/").getvalue().decode("utf-8-sig").splitlines()
    assert [row["id"] for row in csv.DictReader(table)] == ids


def test_a_release_goes_to_no_model_that_lacks_approval(call, conditions, provider):
    response = call("POST", "runs/", conditions | {"model": make_model(provider).pk})
    assert (response.status_code, [*response.json()["fields"]]) == (400, ["model"])


@pytest.mark.parametrize("path", ["runs/", "runs/estimate/"])
def test_a_bad_field_is_named_and_starts_nothing(call, conditions, path):
    bad = (True, [1], {"id": 1}, "x", "\0", -1, 10**400, "inf")
    cases = [(field, value) for field in ("release", "model", "repeats", "budget") for value in bad]
    for field, value in (*cases, ("release", None), ("model", 1.5), ("repeats", 0), ("budjet", 1)):
        response = call("POST", path, conditions | {field: value})
        assert (response.status_code, [*response.json()["fields"]]) == (400, [field]), value
    assert not Run.objects.exists()
