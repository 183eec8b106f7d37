"""Replies made elsewhere, in HLE's predictions JSON."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stumper.errors import InputError

PREDICTION_FIELDS: dict[str, type] = {
    **dict.fromkeys(["model", "response", "question_id", "unscored"], str),
    "usage": dict,
}


class Tokens(NamedTuple):
    input_tokens: int | None
    completion_tokens: int | None  # Reasoning included.
    reasoning_tokens: int | None


@dataclass(frozen=True)
class Prediction:
    model: str
    response: str
    usage: dict[str, Any]
    # Our own exports add these two: the question of a repeat, and why a reply has no score.
    question_id: str = ""
    unscored: str = ""

    @property
    def tokens(self) -> Tokens:
        prompt, completion, total = (
            _count(self.usage, f"{part}_tokens") for part in ("prompt", "completion", "total")
        )
        reasoning = _count(self.usage.get("completion_tokens_details"), "reasoning_tokens")
        if not (prompt or completion):
            return Tokens(None, None, None)
        # Some providers count reasoning apart from the completion.
        if completion is not None and reasoning:
            is_apart = reasoning > completion or total == (prompt or 0) + completion + reasoning
            completion += reasoning if is_apart else 0
        return Tokens(prompt, completion, reasoning)


class NotJsonError(InputError):
    pass


def read_predictions(path: Path) -> dict[str, Prediction]:
    """From HLE's predictions JSON, by question id. A null response is read as an empty one."""
    entries = load_json(path)
    if not isinstance(entries, dict) or not entries:
        raise InputError(
            f"{path.name} holds no predictions. Expected "
            '{"question id": {"model": ..., "response": ..., "usage": {...}}, ...}.'
        )
    predictions = {}
    for key, entry in entries.items():
        if not isinstance(entry, dict) or "response" not in entry:
            raise InputError(f'Entry {key!r}: expected an object with a "response".')
        for name, kind in PREDICTION_FIELDS.items():
            if not isinstance(entry.get(name), kind | None):
                expected = "text" if kind is str else "an object"
                raise InputError(f'Entry {key!r}: "{name}" must be {expected}.')
        values = {name: entry.get(name) or kind() for name, kind in PREDICTION_FIELDS.items()}
        predictions[key] = Prediction(**values)
    return predictions


def _count(usage: Any, name: str) -> int | None:
    value = usage.get(name) if isinstance(usage, dict) else None
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        value = int(value)
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_without_duplicates)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise NotJsonError(f"{path.name} is not valid JSON: {error}.") from None


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The key {key!r} appears more than once in one JSON object. Keep one.")
    return members
