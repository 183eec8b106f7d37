"""The shapes of the Responses API."""

import time
from collections.abc import Iterator

from stumper.simulated.exchange import REASONING_TOKENS, Prompt, Reply, read_messages
from stumper.simulated.wire import Json, Wire


def read(request: Json) -> Prompt:
    wanted = (request.get("text") or {}).get("format") or {}
    schema = wanted["schema"] if wanted.get("type") == "json_schema" else None
    messages = request["input"]
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    if instructions := request.get("instructions"):
        messages = [{"role": "system", "content": instructions}, *messages]
    return read_messages(request, messages, schema)


def write(request: Json, reply: Reply) -> Wire:
    response = _response(request["model"], reply)
    if not request.get("stream"):
        return Wire(200, response)
    return Wire.events(
        {"type": f"response.{kind}", "sequence_number": number, **fields}
        for number, (kind, fields) in enumerate(_events(response, reply))
    )


def _response(model: str, reply: Reply) -> Json:
    message = {
        "id": "msg_mock",
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "content": [{"type": "output_text", "text": reply.text, "annotations": []}],
    }
    output: list[Json] = [] if reply.truncated else [message]
    if reply.code:
        call = {"id": "fc_mock", "type": "function_call", "status": "completed"}
        output.append({**call, "call_id": reply.call_id, **reply.function})
    return {
        "id": "resp_mock",
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "incomplete" if reply.truncated else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.truncated else None,
        "error": None,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": reply.input_tokens,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": reply.output_tokens,
            "output_tokens_details": {"reasoning_tokens": REASONING_TOKENS},
            "total_tokens": reply.input_tokens + reply.output_tokens,
        },
    }


def _events(response: Json, reply: Reply) -> Iterator[tuple[str, Json]]:
    begun: Json = {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
    yield "created", {"response": response | begun}
    yield "in_progress", {"response": response | begun}
    for message in response["output"][:1]:
        part = message["content"][0]
        place = {"item_id": message["id"], "output_index": 0, "content_index": 0}
        empty = message | {"status": "in_progress", "content": []}
        yield "output_item.added", {"output_index": 0, "item": empty}
        yield "content_part.added", {**place, "part": part | {"text": ""}}
        for piece in reply.pieces():
            yield "output_text.delta", {**place, "delta": piece, "logprobs": []}
        yield "output_text.done", {**place, "text": reply.text, "logprobs": []}
        yield "content_part.done", {**place, "part": part}
        yield "output_item.done", {"output_index": 0, "item": message}
    for call in response["output"][1:]:
        place = {"item_id": call["id"], "output_index": 1}
        empty = call | {"status": "in_progress", "arguments": ""}
        yield "output_item.added", {"output_index": 1, "item": empty}
        yield "function_call_arguments.delta", {**place, "delta": call["arguments"]}
        yield "function_call_arguments.done", {**place, **reply.function}
        yield "output_item.done", {"output_index": 1, "item": call}
    yield response["status"], {"response": response}
