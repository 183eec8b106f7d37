import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.sites import serving

# The address bar's pop-ups take a third of Chromium's time, though nobody sees them. Naming them
# replaces Playwright's own list, so the rest repeats what steadies it and keeps it off the network.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,AimEnabled,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    """Not for the session: while Playwright's event loop runs, no other can run in this thread."""
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        arguments = [f"--disable-features={FEATURES_OFF}"]
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
def new_page(browser):
    """Each page is another person. A script error, policy violation or 500 fails the test."""
    faults = []

    def open_page(**options):
        page = browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.on("response", lambda r: r.status >= 500 and faults.append(f"{r.status} {r.url}"))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def demo(browser, tmp_path_factory):
    """One site for all, so no test may count on what another one changes."""
    folder = tmp_path_factory.mktemp("site") / "demo"
    with serving("demo", "--folder", folder, link=r"http\S+/demo/") as link:
        yield link


@pytest.fixture
def as_role(demo, new_page):
    """Opens a page on the demo site, signed in as one of its people."""

    def sign_in(name, **options):
        page = new_page(**options)
        page.goto(demo)
        page.get_by_role("button", name=f"Be {name}", exact=True).click()
        return page

    return sign_in
