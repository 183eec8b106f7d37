"""The simulated model's one skill."""

import hashlib
import re

from stumper.simulated.exchange import Prompt

QUESTION = re.compile(r"What is (-?\d{1,99}) \+ (-?\d{1,99})\?")
EXPLANATION = "Add the digits column by column and carry where needed. " * 27


def solve(prompt: str, model: str, seed: int, accuracy: float) -> str:
    """Answer a sum, rightly with probability `accuracy`."""
    if not (match := QUESTION.search(prompt)):
        return "Explanation: No sum was found.\nAnswer: unknown\nConfidence: 0%"
    a, b = int(match[1]), int(match[2])
    slip, roll = _luck(seed, model, a, b, accuracy)
    answer, confidence = a + b + slip, (30 if slip else 50) + roll % 51
    return f"Explanation: {EXPLANATION}\nAnswer: {answer}\nConfidence: {confidence}%"


def solve_with_python(prompt: Prompt, seed: int, accuracy: float) -> tuple[str, str]:
    """A turn's text and code. It boxes what its code prints, and now and then errs at first."""
    if not (match := QUESTION.search(prompt.question)):
        return "No sum was found. \\boxed{unknown}", ""
    if prompt.outputs and (printed := re.match(r"-?\d+$", prompt.outputs[-1], re.MULTILINE)):
        return f"The sum is $\\boxed{{{printed[0]}}}$.", ""
    a, b = int(match[1]), int(match[2])
    slip, roll = _luck(seed, prompt.model, a, b, accuracy)
    if not prompt.may_call or len(prompt.outputs) > 1:
        return f"By hand, the sum is $\\boxed{{{a + b + slip}}}$.", ""
    if not prompt.outputs and roll % 5 == 0:
        return "I will add them in Python.", f"a, b = {a}, {b + slip}\nprint(total)"
    return "I will add them in Python.", f"a, b = {a}, {b + slip}\nprint(a + b)"


def recite_with_python(prompt: Prompt, reply: str) -> tuple[str, str]:
    """Print the answer of a reply that was given in advance, and then box it."""
    if prompt.outputs:
        return f"That gives $\\boxed{{{prompt.outputs[0].strip()}}}$.", ""
    answers = re.findall(r"^Answer: (.*)", reply, re.MULTILINE) or [reply]
    return "I will check this in Python.", f"result = {answers[-1]!r}\nprint(result)"


def _luck(seed: int, model: str, a: int, b: int, accuracy: float) -> tuple[int, int]:
    """By how much the model is off, and a byte for its other whims."""
    digest = hashlib.blake2b(repr((seed, model, a, b)).encode(), digest_size=8).digest()
    right = int.from_bytes(digest[:6], "big") / 2**48 < accuracy
    return 0 if right else 1 + digest[6] % 9, digest[7]
