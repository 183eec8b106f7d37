from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from stumper.inference.models import Attempt
from tests.curation.screening.steps import screened
from tests.traces import FAILED, RAN, give_tools, make_trace


def test_an_author_sees_the_panels_traces_in_as_many_queries_for_any_panel(
    client, benchmark, seat, write, researcher
):
    seat("1", "2", "3")
    question = write()
    screened(question)
    url = reverse("question", args=[benchmark.slug, question.pk])
    client.force_login(question.author)
    client.get(url)

    counts = set()
    for traced, attempt in enumerate(Attempt.objects.all(), 1):
        give_tools(attempt.job)
        make_trace(attempt, [FAILED, RAN])
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).text.count("NameError") == traced
        counts.add(len(queries))
    assert len(counts) == 1

    client.force_login(researcher)
    assert client.get(url).status_code == 404
