"""How hard each question is for a set of models. An unscored attempt says nothing about it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from grading.metrics.outcomes import Floats, Integers, Mask, Outcomes

BANDS = 10


@dataclass(frozen=True, eq=False)
class Difficulty:
    """One entry for each question."""

    ids: Integers
    scored_by: Integers  # How many runs.
    solved_by: Integers  # At least once.
    unscored_by: Integers  # Runs that have no scored attempt at it.
    percent: Floats  # The mean over runs of the share wrong. Meaningful only where is_scored.

    @property
    def is_scored(self) -> Mask:
        return self.scored_by > 0

    @property
    def is_unsolved(self) -> Mask:
        return np.asarray(self.is_scored & (self.solved_by == 0))

    def hardest_first(self) -> Integers:
        """Among equals, those that more runs failed come first."""
        return np.lexsort((-self.scored_by, -self.percent))

    def histogram(self) -> list[int]:
        percent = self.percent[self.is_scored].round(9)
        return list(np.histogram(percent, BANDS, (0, 100))[0].tolist())


def positions(ids: Integers, outcomes: Outcomes) -> Integers:
    """Where each attempt's question is among the sorted ids."""
    asked = np.fromiter(outcomes.question_ids, np.intp, len(outcomes.question_ids))
    return np.searchsorted(ids, asked)[outcomes.question]


def difficulty_of(ids: Integers, runs: Iterable[Outcomes]) -> Difficulty:
    scored_by, solved_by, unscored_by = np.zeros((3, len(ids)), np.intp)
    wrong = np.zeros(len(ids))
    for run in runs:
        at = positions(ids, run)
        asked, scored, right = (
            np.bincount(rows, minlength=len(ids)) for rows in (at, at[run.scored], at[run.right])
        )
        scored_by += scored > 0
        solved_by += right > 0
        unscored_by += (asked > 0) & (scored == 0)
        wrong += (scored - right) / np.maximum(scored, 1)
    percent = 100 * wrong / np.maximum(scored_by, 1)
    return Difficulty(ids, scored_by, solved_by, unscored_by, percent)
