"""Accuracy or macro-F1 of a set of attempts, with an interval in which the question is the unit."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from grading.metrics.accuracy import accuracy
from grading.metrics.outcomes import Integers, Mask
from stumper.intervals import Interval, wilson


class Metric(StrEnum):
    ACCURACY = "accuracy"
    MACRO_F1 = "macro_f1"

    @property
    def label(self) -> str:
        return "Accuracy" if self is Metric.ACCURACY else "Macro-F1"


@dataclass(frozen=True, eq=False)
class Answers:
    """One entry for each attempt. Equal keys and predictions have equal codes."""

    question: Integers  # Positions in the release.
    scored: Mask
    right: Mask
    key: Integers
    prediction: Integers

    def take(self, rows: Integers | Mask) -> "Answers":
        return Answers(**{name: column[rows] for name, column in vars(self).items()})


@dataclass(frozen=True)
class Score:
    scored: int
    unscored: int
    score: float | None  # Of the scored attempts.
    score_ci: Interval | None
    score_all: float | None  # With unscored attempts as not right. Rankings use this.


def score_of(answers: Answers, metric: Metric, classes: Integers) -> Score:
    """`classes` are the sorted codes of a label task's classes."""
    scored = answers.take(answers.scored)
    count, total = len(scored.question), len(answers.question)
    if not count:
        return Score(0, total, None, None, 0.0 if total else None)
    if metric is Metric.ACCURACY:
        percent, interval = rate(scored.right, scored.question)
        return Score(count, total - count, percent, interval, 100 * int(scored.right.sum()) / total)
    share, size = _macro_f1(scored, classes)
    share_of_all = share if count == total else _macro_f1(answers, classes)[0]
    return Score(count, total - count, 100 * share, wilson(share, size), 100 * share_of_all)


def rate(hits: Mask, unit: Integers) -> tuple[float | None, Interval | None]:
    """The percentage of hits and its interval, where rows of one unit are not independent."""
    _, units = np.unique(unit, return_inverse=True)
    trials = np.bincount(units)
    found = accuracy(np.bincount(units[hits], minlength=len(trials)), trials)
    return found.percent, found.wilson


def _macro_f1(answers: Answers, classes: Integers) -> tuple[float, float]:
    """From 0 to 1, and how many independent trials would give a share of the same variance.

    The mean is over the classes that are a key or a prediction here. An answer that names no
    class misses its key's class, and is held against no other.
    """
    count = len(classes)
    key = np.searchsorted(classes, answers.key)
    names_class = answers.scored & np.isin(answers.prediction, classes)
    predicted = np.where(names_class, np.searchsorted(classes, answers.prediction), count)
    sizes = np.bincount(key, minlength=count + 1) + np.bincount(predicted, minlength=count + 1)
    sizes[count] = 0
    weights = np.divide(1, sizes, out=np.zeros(count + 1), where=sizes > 0)
    f1 = 2 * np.bincount(key[answers.right], minlength=count + 1) / np.maximum(sizes, 1)
    present = np.count_nonzero(sizes)
    share = math.fsum(f1.tolist()) / present
    # The delta method: how far each attempt moves the mean, summed within its question.
    pull = (2 * answers.right - f1[key]) * weights[key] - (f1 * weights)[predicted]
    by_question = np.bincount(np.unique(answers.question, return_inverse=True)[1], pull / present)
    variance = float(by_question @ by_question)
    size = share * (1 - share) / variance if variance > 1e-20 else len(by_question)
    return share, min(size, len(key))


def difference(after: Score, before: Score) -> tuple[float | None, Interval | None]:
    """In points, with Newcombe's interval for two independent shares."""
    a, b = after.score, before.score
    if a is None or b is None or not (after.score_ci and before.score_ci):
        return None, None
    (a_low, a_high), (b_low, b_high) = after.score_ci, before.score_ci
    below, above = math.hypot(a - a_low, b_high - b), math.hypot(a_high - a, b - b_low)
    return a - b, (a - b - below, a - b + above)
