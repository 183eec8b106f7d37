"""Faults, scripts, counters and the server's life, seen through a plain HTTP client."""

import contextlib
import http.client
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from stumper.simulated import Wire, simulated_provider

REQUEST = {"model": "m", "messages": [{"role": "user", "content": "What is 1 + 2?"}]}


def send(url, body=REQUEST, path="/v1/chat/completions", method="POST", timeout=5):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=timeout)
    with contextlib.closing(connection):
        connection.request(method, path, json.dumps(body))
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_counters_tell_billed_calls_from_repeated_ones():
    with simulated_provider() as provider:
        for model in "aab":
            send(provider.url, REQUEST | {"model": model})
        stats = json.loads(send(provider.url, path="/stats", method="GET")[2])
        assert stats == provider.stats
        assert (stats["completed"], stats["repeated"], stats["distinct_prompts"]) == (3, 1, 2)
        assert provider.requests == []
        send(provider.url, path="/reset")
        assert provider.stats["requests"] == 0


@pytest.mark.parametrize("status", [429, 500])
def test_an_outage_is_not_billed_and_can_be_ended(status):
    with simulated_provider(**{f"fail_{status}": 1}) as provider:
        assert send(provider.url)[0] == status
        assert (provider.stats[f"http_{status}"], provider.stats["completed"]) == (1, 0)
        setattr(provider.options, f"fail_{status}", 0)
        assert send(provider.url)[0] == 200


def test_a_truncated_reply_is_empty_and_billed():
    with simulated_provider(truncate=1) as provider:
        choice = json.loads(send(provider.url)[2])["choices"][0]
    assert (choice["finish_reason"], choice["message"]["content"]) == ("length", "")
    assert provider.stats["truncated"] == provider.stats["completed"] == 1


def test_the_rate_limit_says_how_long_to_wait():
    with simulated_provider(rpm=1) as provider:
        send(provider.url)
        status, headers, _ = send(provider.url)
    assert status == 429
    assert 50 < int(headers["Retry-After"]) <= 60


def test_requests_above_the_concurrency_limit_are_refused():
    with simulated_provider(max_concurrency=2, latency=0.4) as provider:
        with ThreadPoolExecutor(4) as pool:
            statuses = [status for status, _, _ in pool.map(send, [provider.url] * 4)]
        assert sorted(statuses) == [200, 200, 429, 429]
        assert provider.stats["peak_concurrency"] == 2


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses"])
@pytest.mark.parametrize("body", [None, [], {}, {"model": "m", "messages": [1], "input": [1]}])
def test_a_malformed_request_gets_a_400(path, body):
    with simulated_provider() as provider:
        assert send(provider.url, body, path)[0] == 400


@pytest.mark.parametrize(
    ("wire", "kind", "body"),
    [
        (Wire(200, {"choices": None}), "application/json", b'{"choices": null}'),
        (Wire(200, {"text": "\0\ud835"}), "application/json", rb'{"text": "\u0000\ud835"}'),
        (Wire(524, "<h1>Late</h1>", {"content-type": "text/html"}), "text/html", b"<h1>Late</h1>"),
        (Wire.events([{"a": 1}, "x"]), "text/event-stream", b'data: {"a": 1}\n\ndata: x\n\n'),
    ],
)
def test_a_script_sends_what_it_likes_and_then_steps_aside(wire, kind, body):
    wires = iter([wire])
    with simulated_provider(script=lambda _: next(wires, None), record=True) as provider:
        status, headers, sent = send(provider.url)
        assert (status, headers.get_all("Content-Type"), sent) == (wire.status, [kind], body)
        assert b"Answer: " in send(provider.url)[2]
        assert provider.requests == [REQUEST, REQUEST]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"drop": 1}, ConnectionError),
        ({"script": lambda _: Wire(drop=True)}, ConnectionError),
        ({"script": lambda _: Wire.events([{"a": 1}], drop=True)}, http.client.IncompleteRead),
    ],
)
def test_a_connection_can_drop_before_or_during_a_reply(options, error):
    with simulated_provider(**options) as provider, pytest.raises(error):
        send(provider.url)
    assert (provider.stats["drops"], provider.stats["completed"]) == (1, 0)


def test_a_mistake_in_a_hook_is_reported(caplog):
    with simulated_provider(script=lambda request: request["nonsense"]) as provider:
        status, _, body = send(provider.url)
    assert status == 500
    assert b"nonsense" in body
    assert "KeyError" in caplog.text


def test_leaving_the_block_does_not_wait_for_a_slow_reply(caplog):
    started = time.monotonic()
    with (
        simulated_provider(script=lambda _: Wire(delay=60)) as provider,
        pytest.raises(TimeoutError),
    ):
        send(provider.url, timeout=0.1)
    assert time.monotonic() - started < 10
    assert not caplog.records


def test_a_port_in_use_fails_in_the_caller():
    with (
        simulated_provider() as provider,
        pytest.raises(OSError, match="in use"),
        simulated_provider(port=urlsplit(provider.url).port),
    ):
        pass


def test_the_command_prints_its_loopback_url():
    command = [sys.executable, "-m", "stumper.simulated", "--port", "0", "--accuracy", "1"]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert url.endswith("/v1")
            assert b"Answer: 3" in send(url)[2]
        finally:
            process.terminate()
