"""The simulated model's one skill."""

import hashlib
import re

QUESTION = re.compile(r"What is (-?\d{1,99}) \+ (-?\d{1,99})\?")
EXPLANATION = "Add the digits column by column and carry where needed. " * 27


def solve(prompt: str, model: str, seed: int, accuracy: float) -> str:
    """Answer a sum, rightly with probability `accuracy`."""
    if not (match := QUESTION.search(prompt)):
        return "Explanation: No sum was found.\nAnswer: unknown\nConfidence: 0%"
    a, b = int(match[1]), int(match[2])
    digest = hashlib.blake2b(repr((seed, model, a, b)).encode(), digest_size=8).digest()
    right = int.from_bytes(digest[:6], "big") / 2**48 < accuracy
    answer = a + b + (0 if right else 1 + digest[6] % 9)
    confidence = (50 if right else 30) + digest[7] % 51
    return f"Explanation: {EXPLANATION}\nAnswer: {answer}\nConfidence: {confidence}%"
