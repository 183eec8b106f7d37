"""Reading a 200 from either API, whole or streamed."""

import re
from collections.abc import AsyncIterable
from contextlib import suppress
from typing import Any

import aiohttp
import openai

from stumper.inference.outcomes import Reason
from stumper.inference.wire.reply import CUT_OFF_ADVICE, Remedy, Reply
from stumper.inference.wire.request import Json
from stumper.inference.wire.tool_calls import StreamedTurn, read_chat_calls, read_response_calls
from stumper.judging import parse_reply

# The ways in which a reply can end, in the words of various providers.
FINISHED = {"stop", "stop_sequence", "end_turn", "eos", "eos_token"}
CUT_OFF = {
    *("length", "max_tokens", "max_output_tokens", "model_length", "repetition"),
    "model_context_window_exceeded",
}
FILTERED = {"content_filter", "refusal", "safety", "recitation", "prohibited_content"}
BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "unfinished"}
TOOL_CALLS = {"tool_calls", "function_call", "custom_tool_call", "malformed_function_call"}

CLOSING_BOX = re.compile(r"\\boxed\{[^{}]+\}[\s$.*\\\])]*\Z")
FINAL_EVENTS = {"response.completed", "response.incomplete", "response.failed"}
# After a hang-up, what has arrived says whether the reply is whole.
HUNG_UP = (openai.APIConnectionError, aiohttp.ClientError)


class ErrorInReply(Exception):
    def __init__(self, body: Any) -> None:
        self.body = body


def read_chat(body: Json, *, has_tool: bool = False) -> Reply:
    if body.get("error"):
        raise ErrorInReply(body["error"])
    choice = (body.get("choices") or [{}])[0]
    if choice.get("error"):
        raise ErrorInReply(choice["error"])
    message = choice.get("message") or {}
    text, reasoning, refusal = _parts(message)
    reply = Reply(text, reasoning)
    _read_usage(reply, body.get("usage"), "prompt", "completion")
    if not choice:
        reply.may_be_billed = bool(reply.completion_tokens)
        remedy = Remedy.RETRY_SPARINGLY if reply.may_be_billed else Remedy.RETRY
        return reply.fail(Reason.TRANSPORT, "The provider's reply held no choices.", remedy)
    if has_tool:
        read_chat_calls(reply, message)
    return _ended(reply, choice.get("finish_reason") or "stop", refusal, _calls_tool(message))


async def gather_chat(chunks: AsyncIterable[Any], /, *, has_tool: bool = False) -> Json:
    """Put a stream together into the body that an unstreamed call would have had."""
    pieces = [("", "", "")]
    finish, usage, calls_tool = "unfinished", None, False
    turn = StreamedTurn() if has_tool else None
    with suppress(*HUNG_UP):
        async for chunk in chunks:
            usage = chunk.get("usage") or usage
            for choice in chunk.get("choices") or ():
                if choice.get("error"):
                    raise ErrorInReply(choice["error"])
                delta = choice.get("delta") or {}
                pieces.append(_parts(delta))
                calls_tool |= _calls_tool(delta)
                if turn:
                    turn.add(delta)
                # A closing chunk may say "stop" after another has said "length".
                if finish in ("unfinished", "stop"):
                    finish = choice.get("finish_reason") or finish
    text, reasoning, refusal = map("".join, zip(*pieces, strict=True))
    message: Json = {"content": text, "refusal": refusal}
    if turn and turn.calls:  # Reasoning must go back under the name that it came under.
        message |= turn.whole()
    else:
        message |= {"reasoning": reasoning, "function_call": calls_tool}
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def read_response(body: Json, token_limit: int | None = None, *, has_tool: bool = False) -> Reply:
    if body.get("error"):
        raise ErrorInReply({"error": body["error"], "error_type": body.get("error_type")})
    texts, thoughts, refusal, calls_tool = [], [], "", False
    for item in body.get("output") or ():
        parts = item.get("content") or []
        if item.get("type") == "reasoning" or item.get("phase") == "commentary":
            thoughts += [_joined(part) for part in parts or item.get("summary") or ()]
        elif item.get("type") == "message":
            text, _, declined = _parts(item)
            texts.append(text)
            refusal += declined
        calls_tool |= item.get("type") in TOOL_CALLS
    reply = Reply("\n\n".join(texts), "\n\n".join(thoughts))
    _read_usage(reply, body.get("usage"), "input", "output")
    if has_tool:
        read_response_calls(reply, body.get("output") or [])
    finish, limit = "stop", body.get("max_output_tokens") or token_limit
    if body.get("status") not in ("completed", None):
        why = (body.get("incomplete_details") or {}).get("reason")
        finish = why if why in CUT_OFF | FILTERED else "unfinished"
    elif limit and reply.completion_tokens == limit:
        finish = "length"  # Ollama and llama.cpp call such a reply completed.
    return _ended(reply, finish, refusal, calls_tool)


async def gather_response(events: AsyncIterable[Any], /) -> Json:
    body: Json = {"status": "in_progress"}
    with suppress(*HUNG_UP):
        async for event in events:
            kind = event.get("type")
            if kind == "error":
                raise ErrorInReply(event)
            if kind in FINAL_EVENTS:
                body = {"status": kind.removeprefix("response."), **event["response"]}
    return body


def _parts(message: Json) -> tuple[str, str, str]:
    """The text, the reasoning and the refusal in a message, or in a piece of one."""
    content = message.get("content") or ""
    reasoning = _joined(message.get("reasoning_content") or message.get("reasoning"))
    refusal = _joined(message.get("refusal"))
    if isinstance(content, str):
        return content, reasoning, refusal
    text = ""
    for part in content:
        if part.get("type") in ("text", "output_text"):
            text += _joined(part)
        else:
            reasoning += _joined(part.get("thinking") or part)
            refusal += _joined(part.get("refusal"))
    return text, reasoning, refusal


def _calls_tool(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))


def _joined(value: Any) -> str:
    """The text of a string, a part or a list of either."""
    if isinstance(value, list):
        return "".join(map(_joined, value))
    if isinstance(value, dict):
        return _joined(value.get("text"))
    return value if isinstance(value, str) else ""


def _read_usage(reply: Reply, usage: Any, taken: str, given: str) -> None:
    prompt, completion = _count(usage, f"{taken}_tokens"), _count(usage, f"{given}_tokens")
    if not (prompt or completion):
        return  # No call uses nothing: some gateways write zeros for what they do not know.
    reasoning = _count(usage.get(f"{given}_tokens_details"), "reasoning_tokens")
    total = _count(usage, "total_tokens")
    # Some providers leave reasoning out of the completion; their total gives that away.
    apart = 0
    if prompt and total:
        apart = max(total - prompt - (completion or 0), 0)
    elif reasoning and completion is not None and reasoning > completion:
        apart = reasoning
    reply.input_tokens = prompt
    reply.completion_tokens = (completion or 0) + apart if apart else completion
    reply.reasoning_tokens = reasoning or apart or reasoning


def _count(usage: Any, name: str) -> int | None:
    value = usage.get(name) if isinstance(usage, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None


def _ended(reply: Reply, finish: Any, refusal: str, calls_tool: bool) -> Reply:
    finish = str(finish).lower().partition(":")[0]
    if refusal or finish in FILTERED:
        reply.text = "\n\n".join(filter(None, (reply.text, refusal)))
        return reply.fail(Reason.REFUSED, "The model or its filter declined to answer.")
    if finish in CUT_OFF:
        return reply.fail(Reason.CUT_OFF, CUT_OFF_ADVICE)
    if reply.requests and finish not in BROKEN_OFF:
        return reply
    if (calls_tool or finish in TOOL_CALLS) and not reply.requests:
        error = "The model called a tool instead of answering. Nothing was run."
    elif finish in BROKEN_OFF or not (finish in FINISHED or _looks_whole(reply.text)):
        error = "The reply broke off before its end."
    elif not reply.text or reply.text.isspace():
        error = "The provider's reply was empty."
    else:
        return reply
    return reply.fail(Reason.TRANSPORT, error, Remedy.RETRY_SPARINGLY)


def _looks_whole(text: str) -> bool:
    """For an ending that we do not know. A verdict is checked later."""
    return (
        text.lstrip().startswith("{")
        or parse_reply(text).confidence is not None
        or bool(CLOSING_BOX.search(text[-200:]))
    )
