"""The shapes of the Chat Completions API."""

import time

from stumper.simulated.exchange import REASONING_TOKENS, Prompt, Reply, read_messages
from stumper.simulated.wire import Json, Wire


def read(request: Json) -> Prompt:
    wanted = request.get("response_format") or {}
    schema = wanted["json_schema"]["schema"] if wanted.get("type") == "json_schema" else None
    return read_messages(request, request["messages"], schema)


def write(request: Json, reply: Reply) -> Wire:
    finish = "length" if reply.truncated else "tool_calls" if reply.code else "stop"
    usage = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": reply.output_tokens,
        "total_tokens": reply.input_tokens + reply.output_tokens,
        "completion_tokens_details": {"reasoning_tokens": REASONING_TOKENS},
    }
    base = {"id": "chatcmpl-mock", "created": int(time.time()), "model": request["model"]}
    call = (
        {"id": reply.call_id, "type": "function", "function": reply.function} if reply.code else {}
    )
    if not request.get("stream"):
        message: Json = {"role": "assistant", "content": reply.text}
        if call:
            message["tool_calls"] = [call]
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        return Wire(200, {**base, "object": "chat.completion", "choices": choices, "usage": usage})

    deltas: list[Json] = [{"role": "assistant", "content": ""}]
    deltas += [{"content": piece} for piece in reply.pieces()]
    if call:
        opening = {**call, "index": 0, "function": {"name": "python", "arguments": ""}}
        rest = {"index": 0, "function": {"arguments": reply.function["arguments"]}}
        deltas += [{"tool_calls": [opening]}, {"tool_calls": [rest]}]
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None if delta else finish}]}
        for delta in [*deltas, {}]
    ]
    stream_options = request.get("stream_options")
    if isinstance(stream_options, dict) and stream_options.get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    events = [{**base, "object": "chat.completion.chunk", **chunk} for chunk in chunks]
    return Wire.events([*events, "[DONE]"])
