"""Signing up through an OpenID Connect service that the test runs, and adding a second factor."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.accounts.signing_in import PASSWORD, code_for
from tests.browser.sites import new_site


class Service(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        asked = dict(parse_qsl(address.query))
        if address.path == "/authorization":
            self.send_response(302)
            back = urlencode({"code": "code", "state": asked["state"]})
            self.send_header("Location", f"{asked['redirect_uri']}?{back}")
            self.end_headers()
        elif address.path == "/userinfo":
            self.reply({"sub": "7", "email": "expert@example.org", "email_verified": True})
        else:
            parts = ("authorization", "token", "userinfo")
            self.reply({"issuer": url, **{f"{part}_endpoint": f"{url}/{part}" for part in parts}})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.reply({"access_token": "token", "token_type": "Bearer"})

    def reply(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def link(browser, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as service:
        service.url = f"http://127.0.0.1:{service.server_port}"
        threading.Thread(target=service.serve_forever, args=[0.01]).start()
        site = {
            "STUMPER_OIDC_URL": service.url,
            "STUMPER_OIDC_NAME": "Campus",
            "STUMPER_OIDC_CLIENT_ID": "stumper",
            "STUMPER_OIDC_SECRET": "secret",
        }
        try:
            with new_site(tmp_path, **site) as found:
                yield found
        finally:
            service.shutdown()


def test_an_expert_signs_up_through_their_institution(link, new_page):
    site, owner, expert = link.partition("/setup/")[0], new_page(), new_page()
    owner.goto(link)
    details = {"name": "Owner", "email": "owner@example.org", "benchmark_name": "Exam"}
    for name, value in (details | {"password": PASSWORD}).items():
        owner.locator(f"[name={name}]").fill(value)
    owner.keyboard.press("Enter")

    owner.get_by_role("link", name="Owner", exact=True).click()
    owner.get_by_role("link", name="Second factor").click()
    owner.get_by_role("link", name="Activate").click()
    owner.get_by_label("Password").fill(PASSWORD)
    owner.keyboard.press("Enter")
    secret = owner.get_by_label("Authenticator secret").input_value()
    assert owner.locator("main img").evaluate("image => image.decode().then(() => true)")
    owner.get_by_label("Authenticator code").fill(code_for(secret))
    owner.keyboard.press("Enter")
    expect(owner.get_by_label("Unused codes")).to_have_value(re.compile(r"^(\d{8}\s*){10}$"))

    def come_in():
        expert.goto(f"{site}/accounts/login/")
        expert.get_by_role("link", name="Campus").click()
        expert.get_by_role("button", name="Continue").click()

    come_in()
    expert.get_by_label("Your name").fill("An expert")
    expert.keyboard.press("Enter")
    expert.get_by_role("button", name="Sign out").click()
    come_in()
    expect(expert.get_by_role("link", name="An expert")).to_be_visible()
