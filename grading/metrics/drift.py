"""One model's scores over time. docs/trends.md defines every figure."""

from dataclasses import dataclass
from datetime import date
from statistics import fmean

import numpy as np

from grading.metrics.outcomes import Integers
from grading.metrics.periods import Days, Period, sides_of
from grading.metrics.scores import Answers, Metric, Score, difference, rate, score_of
from stumper.intervals import Interval


@dataclass(frozen=True, eq=False)
class Questions:
    """One entry for each question of a release."""

    ids: Integers  # Sorted.
    days: Days
    original: Integers  # The position of a variant's original, or -1.
    key: Integers
    classes: Integers  # The sorted codes of a label task's classes. Otherwise empty.


@dataclass(frozen=True)
class Cutoff:
    day: date
    before: Score
    after: Score
    difference: float | None  # After minus before.
    difference_ci: Interval | None


@dataclass(frozen=True)
class Flips:
    pairs: int  # Of scored attempts, at a variant and its original.
    unscored: int  # Pairs that are left out because an attempt has no score.
    pairs_with_same_key: int
    flip_rate: float | None  # Among those with the same key: the prediction differs.
    flip_rate_ci: Interval | None
    right_to_wrong: int
    wrong_to_right: int
    is_constant: bool  # It gave one answer to everything, so it could not flip.


@dataclass(frozen=True)
class Drift:
    static: Score
    periods: dict[str, Score]
    time_aware: float | None
    time_aware_all: float | None
    cutoff: Cutoff | None
    flips: Flips | None


def drift_of(
    questions: Questions, answers: Answers, metric: Metric, period: Period, cutoff: date | None
) -> Drift:
    def score(rows: Answers) -> Score:
        return score_of(rows, metric, questions.classes)

    dated = answers.take(~np.isnat(questions.days[answers.question]))
    numbers = period.numbers(questions.days)[dated.question]
    order = np.argsort(numbers, kind="stable")
    found, starts = np.unique(numbers[order], return_index=True)
    periods = {
        period.label(number): score(dated.take(rows))
        for number, rows in zip(found.tolist(), np.split(order, starts)[1:], strict=True)
    }
    split = None
    if cutoff and periods:
        sides = sides_of(questions.days, cutoff)
        before, after = (score(dated.take(side[dated.question])) for side in sides)
        split = Cutoff(cutoff, before, after, *difference(after, before))
    return Drift(
        static=score(answers),
        periods=periods,
        time_aware=_mean([each.score for each in periods.values()]),
        time_aware_all=_mean([each.score_all for each in periods.values()]),
        cutoff=split,
        flips=_flips(questions, answers) if (questions.original >= 0).any() else None,
    )


def _mean(scores: list[float | None]) -> float | None:
    """None if a period lacks a score: a mean of the others would not be the same figure."""
    known = [score for score in scores if score is not None]
    return fmean(known) if known and len(known) == len(scores) else None


def _flips(questions: Questions, answers: Answers) -> Flips:
    """The n-th attempt at a variant is paired with the n-th at its original."""
    order = np.argsort(answers.question, kind="stable")
    asked = answers.question[order]
    counts = np.bincount(asked, minlength=len(questions.ids))
    starts = counts.cumsum() - counts
    repeat, original = np.arange(len(asked)) - starts[asked], questions.original[asked]
    paired = (original >= 0) & (repeat < counts[original])
    old = answers.take(order[(starts[original] + repeat)[paired]])
    new = answers.take(order[paired])
    scored = old.scored & new.scored
    alike = scored & (old.key == new.key)
    flip_rate, interval = rate((old.prediction != new.prediction)[alike], old.question[alike])
    keys, predictions = answers.key[answers.scored], answers.prediction[answers.scored]
    return Flips(
        pairs=int(scored.sum()),
        unscored=int((~scored).sum()),
        pairs_with_same_key=int(alike.sum()),
        flip_rate=flip_rate,
        flip_rate_ci=interval,
        right_to_wrong=int((scored & old.right & ~new.right).sum()),
        wrong_to_right=int((scored & ~old.right & new.right).sum()),
        is_constant=bool((keys != keys[:1]).any() and (predictions == predictions[0]).all()),
    )
