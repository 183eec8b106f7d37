"""Every retrieval page and route, as every kind of person."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.retrieval import urls
from grading.retrieval.actions.rankers import approve_rankers
from grading.retrieval.exposure import exposures_of
from grading.retrieval.models import Kind, Ranker
from stumper.accounts.models import Role
from tests.factories import make_member
from tests.grading.retrieval.lab import SECRET, finish, make_dataset, make_ranker

FOR_ORGANISERS = re.compile(
    "publish|approvals|import|edit|open|retire|restore|first-stage|exposures"
)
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


def test_others_find_nothing(client, api, paths, benchmark, administrator, outsider, public):
    member = make_member(benchmark, Role.CONTRIBUTOR, Role.REVIEWER, Role.SENIOR_REVIEWER)
    for user in (outsider, administrator, member):
        for routes, send in senders(client, api, user):
            assert {visit(send, path).status_code for path in paths(routes, public)} == {404}


def test_another_benchmarks_rows_are_not_found(client, paths, outsider, public):
    client.force_login(outsider)
    for path in filter(re.compile(r"\d").search, paths(urls.pages, public)):
        assert visit(lambda m, p: client.generic(m, f"/b/other/{p}"), path).status_code == 404


def test_a_researcher_sees_no_text_or_id_of_a_private_set(client, api, paths, researcher, private):
    for routes, send in senders(client, api, researcher):
        for path in paths(routes, private):
            response = visit(send, path)
            is_hidden = bool(FOR_ORGANISERS.search(path) or INSIDE.search(path))
            assert (response.status_code == 404) == is_hidden, path
            assert SECRET.encode() not in response.getvalue(), path


def test_a_researcher_reads_an_open_set_as_text(client, paths, researcher, public):
    client.force_login(researcher)
    for path in filter(INSIDE.search, paths(urls.pages, public)):
        body = client.get(f"/b/exam/{path}").getvalue().decode()
        assert SECRET in body and "<script>" not in body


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
