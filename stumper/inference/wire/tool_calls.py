"""Finding the code in a turn, and keeping the turn as its provider will want it back."""

import json
import re
from collections import defaultdict
from collections.abc import Container
from secrets import token_hex
from textwrap import dedent
from typing import Any

from stumper.inference.wire.reply import Reply, ToolRequest
from stumper.inference.wire.tool_requests import REASONING_FIELDS, TOOL_NAME, Json
from stumper.judging import visible_text

MOST_CALLS = 8  # That are run in one turn.
TOO_MANY = f"Not run: a turn can have at most {MOST_CALLS} calls."
UNKNOWN_TOOL = f'Not run: the only tool is "{TOOL_NAME}".'
BAD_ARGUMENTS = 'Not run: the arguments must be a JSON object such as {"code": "print(1 + 1)"}.'
# Models also put a fence at the end of a line of prose or of code.
FENCE = re.compile(r"(?P<before>[^`]*+)(?P<ticks>`{3,}+)(?P<language>[^`]*+)")
PYTHON = ("python", "python3", "py", "ipython", "tool_code")  # The last is Gemma's.
# How the calls of open models begin, before a server has parsed them.
RAW_CALL = re.compile(r"<tool_call>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>|tool.calls?.begin")
# Gemini signs its reasoning in `extra_content`, and refuses a call that comes back without it.
SIGNATURES = ("extra_content", "provider_specific_fields")


def read_chat_calls(reply: Reply, message: Json) -> None:
    calls = []
    for call in message.get("tool_calls") or ():
        function = call.get("function") or {}
        call_id, kept = _add_request(reply, call.get("id"), function)
        calls.append(
            {"id": call_id, "type": "function", "function": kept, **_only(call, SIGNATURES)}
        )
    if calls:
        said = {"role": "assistant", "content": message.get("content"), "tool_calls": calls}
        reply.echo = _encoded([said | _only(message, REASONING_FIELDS)])


def read_response_calls(reply: Reply, output: list[Json]) -> None:
    items = []
    for item in output:
        kept = _only(item, item)  # What is null in a reply is refused in a request.
        if item.get("type") == "function_call":
            kept["call_id"], function = _add_request(reply, item.get("call_id"), item)
            kept |= function
        items.append(kept)
    if reply.requests:
        reply.echo = _encoded(items)


def read_fenced_calls(reply: Reply, already_run: Container[str]) -> None:
    """A reply that gives an answer may quote code that has run. Any other code is a call."""
    text = visible_text(reply.text)
    programs = _fenced_programs(text)
    if "\\boxed" in text:
        programs = [code for code in programs if code not in already_run]
    for code in programs:
        _add(reply, "", code, "")
    if programs:
        reply.echo = _encoded([{"role": "assistant", "content": text}])


def is_unparsed_call(reply: Reply) -> bool:
    """Such a turn is no reply: the model is still waiting for its output."""
    text = visible_text(reply.text)
    return not reply.requests and "\\boxed" not in text and bool(RAW_CALL.search(text))


def _fenced_programs(text: str) -> list[str]:
    programs: list[str] = []
    opening, lines = None, list[str]()
    for line in text.replace("\r\n", "\n").split("\n"):
        fence = FENCE.fullmatch(line)
        if not opening:
            opens = fence and (_is_python(fence) or not fence["before"].strip())
            opening, lines = fence if opens else None, []
        elif fence and not fence["language"].strip() and fence["ticks"] >= opening["ticks"]:
            if _is_python(opening):
                programs.append(dedent("\n".join([*lines, fence["before"]])).strip())
            opening = None
        else:
            lines.append(line)
    return list(filter(None, programs))


def _is_python(fence: re.Match[str]) -> bool:
    return fence["language"].strip().lower() in PYTHON


def _add_request(reply: Reply, call_id: Any, function: Json) -> tuple[str, Json]:
    """Return the call's id, and its name and arguments in a form that can be sent back."""
    name, arguments = str(function.get("name") or "unnamed"), function.get("arguments") or ""
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    try:
        fields = json.loads(arguments)
    except (ValueError, RecursionError):
        fields = None
    code = fields.get("code") if isinstance(fields, dict) else None
    has_code = isinstance(code, str) and code.strip()
    objection = UNKNOWN_TOOL if name != TOOL_NAME else "" if has_code else BAD_ARGUMENTS
    if not call_id or any(request.id == str(call_id) for request in reply.requests[:MOST_CALLS]):
        call_id = token_hex(5)[:9]  # Mistral takes only ids of this length.
    _add(reply, str(call_id), arguments if objection else str(code), objection)
    # Servers parse past arguments, and would refuse every later turn over broken ones.
    return str(call_id), {
        "name": name,
        "arguments": arguments if isinstance(fields, dict) else "{}",
    }


def _add(reply: Reply, call_id: str, code: str, objection: str) -> None:
    is_too_many = len(reply.requests) >= MOST_CALLS
    reply.requests += (ToolRequest(call_id, code, TOO_MANY if is_too_many else objection),)


def _only(fields: Json, names: Any) -> Json:
    return {name: fields[name] for name in names if fields.get(name) is not None}


def _encoded(items: list[Json]) -> str:
    return json.dumps(items, ensure_ascii=False)


class Fragments:
    """An object that is streamed in pieces. The text of the `joined` fields adds up."""

    def __init__(self, *joined: str) -> None:
        self.joined = joined
        self.texts: dict[str, list[str]] = defaultdict(list)
        self.others: Json = {}

    def add(self, piece: Json) -> None:
        for name, value in piece.items():
            if name in self.joined and isinstance(value, str):
                self.texts[name].append(value)
            elif value or value == 0:
                self.others[name] = value

    def whole(self) -> Json:
        return self.others | {name: "".join(texts) for name, texts in self.texts.items()}


class StreamedTurn:
    """The tool calls and the reasoning of a chat message, put together from its deltas."""

    def __init__(self) -> None:
        self.reasoning = Fragments("reasoning_content", "reasoning")
        self.details: list[Fragments] = []
        self.calls: list[tuple[Fragments, Fragments]] = []
        self.call_at: dict[object, tuple[Fragments, Fragments]] = {}

    def add(self, delta: Json) -> None:
        self.reasoning.add(_only(delta, self.reasoning.joined))
        for piece in delta.get("reasoning_details") or ():
            # A signature covers a whole block, so its pieces cannot go back one by one.
            last = self.details[-1].others if self.details else {}
            is_same = all(piece.get(name) == last.get(name) for name in ("type", "index"))
            if not (last and is_same) or "data" in piece:
                self.details.append(Fragments("text", "summary"))
            self.details[-1].add(piece)
        for piece in delta.get("tool_calls") or ():
            call, function = self._call_of(piece)
            call.add(piece)
            function.add(piece.get("function") or {})

    def _call_of(self, piece: Json) -> tuple[Fragments, Fragments]:
        """Gemini gives no index, so a call also begins where one is named under a new id."""
        index = piece.get("index")
        known = self.call_at.get(index)
        is_named = (piece.get("function") or {}).get("name")
        is_other = known and piece.get("id") != known[0].others.get("id") and piece.get("id")
        if not known or (is_named and (is_other or (index is None and not piece.get("id")))):
            known = self.call_at[index] = (Fragments(), Fragments("arguments"))
            self.calls.append(known)
        return known

    def whole(self) -> Json:
        calls = [call.whole() | {"function": function.whole()} for call, function in self.calls]
        details = [block.whole() for block in self.details] or None
        return {**self.reasoning.whole(), "reasoning_details": details, "tool_calls": calls}
