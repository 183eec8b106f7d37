"""Whatever a provider sends, the reply can be stored, and no failure passes as an answer."""

import asyncio
import json
import random
from dataclasses import replace

from stumper.inference.models import Endpoint, ModelConfig
from stumper.inference.outcomes import Reason
from stumper.inference.wire.client import Client
from stumper.inference.wire.complaints import NAMING_FIELDS, NESTING_FIELDS
from stumper.inference.wire.request import Message
from stumper.simulated import Wire
from tests.inference.wire.scripts import RIGHT, USAGE, chat, chunk, in_every_mode, response, said

KEYS = (
    *NAMING_FIELDS, *NESTING_FIELDS, *USAGE, "message", "content", "choices", "delta", "text",
    "output", "usage", "reasoning", "refusal", "thinking", "response", "retryDelay",
)  # fmt: skip
ATOMS = (
    None, True, False, 0, -1, 429, 1.5, 10**30, float("nan"), float("inf"), "", " ", "\0", "\ud835",
    "stop", "error", "text", "message", "unsupported temperature", "response_format", "<p>", "٤٢٩",
)  # fmt: skip
STATUSES = (301, 400, 401, 402, 403, 404, 408, 409, 413, 418, 422, 429, 500, 502, 504, 529, 599)
WAITS = ("1", "-1", "nan", "1e999", "a b c d e", "Mon, 99 Jan 99999 25:61:61 GMT", "1 Jan 0 0:0")


def junk(dice, depth=3):
    roll, size = dice.random(), range(dice.randrange(4))
    if roll < 0.5 or not depth:
        return dice.choice(ATOMS)
    if roll < 0.65:
        return [junk(dice, depth - 1) for _ in size]
    return {dice.choice(KEYS): junk(dice, depth - 1) for _ in size}


def damaged(dice, value):
    """The value with about one part in ten replaced, dropped or added."""
    if dice.random() < 0.08:
        return junk(dice)
    if isinstance(value, list):
        return [damaged(dice, item) for item in value]
    if isinstance(value, dict):
        added = {dice.choice(KEYS): junk(dice)} if dice.random() < 0.1 else {}
        return added | {k: damaged(dice, v) for k, v in value.items() if dice.random() > 0.03}
    return value


def pieces(mode, ending="stop"):
    """A good reply's events, or its one body. `ending` is a finish reason of Chat Completions."""
    if mode["api"] == "chat":
        streamed = [chunk(RIGHT), chunk(None, ending) | {"usage": USAGE}]
        return streamed if mode["stream"] else [chat(RIGHT, ending).body]
    status = "completed" if ending == "stop" else "incomplete"
    body = response(said(), status=status, incomplete_details={"reason": ending}).body
    events = [{"type": "response.created"}, {"type": f"response.{status}", "response": body}]
    return events if mode["stream"] else [body]


def on_the_wire(mode, parts):
    if mode["stream"]:
        return Wire.events(map(json.dumps, parts))
    return Wire(200, json.dumps(parts[0]), {"Content-Type": "application/json"})


def replies_to(provider, mode, wires):
    endpoint = Endpoint(base_url=provider.url)
    model = ModelConfig(endpoint=endpoint, model_id="sim", temperature=0, **mode)
    left = iter(wires)
    provider.options.script = lambda request: next(left)

    async def call_all():
        client = Client(endpoint)
        try:
            return [await client.call(model, Message("", "", schema={"a": 1})) for _ in wires]
        finally:
            await client.close()

    return asyncio.run(call_all())


def assert_storable(reply):
    for text in (reply.text, reply.reasoning, reply.error):
        assert b"\0" not in text.encode()
    for count in (reply.input_tokens, reply.completion_tokens, reply.reasoning_tokens):
        assert count is None or 0 <= count < 2**63
    assert reply.retry_after is None or 0 <= reply.retry_after <= 60
    assert (reply.failure in Reason.values and reply.error) or reply.text.strip()


@in_every_mode
def test_a_damaged_reply_never_raises(provider, mode):
    dice = random.Random(1)
    wires = [on_the_wire(mode, [damaged(dice, part) for part in pieces(mode)]) for _ in range(250)]
    replies = replies_to(provider, mode, wires)

    for reply in replies:
        assert_storable(reply)
    assert {bool(reply.failure) for reply in replies} == {True, False}


def failure(dice, mode):
    """A reply that holds the right answer, and one sign that the call failed."""
    parts = pieces(mode)
    good = on_the_wire(mode, parts)
    match dice.randrange(5):
        case 0:
            body = dice.choice(
                [good.body, json.dumps(junk(dice)), json.dumps({"error": junk(dice)})]
            )
            return Wire(dice.choice(STATUSES), body, {"Retry-After": dice.choice(WAITS)})
        case 1:
            cut = dice.randrange(len(good.body.rstrip()))
            return replace(good, body=good.body[:cut], drop=dice.random() < 0.5)
        case 2:
            dice.choice(parts)["error"] = junk(dice) or "Broken."
            return on_the_wire(mode, parts)
        case 3:
            ending = dice.choice(["length", "content_filter", "error", "abort", "tool_calls"])
            return on_the_wire(mode, pieces(mode, ending))
    return replace(good, body=dice.choice([RIGHT, f"<p>{RIGHT}</p>", "[" * 5000, "\ud835", ""]))


@in_every_mode
def test_a_failure_never_passes_as_an_answer(provider, mode):
    dice = random.Random(2)
    wires = [on_the_wire(mode, pieces(mode)), *(failure(dice, mode) for _ in range(250))]
    good, *failed = replies_to(provider, mode, wires)

    assert (good.failure, good.text) == ("", RIGHT)
    for wire, reply in zip(wires[1:], failed, strict=True):
        assert reply.failure, wire
        assert_storable(reply)
