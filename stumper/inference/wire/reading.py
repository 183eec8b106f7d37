"""Reading a 200 from either API, whole or streamed."""

from collections.abc import AsyncIterable
from typing import Any

from stumper.inference.outcomes import Reason
from stumper.inference.wire.reply import Remedy, Reply
from stumper.inference.wire.request import Json

CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_length"}
FILTERED = {"content_filter", "refusal", "safety", "recitation", "prohibited_content"}
BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "unfinished"}
FINAL_EVENTS = {"response.completed", "response.incomplete", "response.failed"}


class ErrorInReply(Exception):
    def __init__(self, body: Any) -> None:
        self.body = body


def read_chat(body: Json) -> Reply:
    choice = (body.get("choices") or [{}])[0]
    if error := body.get("error") or choice.get("error"):
        raise ErrorInReply(error)
    message = choice.get("message") or {}
    reply = Reply(*_text_and_reasoning(message))
    _read_usage(reply, body.get("usage"), "prompt", "completion")
    if not choice:
        reply.may_be_billed = bool(reply.completion_tokens)
        remedy = Remedy.RETRY_SPARINGLY if reply.may_be_billed else Remedy.RETRY
        return reply.fail(Reason.TRANSPORT, "The provider's reply held no choices.", remedy)
    return _ended(reply, choice.get("finish_reason"), message.get("refusal"))


async def gather_chat(chunks: AsyncIterable[Any], /) -> Json:
    """Put a stream together into the body that an unstreamed call would have had."""
    texts, thoughts, refusals = [], [], []
    finish, usage = "unfinished", None
    async for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            if choice.get("error"):
                raise ErrorInReply(choice["error"])
            delta = choice.get("delta") or {}
            text, reasoning = _text_and_reasoning(delta)
            texts.append(text)
            thoughts.append(reasoning)
            refusals.append(delta.get("refusal") or "")
            finish = choice.get("finish_reason") or finish
    message = {
        "content": "".join(texts),
        "reasoning": "".join(thoughts),
        "refusal": "".join(refusals),
    }
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def read_response(body: Json) -> Reply:
    if body.get("error"):
        raise ErrorInReply(body["error"])
    texts, thoughts, refusal = [], [], ""
    for item in body.get("output") or ():
        parts = item.get("content") or []
        if item.get("type") == "reasoning":
            thoughts += [part.get("text", "") for part in parts or item.get("summary") or ()]
        elif item.get("type") == "message":
            texts.append("".join(part.get("text", "") for part in parts))
            refusal += "".join(part.get("refusal", "") for part in parts)
    reply = Reply("\n\n".join(texts), "\n\n".join(thoughts))
    _read_usage(reply, body.get("usage"), "input", "output")
    finish = "stop"
    if body.get("status") not in ("completed", None):
        why = (body.get("incomplete_details") or {}).get("reason")
        finish = why if why in CUT_OFF | FILTERED else "unfinished"
    return _ended(reply, finish, refusal)


async def gather_response(events: AsyncIterable[Any], /) -> Json:
    body: Json = {"status": "in_progress"}
    async for event in events:
        if event.get("type") == "error":
            raise ErrorInReply(event)
        if event.get("type") in FINAL_EVENTS:
            body = event["response"]
    return body


def _text_and_reasoning(message: Json) -> tuple[str, str]:
    content = message.get("content") or ""
    reasoning = _joined(message.get("reasoning_content") or message.get("reasoning"))
    if isinstance(content, str):
        return content, reasoning
    reasoning += _joined([p.get("thinking") or p for p in content if p.get("type") != "text"])
    return _joined([part for part in content if part.get("type") == "text"]), reasoning


def _joined(value: Any) -> str:
    """The text of a string, a part or a list of either."""
    if isinstance(value, list):
        return "".join(map(_joined, value))
    if isinstance(value, dict):
        return _joined(value.get("text"))
    return value if isinstance(value, str) else ""


def _read_usage(reply: Reply, usage: Any, taken: str, given: str) -> None:
    if not isinstance(usage, dict):
        return
    reply.input_tokens = prompt = _count(usage, f"{taken}_tokens")
    reply.completion_tokens = completion = _count(usage, f"{given}_tokens")
    reply.reasoning_tokens = _count(usage.get(f"{given}_tokens_details"), "reasoning_tokens")
    if prompt is None or completion is None:
        return
    # Some providers leave reasoning out of the completion; their total gives that away.
    if (total := _count(usage, "total_tokens")) is None:
        reasoning = reply.reasoning_tokens or 0
        apart = reasoning if reasoning > completion else 0
    else:
        apart = max(total - prompt - completion, 0)
    if apart:
        reply.completion_tokens = completion + apart
        reply.reasoning_tokens = reply.reasoning_tokens or apart


def _count(usage: Any, name: str) -> int | None:
    value = usage.get(name) if isinstance(usage, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None


def _ended(reply: Reply, finish: Any, refusal: Any) -> Reply:
    finish = str(finish).lower().partition(":")[0]
    if refusal or finish in FILTERED:
        reply.text = reply.text or _joined(refusal)
        return reply.fail(Reason.REFUSED, "The model or its filter declined to answer.")
    if finish in CUT_OFF:
        return reply.fail(Reason.CUT_OFF, "The reply reached the token limit. Try a higher limit.")
    if finish in BROKEN_OFF:
        error = "The reply broke off before its end."
        return reply.fail(Reason.TRANSPORT, error, Remedy.RETRY_SPARINGLY)
    if not reply.text or reply.text.isspace():
        return reply.fail(
            Reason.TRANSPORT, "The provider's reply was empty.", Remedy.RETRY_SPARINGLY
        )
    return reply
