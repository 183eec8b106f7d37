"""Pass@K and the other figures of repeated attempts, with or without the Python tool."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grading.metrics.outcomes import Integers


class State(IntEnum):
    """The first three are counted: a model that runs out of tokens must not gain by it."""

    RIGHT = 0
    WRONG = 1
    UNFINISHED = 2  # Cut off, refused or blocked.
    HELD = 3  # A retry, a judge or a person could still settle it.
    PENDING = 4


MARK = np.dtype(
    [
        ("question", np.int64),
        ("repeat", np.int16),
        ("attempt", np.int64),
        ("state", np.int8),
        ("replied", bool),
        ("no_answer", bool),
        ("called_python", bool),
        ("ran_python", bool),  # At least one call succeeded.
        ("tokens", np.float64),  # NaN where the provider gave no count.
    ]
)
Marks = NDArray[np.void]  # Of MARK, in order of question and then repeat.


def marks_from(rows: Iterable[tuple[Any, ...]]) -> Marks:
    marks = np.fromiter(rows, MARK)
    return marks.take(np.lexsort((marks["repeat"], marks["question"])))


@dataclass(frozen=True)
class PassAtK:
    k: int
    percent: float | None
    questions: int  # Those with at least k counted attempts.


@dataclass(frozen=True)
class PassFigures:
    """Counts, and figures in percent. The last three are None for a run without the tool."""

    counted: int
    held: int
    acc: float | None
    pass_at_1: float | None
    pass_at_1_questions: int
    k: int
    pass_at_k: float | None
    pass_at_k_questions: int
    average_tokens: float | None
    no_answer: int
    answer_exec: int | None
    never_ran_python: int | None
    never_ran_successfully: int | None

    @property
    def in_words(self) -> dict[str, str]:
        def share(percent: float | None, count: int, noun: str) -> str:
            return "–" if percent is None else f"{percent:.1f}% of {count:,} {noun}"

        words = {
            "ACC": share(self.acc, self.counted, "counted"),
            "Pass@1": share(self.pass_at_1, self.pass_at_1_questions, "questions"),
        }
        if self.k > 1:
            words[f"Pass@{self.k}"] = share(self.pass_at_k, self.pass_at_k_questions, "questions")
        if self.answer_exec is not None:
            words |= {
                "Answer + Exec": f"{self.answer_exec:,}",
                "Never ran Python": f"{self.never_ran_python:,}",
                "Every call failed": f"{self.never_ran_successfully:,}",
            }
        return words | {
            "No answer found": f"{self.no_answer:,}",
            "Held": f"{self.held:,}",
            "Average tokens": "–" if self.average_tokens is None else f"{self.average_tokens:,.0f}",
        }


def pass_figures(marks: Marks, k: int, *, has_tool: bool) -> PassFigures:
    is_counted, is_right = marks["state"] < State.HELD, marks["state"] == State.RIGHT
    starts, counted, right = _per_question(marks)
    at_k = _pass_at(k, counted, right)
    tokens = marks["tokens"][is_counted & ~np.isnan(marks["tokens"])]

    def with_tool(rows: NDArray[np.bool_]) -> int | None:
        return int(rows.sum()) if has_tool else None

    return PassFigures(
        counted=int(is_counted.sum()),
        held=int((marks["state"] == State.HELD).sum()),
        acc=_percent(is_right[is_counted]),
        pass_at_1=_percent(is_right[is_counted][starts]),
        pass_at_1_questions=len(starts),
        k=k,
        pass_at_k=at_k.percent,
        pass_at_k_questions=at_k.questions,
        average_tokens=float(tokens.mean()) if len(tokens) else None,
        no_answer=int(marks["no_answer"].sum()),
        answer_exec=with_tool(is_right & marks["ran_python"]),
        never_ran_python=with_tool(marks["replied"] & ~marks["called_python"]),
        never_ran_successfully=with_tool(marks["called_python"] & ~marks["ran_python"]),
    )


def pass_curve(marks: Marks, most: int) -> list[PassAtK]:
    """From 2, since Pass@1 is defined by first attempts and not by this estimate."""
    _, counted, right = _per_question(marks)
    return [_pass_at(k, counted, right) for k in range(2, most + 1)]


def _per_question(marks: Marks) -> tuple[Integers, Integers, Integers]:
    """Among the counted attempts: where each question starts, its attempts, and its right ones."""
    is_counted = marks["state"] < State.HELD
    question, state = marks["question"][is_counted], marks["state"][is_counted]
    starts = np.flatnonzero(np.diff(question, prepend=question[:1] - 1))
    right = np.add.reduceat(state == State.RIGHT, starts, dtype=np.intp)
    return starts, np.diff(starts, append=len(question)), right


def _pass_at(k: int, counted: Integers, right: Integers) -> PassAtK:
    covered = counted >= k
    if not (questions := int(covered.sum())):
        return PassAtK(k, None, 0)
    # Few pairs of counts occur, so each is worked out once, in whole numbers.
    base = int(counted.max()) + 1
    tally = np.bincount(counted[covered] * base + right[covered])
    passed = 0.0
    for pair in np.flatnonzero(tally).tolist():
        n, c = divmod(pair, base)
        passed += int(tally[pair]) * (1 - comb(n - c, k) / comb(n, k))
    return PassAtK(k, 100 * passed / questions, questions)


def _percent(flags: NDArray[np.bool_]) -> float | None:
    return 100 * int(flags.sum()) / len(flags) if len(flags) else None
