"""Every route, as every role."""

import pytest

from curation.actions.releases import seal_release
from curation.models import State
from grading.actions.runs import start_run
from stumper.accounts.models import Role
from stumper.images import clean_image
from tests.factories import make_benchmark, make_member, make_question, make_user
from tests.pictures import png

QUESTION = {"text": "Q?", "answer": "1", "rationale": "So.", "subject": "Any", "category": "Math"}
ROLES = ("author", "contributor", "reviewer", "senior_reviewer", "organiser", "researcher")
READERS = {"organiser": 200, "researcher": 200}
AUTHOR_ONLY = {"author": 200, "organiser": 403}
# Those who are not named get a 404.
ROUTES = {
    "GET questions/": dict.fromkeys(ROLES, 200),
    "GET questions/export/": dict.fromkeys(ROLES, 200),
    "POST questions/": dict.fromkeys(ROLES, 403)
    | dict.fromkeys(("author", "contributor", "organiser"), 201),
    "GET questions/{draft.pk}/": {"author": 200, "organiser": 200},
    "GET questions/{released.pk}/": {"author": 200, "organiser": 200},
    "PUT questions/{draft.pk}/": AUTHOR_ONLY,
    "POST questions/{draft.pk}/screen/": AUTHOR_ONLY,
    "POST questions/{draft.pk}/submit/": {"author": 400, "organiser": 403},
    "POST questions/{draft.pk}/withdraw/": AUTHOR_ONLY,
    "GET revisions/{draft.current_id}/image/": {"author": 200, "organiser": 200},
    "GET revisions/{draft.current_id}/rationale_image/": {"author": 200, "organiser": 200},
    "GET revisions/{released.current_id}/image/": {"author": 200, **READERS},
    "GET releases/": READERS,
    "POST releases/": {"organiser": 400, "researcher": 403},
    "POST releases/preview/": {"organiser": 200},
    "GET releases/{run.release_id}/": READERS,
    "GET releases/{run.release_id}/changes/": READERS,
    "POST releases/{run.release_id}/samples/": {"organiser": 400},
    "GET releases/{run.release_id}/export/": READERS,
    "GET models/": READERS,
    "GET runs/": READERS,
    "POST runs/": {"organiser": 201, "researcher": 201},
    "POST runs/estimate/": READERS,
    "GET runs/{run.pk}/": READERS,
    "GET runs/{run.pk}/export/csv/": READERS,
    "GET runs/{run.pk}/export/judged/": READERS,
    # The run is another person's.
    **{
        f"POST runs/{{run.pk}}/{command}/": {"organiser": 200, "researcher": 403}
        for command in ("pause", "cancel", "resume", "retry")
    },
}


@pytest.fixture
def rows(benchmark, organiser, contributor, model):
    images = {"image": clean_image(png()), "rationale_image": clean_image(png("blue"))}
    released = make_question(benchmark, contributor, State.ACCEPTED, text="Released", **images)
    release = seal_release(actor=organiser, benchmark=benchmark, name="v1")
    return {
        "released": released,
        "draft": make_question(benchmark, contributor, text="A secret", **images),
        "run": start_run(actor=organiser, release=release, model=model),
    }


def body_for(route, run):
    conditions = {"release": run.release_id, "model": run.job.model_id}
    return {
        "POST questions/": QUESTION,
        "PUT questions/{draft.pk}/": QUESTION | {"revision": 1},
        "POST runs/": conditions,
        "POST runs/estimate/": conditions,
    }.get(route)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_answers_only_the_roles_that_it_is_for(
    api, benchmark, rows, contributor, outsider, route
):
    people = {role: make_member(benchmark, Role(role)) for role in ROLES[1:]}
    people |= {"outsider": outsider, "administrator": make_user(is_administrator=True)}
    method, path = route.format(**rows).split()
    body = body_for(route, rows["run"])
    assert api(None)(method, path, body).status_code == 401

    for name, person in (people | {"author": contributor}).items():
        response = api(person)(method, path, body)
        assert response.status_code == ROUTES[route].get(name, 404), name
        said = response.getvalue()
        if response.status_code == 404:
            assert said == api(person)("GET", "/api/benchmarks/absent/questions/").getvalue()
        if name not in ("author", "organiser"):
            assert b"A secret" not in said


def test_roles_in_one_benchmark_reach_no_row_of_another(api, rows):
    call = api(make_member(make_benchmark("Own"), *Role))
    for route in ROUTES:
        if "{" in route:
            method, path = route.format(**rows).split()
            assert call(method, f"/api/benchmarks/own/{path}").status_code == 404, route

    refusal = call("POST", "/api/benchmarks/own/runs/", body_for("POST runs/", rows["run"]))
    assert refusal.json()["fields"].keys() == {"release", "model"}
