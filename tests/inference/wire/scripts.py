"""Replies to script the simulated provider with. The question is 3 + 4 unless a test says so."""

import io

import pytest
from PIL import Image

from stumper.images import clean_image
from stumper.simulated import Wire

RIGHT = "Explanation: I added.\nAnswer: 7\nConfidence: 90%"
IN_WORDS = "Explanation: I added.\nAnswer: the fourth prime\nConfidence: 90%"  # Needs a judge.
VERDICT = '{"extracted_final_answer": "the fourth prime", "reasoning": "Same.", "correct": "yes"}'
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
PRICES = {"input_price": 1e6, "output_price": 2e6}  # A dollar a token in, and two out.

in_every_mode = pytest.mark.parametrize(
    "mode",
    [{"api": api, "stream": stream} for api in ("chat", "responses") for stream in (False, True)],
    ids=["chat", "streamed chat", "responses", "streamed responses"],
)


def chat(content=RIGHT, finish="stop", usage=USAGE, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return Wire(200, {"choices": [choice], "usage": usage})


def chunk(content=None, finish=None, **delta):
    return {"choices": [{"delta": {"content": content, **delta}, "finish_reason": finish}]}


def said(text=RIGHT, **item):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **item}


def response(*output, **fields):
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    return Wire(200, {"status": "completed", "output": list(output), "usage": usage, **fields})


def error(status, message, headers=None, **fields):
    return Wire(status, {"error": {"message": message, **fields}}, headers or {})


def in_turn(*wires):
    """A script that sends these in order, and then the last one again and again."""
    left = list(wires)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def picture(kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(file, kind)
    return clean_image(file.getvalue())
