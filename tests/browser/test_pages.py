"""Every kind of page in the demo, as the first role to reach it finds it."""

import re
from urllib.parse import urldefrag, urlsplit

from playwright.sync_api import expect

from curation.models import State
from tests.browser.steps import PHONE, axe_findings, fits_a_phone, follow, sees

# Downloads, and pages that ask for a password, which the demo's people lack.
PASSED_OVER = re.compile(r"/(export|ledger|trec|json|plots)/|\.svg")
# The organiser goes first, who can reach nearly all. Other tests check the pages that they open.
MAIN_PAGES = {
    "Organiser": [
        *("", "screening/", "reviews/decide/", "quality/", "prizes/payouts/", "releases/new/"),
        *("people/", "models/", "/site/models/", "/public/demo-exam/N/"),
    ],
    "Contributor A": ["", "questions/", "questions/new/", "questions/N/", "prizes/"],
    "Reviewer": ["", "reviews/", "errata/", "errata/N/"],
    "Senior reviewer": [""],
    "Researcher": [
        *("", "releases/N/", "runs/", "runs/new/", "runs/N/", "runs/N/attempts/N/"),
        *("runs/private/", "runs/leaderboard/", "runs/grid/", "runs/drift/", "retrieval/"),
    ],
}


def kind_of(url):
    return re.sub(r"(?<=/)\d+/", "N/", urlsplit(url).path).removeprefix("/b/demo-exam/")


def walk(page, seen):
    """Open one page of each kind that links lead to, and yield the kind."""
    site, waiting = urlsplit(page.url).netloc, [page.url]
    while waiting:
        url = urldefrag(waiting.pop(0))[0]
        if kind_of(url) in seen or PASSED_OVER.search(url) or urlsplit(url).netloc != site:
            continue
        seen.add(kind_of(url))
        assert page.goto(url).status == 200, url
        waiting += page.eval_on_selector_all(
            "a[href]:not([download])", "all => all.map(a => a.href)"
        )
        yield kind_of(url)


def test_every_page_works_on_a_phone_and_axe_finds_nothing_on_the_main_ones(as_role):
    seen, findings = set(), []
    for name, kinds in MAIN_PAGES.items():
        page, main = as_role(name, viewport=PHONE), set(kinds)
        seen -= main
        for kind in walk(page, seen):
            assert fits_a_phone(page), page.url
            assert page.locator(".math-error").count() == 0, page.url
            if kind in main:
                main.remove(kind)
                findings += axe_findings(page)
        assert not main, f"No link leads the {name} there."
        page.context.close()
    assert not findings, "\n".join(findings)
    assert len(seen) > 80


def test_axe_would_find_a_fault_that_shows_only_in_the_dark(new_page):
    page = new_page()
    page.set_content(
        "<style>*{color-scheme:light dark;background:Canvas}p{color:#222}</style><p>Hi"
    )
    assert sum("color-contrast" in finding for finding in axe_findings(page)) == 1


def test_the_demo_has_something_of_everything(as_role):
    page = as_role("Organiser")
    follow(page, "Questions")
    for state in set(State) - {State.SCREENING}:  # That one ends by itself.
        expect(page.get_by_role("link", name=f"{state.label} ·")).to_be_visible()
    follow(page, "Results")
    expect(page.get_by_role("columnheader", name="Private")).to_be_visible()
    expect(page.locator("nav [aria-current=page]")).to_have_text(["Results", "Leaderboard"])
    follow(page, "how the ranking moved")
    expect(page.locator("nav [aria-current=page]")).to_have_text(["Runs", "Corrections"])
    sees(page, "sim-next (simulated)")
    follow(page, "New run")
    expect(page.get_by_label("Release").locator(":checked")).to_have_text("v2")  # Not the private.
    follow(page, "Results", "Side by side")
    sees(page, "Conditions")
    expect(page.locator("main")).not_to_contain_text("Release differs")
    follow(page, "Retrieval", "Rerankers")
    sees(page, "sim-reranker")
