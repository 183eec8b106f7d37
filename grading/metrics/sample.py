from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.metrics.calibration import Tally
from grading.metrics.outcomes import Integers, Mask, Outcomes

SEED = 0


@dataclass(frozen=True, eq=False)
class Sample:
    """The attempts that state a confidence, ready to be resampled by question.

    Questions are numbered by their outcomes, not by row or id, so seeded draws give the same
    figures however the file is ordered and whether or not it has ids.
    """

    tally: Tally
    questions: int
    question: Integers  # Per attempt, like the next two.
    level: Integers  # Positions in tally.confidence, ascending.
    right: Mask

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        rows = np.flatnonzero(outcomes.has_confidence)
        rows = rows[np.argsort(outcomes.confidence[rows])]
        right = outcomes.right[rows]
        tally = Tally.of(outcomes.confidence[rows], right)
        level = np.repeat(np.arange(len(tally.attempts)), tally.attempts)
        held, question = np.unique(outcomes.question[rows], return_inverse=True)

        # A sum of random tags, one per kind of outcome, ignores the order of the repeats.
        # Questions with equal sums have equal outcomes, so their order does not matter.
        tags = np.random.default_rng(SEED).integers(2**63, size=(len(tally.attempts), 2))
        fingerprints = np.zeros(len(held), dtype=np.int64)
        np.add.at(fingerprints, question, tags[level, right.astype(np.intp)])
        number = fingerprints.argsort().argsort()
        return cls(tally, len(held), number[question], level, right)

    def weighted(self, copies: Integers | Mask) -> Tally:
        """The tally of a sample that holds each question so many times."""
        weights = copies.astype(np.intp, copy=False)[self.question]
        attempts, right = weights, weights * self.right
        if len(self.tally.attempts) < len(weights):  # Without ties there is nothing to add up.
            starts = self.tally.attempts.cumsum() - self.tally.attempts
            attempts, right = np.add.reduceat(attempts, starts), np.add.reduceat(right, starts)
        return Tally(self.tally.confidence, attempts, right)
