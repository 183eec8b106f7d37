"""How far models have caught up with a release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from curation.models import Revision
from grading.leaderboard import Entry, Leaderboard
from grading.metrics.difficulty import Difficulty, difficulty_of
from grading.names import named_entries
from grading.trends.arrays import questions_of
from stumper.batching import batches

DIFFICULTY_COLUMNS = ("id", "revision", "difficulty", "scored_by", "solved_by", "unscored_by")


@dataclass(frozen=True)
class Arrival:
    """A ranked model. The last two fields cover all that were out by its release date."""

    name: str
    entry: Entry
    released_on: date | None
    best_so_far: float | None = None
    unsolved_so_far: float | None = None

    @property
    def score(self) -> float:
        return self.entry.result.figures.accuracy_all or 0


@dataclass(frozen=True)
class Saturation:
    board: Leaderboard
    arrivals: list[Arrival]  # By release date, with those that have none at the end.
    difficulty: Difficulty

    @property
    def best(self) -> Arrival | None:
        return max(self.arrivals, key=lambda arrival: arrival.score, default=None)

    @property
    def counts(self) -> dict[str, Any]:
        found = self.difficulty
        scored, unsolved = int(found.is_scored.sum()), int(found.is_unsolved.sum())
        return {
            "questions": scored,
            "never_scored": len(found.ids) - scored,
            "unsolved": unsolved,
            "unsolved_share": 100 * unsolved / scored if scored else None,
            "unsolved_with_unscored": int((found.is_unsolved & (found.unscored_by > 0)).sum()),
            "solved_by_all": int((found.is_scored & (found.solved_by == found.scored_by)).sum()),
        }

    def row(self, revision_id: int, uid: str) -> dict[str, Any]:
        found = self.difficulty
        at = np.searchsorted(found.ids, revision_id)
        counts = (int(each[at]) for each in (found.scored_by, found.solved_by, found.unscored_by))
        percent = float(found.percent[at]) if found.scored_by[at] else None
        return dict(zip(DIFFICULTY_COLUMNS, (uid, revision_id, percent, *counts), strict=True))

    def hardest_first(self) -> list[int]:
        return list(self.difficulty.ids[self.difficulty.hardest_first()].tolist())

    def rows(self, revision_ids: Sequence[int]) -> Iterator[dict[str, Any]]:
        for batch in batches(revision_ids):
            uids = dict(Revision.objects.filter(pk__in=batch).values_list("pk", "question__uid"))
            yield from (self.row(pk, uids[pk]) for pk in batch)


def saturation_of(board: Leaderboard) -> Saturation:
    ids = questions_of(board.release).ids
    ranked = {name: entry for name, entry in named_entries(board).items() if entry.rank}
    days = {name: entry.run.job.model.released_on for name, entry in ranked.items()}
    arrivals: list[Arrival] = []
    scored, solved = np.zeros((2, len(ids)), bool)
    best = 0.0
    for day in sorted(set(filter(None, days.values()))):
        new = {name: entry for name, entry in ranked.items() if days[name] == day}
        found = difficulty_of(ids, (entry.result.outcomes for entry in new.values()))
        scored, solved = scored | found.is_scored, solved | (found.solved_by > 0)
        best = max(best, *(entry.result.figures.accuracy_all or 0 for entry in new.values()))
        unsolved = 100 * int((scored & ~solved).sum()) / int(scored.sum()) if scored.any() else None
        arrivals += [Arrival(name, entry, day, best, unsolved) for name, entry in new.items()]
    arrivals += [Arrival(name, entry, None) for name, entry in ranked.items() if not days[name]]
    outcomes = (entry.result.outcomes for entry in board.entries)
    return Saturation(board, arrivals, difficulty_of(ids, outcomes))


def describe_saturation(found: Saturation) -> dict[str, Any]:
    return {
        "release": found.board.release.name,
        "content_hash": found.board.release.content_hash,
        "warnings": found.board.warnings,
        "best": found.best and found.best.score,
        **found.counts,
        "difficulty_histogram": found.difficulty.histogram(),
        "models": [
            {
                "model": arrival.name,
                "run": arrival.entry.run.pk,
                "released_on": arrival.released_on,
                "accuracy": arrival.entry.result.figures.accuracy,
                "accuracy_all": arrival.score,
                "unscored": arrival.entry.result.figures.unscored,
                "best_so_far": arrival.best_so_far,
                "unsolved_so_far": arrival.unsolved_so_far,
            }
            for arrival in found.arrivals
        ],
    }
