"""The ways of putting a question to a model, and the settings of the one that has a tool."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from django.db import models

from stumper.errors import InputError

if TYPE_CHECKING:
    from stumper.inference.models import ModelConfig

FEWEST_TOKENS = 16  # OpenAI refuses a lower limit.
ASSUMED_OUTPUT_TOKENS = 300  # Of a turn's Python calls.


class Protocol(models.TextChoices):
    HLE = "hle", "One reply, without tools"
    PYTHON_TOOL = "python-tool", "With a Python tool"


class Limit(NamedTuple):
    label: str
    least: int
    most: int


LIMITS = {
    "turns": Limit("Turns with Python", 1, 50),
    "call_seconds": Limit("Seconds for a Python call", 1, 600),
    "total_tokens": Limit("Tokens for a question", FEWEST_TOKENS, 2_000_000),
    "request_seconds": Limit("Seconds for a request", 1, 86_400),
    "question_seconds": Limit("Seconds for a question", 1, 604_800),
}


@dataclass(frozen=True)
class ToolSettings:
    turns: int = 6  # With the tool. One without it follows.
    call_seconds: int = 20
    total_tokens: int = 32_768  # Of completions, over the whole question.
    request_seconds: int = 3600
    question_seconds: int = 7200  # In requests and Python calls. Waiting in a queue is free.
    # These two are the model's, as they stood when the job began.
    fenced_code: bool = False
    returns_reasoning: bool = True

    def __post_init__(self) -> None:
        for name, (label, least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{label} must be from {least} to {most:,}.")

    def for_model(self, model: "ModelConfig") -> Self:
        return replace(
            self,
            request_seconds=min(self.request_seconds, model.timeout),
            fenced_code=model.fenced_code,
            returns_reasoning=model.returns_reasoning and not model.fenced_code,
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def limits(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in LIMITS}

    @property
    def in_words(self) -> dict[str, str]:
        return {
            "Turns": f"{self.turns} with Python, then one without",
            "Tool calls": "Fenced code" if self.fenced_code else "Native",
            "Time for a Python call": f"{self.call_seconds:,} s",
            "Tokens for a question": f"{self.total_tokens:,}",
            "Time for a request": f"{self.request_seconds:,} s",
            "Time for a question": f"{self.question_seconds:,} s",
            "Reasoning sent back": "Yes" if self.returns_reasoning else "No",
        }

    def input_tokens(self, prompt: float, completion: float) -> float:
        """If every turn is used, and all are alike. Each is sent all that came before it."""
        outputs = (self.turns + 1) * ASSUMED_OUTPUT_TOKENS
        return (self.turns + 1) * prompt + self.turns * (completion + outputs) / 2
