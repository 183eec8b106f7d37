import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.actions.screening import choose_models, screen_question
from grading.actions.runs import start_run
from stumper.accounts.models import Role
from stumper.images import clean_image
from tests.factories import make_benchmark, make_model, make_question, make_release, work
from tests.pictures import png

PATHS = (
    *("/api/benchmarks/", "questions/", "questions/{question}/", "questions/export/"),
    *("releases/", "releases/{release}/export/", "models/", "runs/", "runs/{run}/"),
    *("runs/{run}/export/csv/", "runs/{run}/export/judged/"),
)


@pytest.fixture
def grow(provider, benchmark, organiser, contributor):
    def grow(size):
        panel = [make_model(provider, sees_images=True) for _ in range(size)]
        choose_models(actor=organiser, benchmark=benchmark, panel=panel, judge=panel[0])
        for model in panel:
            other = make_benchmark(f"Other {model.pk}")
            other.memberships.create(user=organiser, role=Role.RESEARCHER)
            question = make_question(benchmark, contributor, image=clean_image(png()))
            screen_question(actor=contributor, question=question)
            release = make_release(benchmark, organiser, size)
            run = start_run(actor=organiser, release=release, model=model, judge=model)
        work()
        return {"question": question.pk, "release": release.pk, "run": run.pk}

    return grow


def test_no_route_makes_more_queries_for_more_rows(api, organiser, grow):
    def count(path):
        with CaptureQueriesContext(connection) as queries:
            response = call("GET", path)
            assert (response.status_code, bool(response.getvalue())) == (200, True)
        return len(queries)

    call = api(organiser)
    small, large = (
        {path: count(path.format(**ids)) for path in PATHS} for ids in map(grow, (1, 5))
    )
    assert large == small
