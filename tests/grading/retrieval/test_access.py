"""What retrieval's pages log and publish, and the queries that they make."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.retrieval import urls
from grading.retrieval.actions.rankers import approve_rankers
from grading.retrieval.exposure import exposures_of
from grading.retrieval.models import Kind, Ranker
from tests.grading.retrieval.lab import SECRET, finish, make_dataset, make_ranker

INSIDE = re.compile("queries|trec")


@pytest.fixture
def paths(administrator, benchmark, organiser, provider):
    ranker = make_ranker(administrator, provider, Kind.RERANK)
    approve_rankers(actor=organiser, benchmark=benchmark, rankers=[ranker])

    def of(routes, dataset):
        run = finish(organiser, dataset, ranker)
        written = (str(route.pattern).replace("<slug:name>", "csv") for route in routes)
        return [p.replace("<int:pk>", str(run.pk if "runs" in p else dataset.pk)) for p in written]

    return of


def visit(send, path):
    response = send("GET", path)
    return send("POST", path) if response.status_code == 405 else response


def senders(client, api, user):
    client.force_login(user)
    return (
        (urls.pages, lambda method, path: client.generic(method, f"/b/exam/{path}")),
        (urls.api, api(user)),
    )


def test_an_organiser_opens_everything_and_reading_is_logged(
    client, api, paths, organiser, private
):
    for routes, send in senders(client, api, organiser):
        for path in sorted(paths(routes, private), key=lambda path: not INSIDE.search(path)):
            assert visit(send, path).status_code in (200, 201, 302, 400), path
    kinds = [event.kind.removeprefix("dataset.") for event in exposures_of(private)]
    assert kinds == ["opened", "exported", "read", "sent", "imported"]


def test_a_published_board_shows_visitors_totals(client, api, organiser, private):
    finish(organiser, private)
    assert api(organiser)("POST", "retrieval/publish/?access=private").status_code == 201
    page = client.get("/public/exam/", follow=True).text
    assert "0.9077" in page and SECRET not in page


def test_only_the_administrator_opens_the_models_page(client, administrator, organiser):
    url, values = reverse("retrieval-models"), {"kind": "local", "model_id": "intfloat/e5-small-v2"}
    client.force_login(organiser)
    assert client.post(url, values).status_code == 404
    client.force_login(administrator)
    assert "e5-small-v2" in client.post(url, values, follow=True).text
    assert Ranker.objects.get().query_prefix == "query: "
    retire = reverse("retrieval-retire", args=[Ranker.objects.get().pk])
    for user, status in ((organiser, 404), (administrator, 302)):
        client.force_login(user)
        assert client.post(retire).status_code == status
    assert not Ranker.objects.get().is_offered


def test_lists_take_as_many_queries_when_they_grow(
    client, api, administrator, benchmark, organiser, public, provider, tmp_path
):
    lists = ("", "datasets/", f"datasets/{public.pk}/", "runs/", f"rerankers/{public.pk}/")
    counts = {1: [], 2: []}
    for size in (1, 2):
        for _ in range(size):
            for kind in (Kind.EMBEDDINGS, Kind.RERANK):
                finish(organiser, public, make_ranker(administrator, provider, kind))
            finish(organiser, make_dataset(benchmark, organiser, tmp_path))
        for _, send in senders(client, api, organiser):
            for path in lists:
                with CaptureQueriesContext(connection) as queries:
                    assert send("GET", f"retrieval/{path}").status_code == 200
                counts[size].append(len(queries))
    assert counts[1] == counts[2]
