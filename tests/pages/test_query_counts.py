import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.pages.site import build_site
from tests.pages.test_who_may_open_what import PAGES


def count_queries(client, site):
    counts = {}
    for name, (allowed, arguments) in PAGES.items():
        for who in allowed - {"visitor"}:
            client.force_login(site.people[who])
            url = reverse(name, args=[site.ids[each] or 0 for each in arguments.split()])
            client.get(url).getvalue()  # A first visit may create the benchmark's policies.
            with CaptureQueriesContext(connection) as queries:
                client.get(url).getvalue()
            counts[name, who] = len(queries)
    return counts


@pytest.mark.parametrize("awarded", [False, True])
def test_no_page_makes_more_queries_for_more_rows(db, client, provider, awarded):
    small = count_queries(client, build_site(provider, 2, "Small", awarded))
    assert count_queries(client, build_site(provider, 3, "Large", awarded)) == small
