"""Chromium, and a real `stumper serve` for it to visit."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

DEMO_LINK = r"http\S+/demo/"
expect.set_options(timeout=30_000)


@pytest.fixture
def browser():
    """For one test only: while Playwright's event loop runs, no other can run in this thread."""
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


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
    assert faults == []


@contextmanager
def serving(*arguments, link, **environment):
    """Run a command that serves, and yield the first address it prints that matches `link`."""
    inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "stumper", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, env=inherited | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(link, line)))
        finally:
            process.terminate()


@pytest.fixture
def setup_link(tmp_path):
    """The one-time link of a new site. Its mail is written to tmp_path/mail."""
    site = {"STUMPER_DATA_DIR": str(tmp_path / "site"), "EMAIL_URL": f"filemail:///{tmp_path}/mail"}
    with serving("serve", link=r"http\S+/setup/\S+", **site) as link:
        yield link


@pytest.fixture(scope="session")
def filled_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled") / "demo"
    with serving("demo", "--folder", folder, link=DEMO_LINK):
        return folder


@pytest.fixture
def as_role(tmp_path, filled_demo, new_page):
    """Opens a page on a fresh demo site, signed in as one of its people."""
    shutil.copytree(filled_demo, tmp_path / "demo")
    with serving("demo", "--folder", tmp_path / "demo", link=DEMO_LINK) as link:

        def sign_in(name, **options):
            page = new_page(**options)
            page.goto(link)
            page.get_by_role("button", name=f"Be {name}", exact=True).click()
            return page

        yield sign_in
