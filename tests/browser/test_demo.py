import re
from urllib.parse import urldefrag

from playwright.sync_api import expect

from curation.models import State
from stumper.demo.people import PEOPLE

PHONE = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
DOWNLOAD = re.compile(r"/(export|ledger)/|\.svg")


def walk(page, seen):
    """Open one page of each kind that links lead to."""
    waiting = [page.url]
    while waiting:
        url = urldefrag(waiting.pop())[0]
        kind = re.sub(r"\d+", "N", url.partition("?")[0])
        if kind in seen or DOWNLOAD.search(url) or "//127.0.0.1" not in url:
            continue
        seen.add(kind)
        assert page.goto(url).status == 200, url
        waiting += page.eval_on_selector_all(
            "a[href]:not([download])", "all => all.map(a => a.href)"
        )
        yield url


def test_every_role_has_working_pages_that_fit_a_phone(as_role):
    seen = set()
    for name in PEOPLE:
        page = as_role(name, **PHONE)
        seen.discard(re.sub(r"\d+", "N", page.url))
        for url in walk(page, seen):
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, url
            assert page.locator(".math-error").count() == 0, url
    assert len(seen) > 30

    page = as_role("Organiser")
    page.get_by_role("link", name="Questions", exact=True).click()
    for state in set(State) - {State.SCREENING}:  # That one ends by itself.
        expect(page.get_by_role("link", name=f"{state.label} ·")).to_be_visible()
    page.get_by_role("link", name="An enzyme follows").click()
    expect(page.locator("#screening")).to_contain_text("sim-small (simulated)")
