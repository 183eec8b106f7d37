import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.site import build_site
from tests.sealed.routes import ROUTES

# This site has no runs or retrieval sets, and a zip holds a change log for each release.
TESTED_APART = re.compile("/runs/|/retrieval/|=zip")


def count_queries(client, site):
    counts = {}
    ids = {name: pk or 0 for name, pk in site.ids.items()}
    for name, (allowed, _) in ROUTES.items():
        is_known = set(re.findall("{(.+?)}", name)) <= ids.keys()
        if not is_known or not name.startswith(("/b/", "/site/")) or TESTED_APART.search(name):
            continue
        url = name.format(**ids)
        for who in allowed & site.people.keys():
            client.force_login(site.people[who])
            client.get(url).getvalue()  # A first visit may create the benchmark's policies.
            with CaptureQueriesContext(connection) as queries:
                client.get(url).getvalue()
            counts[name, who] = len(queries)
    return counts


@pytest.mark.parametrize("awarded", [False, True])
def test_no_page_makes_more_queries_for_more_rows(db, client, provider, awarded):
    small = count_queries(client, build_site(provider, 2, "Small", awarded))
    assert count_queries(client, build_site(provider, 3, "Large", awarded)) == small
