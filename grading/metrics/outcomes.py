from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

# The question, whether the attempt was right (None: unscored), and a confidence from 0 to 100.
Row = tuple[Hashable, bool | None, float | None]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One array entry per attempt, in the order of the file or release."""

    question_ids: tuple[Hashable, ...]
    question: Integers  # Positions in question_ids. Repeats share one.
    scored: Mask
    right: Mask
    has_confidence: Mask  # Scored, and a confidence was stated.
    confidence: Floats  # Meaningful only where has_confidence.

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> Self:
        positions: dict[Hashable, int] = {}
        parts, rows = [np.empty((3, 0))], iter(rows)
        while batch := list(islice(rows, 5000)):
            keys, *marks = zip(*batch, strict=True)
            placed = [positions.setdefault(key, len(positions)) for key in keys]
            # NumPy reads None as NaN; the masks take over from there.
            parts.append(np.array([placed, *marks], float))
        question, correct, confidence = np.concatenate(parts, axis=1)
        if ((confidence < 0) | (confidence > 100)).any():
            raise ValueError("A confidence must be from 0 to 100.")
        scored = ~np.isnan(correct)
        return cls(
            question_ids=tuple(positions),
            question=question.astype(np.intp),
            scored=scored,
            right=correct == 1,
            has_confidence=scored & ~np.isnan(confidence),
            confidence=np.nan_to_num(confidence),
        )

    def __len__(self) -> int:
        return len(self.question)

    def take(self, rows: Integers | Mask) -> "Outcomes":
        """The given attempts, and only the questions that they answer."""
        kept, question = np.unique(self.question[rows], return_inverse=True)
        return Outcomes(
            question_ids=tuple(self.question_ids[position] for position in kept.tolist()),
            question=question,
            scored=self.scored[rows],
            right=self.right[rows],
            has_confidence=self.has_confidence[rows],
            confidence=self.confidence[rows],
        )

    def on(self, questions: Container[Hashable]) -> "Outcomes":
        """The attempts at these questions."""
        is_kept = np.array([question in questions for question in self.question_ids], dtype=bool)
        return self.take(is_kept[self.question])

    def per_question(self, rows: Mask | None = None) -> Integers:
        """How many of the given attempts, or of all, each question has."""
        question = self.question if rows is None else self.question[rows]
        return np.bincount(question, minlength=len(self.question_ids))
