"""Offering the Python tool, and sending a conversation back, in either API."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from stumper.inference.prompts import GO_ON, LAST_TURN
from stumper.inference.protocols import ToolSettings

Json = dict[str, Any]
TOOL_NAME = "python"
TOOL = {
    "name": TOOL_NAME,
    "description": "Runs a Python program and returns what it prints.",
    "parameters": {
        "type": "object",
        "properties": {"code": {"type": "string", "description": "The whole program."}},
        "required": ["code"],
    },
}
# Where providers put the reasoning in a chat message.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks")


class Exchange(NamedTuple):
    echo: str
    outputs: Sequence[tuple[str, str]]  # Each after the id of its tool call.


@dataclass(frozen=True, slots=True)
class Dialogue:
    """What a request needs to be the next turn of a conversation."""

    tools: ToolSettings
    past: Sequence[Exchange]
    max_tokens: int
    seconds: float

    @property
    def is_last_turn(self) -> bool:
        return len(self.past) >= self.tools.turns


def tool_offer(dialogue: Dialogue, *, is_chat: bool, with_reasoning: bool) -> Json:
    if dialogue.tools.fenced_code:
        return {}
    tool = {"function": TOOL} if is_chat else {**TOOL, "strict": False}
    # It stays listed in the last turn: some providers refuse past calls to a tool that is not.
    offer: Json = {"tools": [{"type": "function", **tool}]}
    if dialogue.is_last_turn:
        offer["tool_choice"] = "none"
    if with_reasoning and not is_chat:
        offer["include"] = ["reasoning.encrypted_content"]
    return offer


def past_messages(dialogue: Dialogue, *, is_chat: bool, with_reasoning: bool) -> list[Json]:
    messages: list[Json] = []
    for echo, outputs in dialogue.past:
        said = json.loads(echo)
        messages += said if with_reasoning else _without_reasoning(said)
        if dialogue.tools.fenced_code:
            shown = "".join(f"```output\n{output.rstrip()}\n```\n" for _, output in outputs)
            messages.append({"role": "user", "content": shown + GO_ON})
        elif is_chat:
            messages += [{"role": "tool", "tool_call_id": i, "content": o} for i, o in outputs]
        else:
            kind = {"type": "function_call_output"}
            messages += [{**kind, "call_id": i, "output": o} for i, o in outputs]
    if dialogue.is_last_turn:
        # Not a message of its own: after a tool's, some providers take only the model's.
        last = messages[-1]
        name = "output" if "output" in last else "content"
        last[name] = f"{last[name].removesuffix(GO_ON)}\n{LAST_TURN}"
    return messages


def _without_reasoning(said: list[Json]) -> list[Json]:
    """An item's id would tie it to the reasoning that is left out."""
    return [
        {name: value for name, value in item.items() if name not in (*REASONING_FIELDS, "id")}
        for item in said
        if item.get("type") != "reasoning"
    ]
