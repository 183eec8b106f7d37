"""The text that a model sees, and the hashes that replies and verdicts belong to."""

import hashlib
from collections.abc import Sequence
from string import ascii_uppercase


def digest(*parts: str) -> str:
    # Stored text never holds NUL, so it cannot be mistaken for a boundary.
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def prompt_text(text: str, choices: Sequence[str]) -> str:
    if not choices:
        return text
    lines = (
        f"{letter}. {choice}" for letter, choice in zip(ascii_uppercase, choices, strict=False)
    )
    return f"{text}\n\nAnswer Choices:\n" + "\n".join(lines)


def hash_prompt(text: str, choices: Sequence[str], image_name: str) -> str:
    """An image's name is the hash of its bytes."""
    return digest(prompt_text(text, choices), image_name)


def hash_key(
    answer: str, alternatives: Sequence[str], tolerance: float | None, is_choice: bool
) -> str:
    within = "" if tolerance is None else repr(float(tolerance))
    return digest("choice" if is_choice else "exact", within, answer, *alternatives)
