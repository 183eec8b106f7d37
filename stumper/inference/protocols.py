"""The ways of putting a question to a model, and the settings of the one that has a tool."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db import models


class Protocol(models.TextChoices):
    HLE = "hle", "One reply, without tools"
    PYTHON_TOOL = "python-tool", "With a Python tool"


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

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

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
