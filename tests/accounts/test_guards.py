"""Second factors, limits on signing in and up, and the settings behind HTTPS."""

import socket
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from benchmarks.engine.processes import wait_for
from benchmarks.engine.sites import Site
from stumper.accounts.actions.benchmarks import update_benchmark
from stumper.accounts.actions.profile import remove_second_factor
from stumper.accounts.models import User
from stumper.errors import InputError
from tests.accounts.signing_in import PASSWORD, code_for, sign_in
from tests.api.conftest import Api


def is_signed_in(client):
    return "_auth_user_id" in client.session


def add_second_factor(client, user):
    sign_in(client, user, again=True)
    secret = client.get(reverse("mfa_activate_totp")).context["form"].secret
    client.post(reverse("mfa_activate_totp"), {"code": code_for(secret)})
    return secret


def test_with_a_second_factor_the_password_alone_opens_nothing(client, organiser, administrator):
    secret = add_second_factor(client, organiser)
    client.logout()
    assert sign_in(client, organiser).url == reverse("mfa_authenticate")
    client.post(reverse("mfa_authenticate"), {"code": code_for(secret, 100)})
    assert not is_signed_in(client)
    client.post(reverse("mfa_authenticate"), {"code": code_for(secret, 1)})
    assert is_signed_in(client)

    client.logout()
    remove_second_factor(actor=administrator, email=organiser.email.upper())
    sign_in(client, organiser)
    assert is_signed_in(client)
    with pytest.raises(InputError, match="has a second factor"):
        remove_second_factor(actor=administrator, email=organiser.email)


def test_a_benchmark_can_require_it_of_those_who_see_others_questions(
    client, benchmark, organiser, researcher, contributor
):
    def reaches(user):
        client.force_login(user)
        page = client.get(reverse("benchmark", args=[benchmark.slug]))
        return page.status_code, Api(user)("GET", "questions/").status_code

    update_benchmark(actor=organiser, benchmark=benchmark, requires_second_factor=True)
    assert (reaches(contributor), reaches(researcher)) == ((200, 200), (302, 403))
    client.logout()
    add_second_factor(client, researcher)
    assert reaches(researcher) == (200, 200)


def test_after_five_wrong_passwords_even_the_right_one_waits(client, organiser):
    for number in range(5):
        guess = {"login": organiser.email, "password": "a wrong guess"}
        client.post(reverse("account_login"), guess, REMOTE_ADDR=f"127.0.0.{number + 2}")
    assert "Too many failed" in sign_in(client, organiser).text
    assert not is_signed_in(client)


def test_one_address_signs_up_twenty_times_a_minute(client, administrator):
    for number in range(21):
        client.logout()
        details = {"name": "New", "email": f"new{number}@example.org", "password1": PASSWORD}
        response = client.post(reverse("account_signup"), details)
    assert (response.status_code, User.objects.filter(name="New").count()) == (429, 20)
    assert "Wait a minute" in response.text


def test_behind_https_the_checks_are_clean_and_visitors_are_limited_apart(tmp_path):
    https = {"STUMPER_URL": "https://localhost", "DJANGO_SETTINGS_MODULE": "stumper.settings"}
    with Site(tmp_path, **https) as site:
        check = site.start("django", "check", "--deploy", "--fail-level", "WARNING")
        server = site.start("stumper", "serve", "--port", port := free_port())
        assert "no issues (0 silenced)" in check.finish().output
        wait_for(lambda: "running" in server.output)

        def sign_in_from(addresses):
            proxy = HTTPConnection("127.0.0.1", port)
            headers = {
                "X-Forwarded-For": addresses,
                "Origin": "https://localhost",
                "Cookie": f"csrftoken={'a' * 32}",
                "Content-Type": "application/x-www-form-urlencoded",
            }
            body = urlencode({"csrfmiddlewaretoken": "a" * 32})
            proxy.request("POST", "/accounts/login/", body, headers)
            return proxy.getresponse().status

        # A visitor can write the header's beginning, but the proxy writes its end.
        statuses = [sign_in_from(f"192.0.2.{n}, 192.0.2.100") for n in range(31)]
        assert (statuses[-2:], sign_in_from("192.0.2.101")) == ([200, 429], 200)
        server.popen.terminate()
        server.finish()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
