"""Keys are never stored, and questions go only where they were approved to go."""

import logging

import pytest
from django.apps import apps
from django.core import serializers

from stumper.inference.wire.complaints import MAX_MESSAGE_LENGTH
from stumper.simulated import Wire, simulated_provider
from tests.inference.wire.scripts import RIGHT, chat, error, in_every_mode

KEY = "sk-zebra-0123456789-abcdefghijklmnopqrstuvwxyz"


@pytest.fixture
def keyed(exam, monkeypatch):
    monkeypatch.setenv("TEST_PROVIDER_KEY", KEY)
    exam.provider.options.api_key = KEY
    exam.endpoint.key_variable = "TEST_PROVIDER_KEY"
    exam.endpoint.save()
    return exam


def everything_stored():
    return "".join(serializers.serialize("json", kind.objects.all()) for kind in apps.get_models())


@pytest.mark.parametrize(
    ("wire", "outcome"),
    [
        (error(401, f"Incorrect API key provided: {KEY[:12]}***"), "key"),
        (error(400, f"API key not valid: {KEY[:12]}"), "key"),
        (error(404, f"No route for Bearer {KEY}"), "settings"),
        (error(400, f"{'x' * (MAX_MESSAGE_LENGTH - 20)} {KEY}"), "settings"),
        (chat(f"{KEY}\n{RIGHT}", reasoning=KEY), "right"),
    ],
)
def test_a_key_that_the_provider_repeats_is_neither_stored_nor_logged(keyed, caplog, wire, outcome):
    caplog.set_level(logging.INFO)
    keyed.sit(wire)

    assert (keyed.outcomes, len(keyed.sent)) == ([outcome], 1)
    stored = everything_stored()
    assert "TEST_PROVIDER_KEY" in stored
    assert "zebra" not in stored + caplog.text


def test_a_missing_key_is_named_and_nothing_is_sent(keyed, monkeypatch):
    monkeypatch.delenv("TEST_PROVIDER_KEY")
    keyed.sit(questions=2)

    assert (keyed.outcomes, keyed.provider.stats["requests"]) == (["key", "key"], 0)
    assert "TEST_PROVIDER_KEY" in keyed.endpoint.alert


def test_an_endpoint_without_a_key_is_not_sent_the_openai_key(exam, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    exam.provider.options.api_key = KEY

    assert exam.sit().reason == "key"


@in_every_mode
@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(exam, mode, status):
    with simulated_provider() as elsewhere:
        attempt = exam.sit(
            Wire(status, "", {"Location": f"{elsewhere.url}/chat/completions"}), **mode
        )

    assert (attempt.reason, elsewhere.stats["requests"]) == ("settings", 0)
    assert attempt.error == f"Redirects are not followed. Check the base URL. HTTP {status}"
