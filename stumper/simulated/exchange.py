"""A request and its reply, apart from the API that carries them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from stumper.simulated.wire import Json

REASONING_TOKENS = 256
PIECE_LENGTH = 200
FENCED_OUTPUT = re.compile(r"```output\n(.*?)\n```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Prompt:
    model: str
    text: str  # Of the last user message.
    schema: Json | None
    fingerprint: int  # Equal for the same model and messages.
    question: str = ""  # The first user message.
    outputs: Sequence[str] = ()  # Of the Python calls so far.
    may_call: bool = False  # The tool is on offer in this turn.
    is_fenced: bool = False  # It was told to put code in fences.


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    input_tokens: int
    truncated: bool = False
    code: str = ""  # For a tool call.

    @property
    def output_tokens(self) -> int:
        return (len(self.text) + len(self.code)) // 4 + REASONING_TOKENS

    @property
    def function(self) -> Json:
        return {"name": "python", "arguments": json.dumps({"code": self.code})}

    @property
    def call_id(self) -> str:
        return f"call_{self.input_tokens}"  # It grows with every turn.

    def pieces(self) -> list[str]:
        """The text as it is streamed."""
        return [self.text[i : i + PIECE_LENGTH] for i in range(0, len(self.text), PIECE_LENGTH)]


def read_messages(request: Json, messages: list[Json], schema: Json | None) -> Prompt:
    said = [_text(m["content"]) for m in messages if m.get("role") == "user"] or [""]
    is_fenced = bool(messages) and "opens with ```python" in str(messages[0].get("content"))
    if is_fenced:
        outputs = FENCED_OUTPUT.findall("".join(said[1:]))
    else:
        answers = (m for m in messages if m.get("role") == "tool" or "output" in m)
        outputs = [m.get("output") or m["content"] for m in answers]
    has_tool = any(t.get("function", t).get("name") == "python" for t in request.get("tools", ()))
    return Prompt(
        model=request["model"],
        text=said[-1],
        schema=schema,
        fingerprint=hash((request["model"], repr(messages))),
        question=said[0],
        outputs=outputs,
        may_call=is_fenced or (has_tool and request.get("tool_choice") != "none"),
        is_fenced=is_fenced,
    )


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)
