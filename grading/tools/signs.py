"""Marks and figures as text. Each differs by its shape, so none needs colour."""

from grading.metrics.passes import PassFigures
from grading.tools.grid import Mark

STATES = {
    "right": ("✓", "right"),
    "wrong": ("✗", "wrong"),
    "unfinished": ("!", "cut off or refused"),
    "held": ("?", "held"),
    "pending": ("…", "waiting"),
}
# By whether it called Python, and whether a call succeeded.
PYTHON: dict[tuple[bool | None, bool | None], tuple[str, str]] = {
    (True, True): ("●", "Python ran successfully"),
    (True, False): ("○", "called Python, but every call failed"),
    (False, False): ("–", "never called Python"),
}


def sign_of(mark: Mark) -> tuple[str, str]:
    """Its signs, and the same in words."""
    sign, words = STATES[mark.state]
    if python := PYTHON.get((mark.called_python, mark.ran_python)):
        return sign + python[0], f"{words}, {python[1]}"
    return sign, words


def in_words(figures: PassFigures) -> dict[str, str]:
    def share(percent: float | None, count: int, noun: str) -> str:
        return "–" if percent is None else f"{percent:.1f}% of {count:,} {noun}"

    f = figures
    words = {
        "ACC": share(f.acc, f.counted, "counted"),
        "Pass@1": share(f.pass_at_1, f.pass_at_1_questions, "questions"),
    }
    if f.k > 1:
        words[f"Pass@{f.k}"] = share(f.pass_at_k, f.pass_at_k_questions, "questions")
    if f.answer_exec is not None:
        words |= {
            "Answer + Exec": f"{f.answer_exec:,}",
            "Never ran Python": f"{f.never_ran_python:,}",
            "Every call failed": f"{f.never_ran_successfully:,}",
        }
    return words | {
        "No answer found": f"{f.no_answer:,}",
        "Held": f"{f.held:,}",
        "Average tokens": "–" if f.average_tokens is None else f"{f.average_tokens:,.0f}",
    }
