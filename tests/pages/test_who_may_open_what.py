"""Every page outside the runs, as every kind of person. A new route must be listed here."""

import pytest
from django.urls import URLPattern, reverse

import curation.urls
import reviewers.urls
import stumper.accounts.urls
import stumper.inference.urls
from tests.pages.site import SECRET, build_site

MEMBERS = {"author", "other_author", "reviewer", "senior", "organiser", "researcher"}
SIGNED_IN = MEMBERS | {"outsider", "administrator"}
WRITERS = {"author", "other_author", "organiser"}
OWNERS = {"author", "organiser"}
READERS = {"researcher", "organiser"}
SEERS = OWNERS | READERS | {"reviewer", "senior"}
ORGANISER, ADMINISTRATOR = {"organiser"}, {"administrator"}

# Route: who may open it, and the rows whose ids it takes.
PAGES = {
    "benchmark": (MEMBERS, "slug"),
    "guidelines": (MEMBERS, "slug"),
    "call-settings": (ORGANISER, "slug"),
    "call-extend": (ORGANISER, "slug"),
    "coauthor-add": (OWNERS, "slug draft"),
    "coauthor-invitation": (set(), "slug draft"),
    "kept-image": (set(), "slug image_name"),
    "benchmark-settings": (ORGANISER, "slug"),
    "benchmark-models": (ORGANISER, "slug"),
    "review-policy": (ORGANISER, "slug"),
    "prize-tiers": (ORGANISER, "slug"),
    "people": (ORGANISER, "slug"),
    "person": (ORGANISER, "slug person"),
    "questions": (MEMBERS, "slug"),
    "questions-export": (MEMBERS, "slug"),
    "import-preview": (ORGANISER, "slug upload"),
    "questions-import": (ORGANISER, "slug"),
    "question-new": (WRITERS, "slug"),
    "question": (OWNERS, "slug question"),
    "question-edit": ({"author"}, "slug question"),
    "dispute-new": ({"author"}, "slug question screening_attempt"),
    "screening": (ORGANISER, "slug"),
    "screening-limits": (ORGANISER, "slug"),
    "screening-disputes": (ORGANISER, "slug"),
    "screening-dispute": (ORGANISER, "slug dispute"),
    "screening-pools": (ORGANISER, "slug"),
    "screening-pool": (ORGANISER, "slug pool"),
    "person-suspend": (ORGANISER, "slug person"),
    "question-screening": (OWNERS, "slug question"),
    "revision": (SEERS, "slug revision"),
    "revision-image": (SEERS, "slug revision"),
    "revision-rationale_image": (SEERS, "slug revision"),
    "review-queue": ({"reviewer", "senior", "organiser"}, "slug"),
    "review-credentials": ({"reviewer", "senior"}, "slug"),
    "review-image": ({"reviewer"}, "slug assignment"),
    "reviewers": (ORGANISER, "slug"),
    "review-assign": (ORGANISER, "slug"),
    "review-decide": (ORGANISER, "slug"),
    "review": ({"reviewer"}, "slug assignment"),
    "prizes": (MEMBERS, "slug"),
    "ledger-export": (MEMBERS, "slug"),
    "award": (OWNERS, "slug award"),
    "awards": (ORGANISER, "slug"),
    "rewards": (ORGANISER, "slug"),
    "own-statement": (MEMBERS, "slug"),
    "statement": (ORGANISER, "slug person"),
    "coauthors-export": (ORGANISER, "slug"),
    "payouts": (ORGANISER, "slug"),
    "batch": (ORGANISER, "slug batch"),
    "batch-export": (ORGANISER, "slug batch"),
    "payout-results": (ORGANISER, "slug results"),
    "review-quality": (ORGANISER, "slug"),
    "audits": (MEMBERS, "slug"),
    "audit-sample": (ORGANISER, "slug audit"),
    "audit-case": (OWNERS, "slug audit_case"),
    "releases": (READERS, "slug"),
    "release-new": (ORGANISER, "slug"),
    "release": (READERS, "slug release"),
    "release-changes": (READERS, "slug release"),
    "release-export": (READERS, "slug release"),
    "home": (SIGNED_IN | {"visitor"}, ""),
    "invitation": (SIGNED_IN | {"visitor"}, "token"),
    "setup": (set(), "setup_token"),
    "profile": (SIGNED_IN, ""),
    "api-tokens": (SIGNED_IN, ""),
    "benchmark-new": (ADMINISTRATOR, ""),
    "endpoints": (ADMINISTRATOR, ""),
    "endpoint-new": (ADMINISTRATOR, ""),
    "endpoint-edit": (ADMINISTRATOR, "endpoint"),
    "model-new": (ADMINISTRATOR, "endpoint"),
    "model-edit": (ADMINISTRATOR, "model"),
    "model-copy": (ADMINISTRATOR, "model"),
    "model-trial": (ADMINISTRATOR, "trial"),
}
BUTTONS = {
    "person-reinstate": (ORGANISER, "slug person"),
    "screening-pools-submit": (ORGANISER, "slug"),
    "screening-pool-pause": (ORGANISER, "slug pool"),
    "screening-pool-resume": (ORGANISER, "slug pool"),
    "invitation-revoke": (ORGANISER, "slug invitation"),
    "api-token-revoke": (SIGNED_IN, "person"),
    "model-try": (ADMINISTRATOR, "model"),
    "question-new-autosave": (WRITERS, "slug"),
    "question-edit-autosave": ({"author"}, "slug question"),
    "autosave-discard": (WRITERS, "slug autosave"),
    "terms-accept": (MEMBERS, "slug"),
    "coauthor-uninvite": (OWNERS, "slug draft person"),
    "coauthor-remove": (OWNERS, "slug draft person"),
    "question-screen": ({"author"}, "slug question"),
    "question-submit": ({"author"}, "slug question"),
    "question-withdraw": ({"author"}, "slug question"),
    "review-next": ({"reviewer"}, "slug round"),
    "review-draft": ({"reviewer"}, "slug assignment"),
    "reviewer-confirm": (ORGANISER, "slug credentials"),
    "conflict-remove": (ORGANISER, "slug conflict"),
    "review-decline": ({"reviewer"}, "slug assignment"),
    "prizes-rank": (ORGANISER, "slug"),
    "prizes-award": (ORGANISER, "slug"),
    "prizes-waive": (ORGANISER, "slug"),
    "awards-approve": (ORGANISER, "slug"),
    "review-pay": (ORGANISER, "slug"),
    "batch-new": (ORGANISER, "slug"),
    "reviewer-promote": (ORGANISER, "slug person"),
    "audit-assign": (ORGANISER, "slug audit"),
    "release-sample": (ORGANISER, "slug release"),
    "audit-decline": (set(), "slug audit_case"),
    "benchmark-join": (ADMINISTRATOR, "slug"),  # Last, since it gives a role.
}


def test_every_route_is_listed():
    modules = (curation.urls, reviewers.urls, stumper.accounts.urls, stumper.inference.urls)
    routes = {p.name for m in modules for p in m.urlpatterns if isinstance(p, URLPattern)}
    assert routes | {"benchmark", "guidelines"} == PAGES.keys() | BUTTONS.keys()


def is_let_in(response):
    assert response.status_code in (200, 302, 403, 404)
    return response.status_code < 400 and "/accounts/login/" not in response.get("Location", "")


@pytest.mark.parametrize("who", sorted(SIGNED_IN | {"visitor"}))
def test_people_reach_just_what_their_role_allows(db, client, provider, who):
    site = build_site(provider)
    if who != "visitor":
        client.force_login(site.people[who])
    reached = set()
    for routes, send in ((PAGES, client.get), (BUTTONS, client.post)):
        for name, (_, arguments) in routes.items():
            response = send(reverse(name, args=[site.ids[each] for each in arguments.split()]))
            if is_let_in(response):
                reached.add(name)
            body = response.getvalue().decode(errors="replace")
            assert who in SEERS or SECRET not in body, name
            assert "html" not in response["Content-Type"] or "<script>" not in body, name
    assert reached == {name for name, (allowed, _) in (PAGES | BUTTONS).items() if who in allowed}
