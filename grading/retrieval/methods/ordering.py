"""The order of results, as in trec_eval: by score, then by document id, both descending."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Positions = NDArray[np.integer]


def best_first(scores: Mapping[str, float], depth: int | None = None) -> dict[str, float]:
    """Scores are compared in single precision, as in pytrec_eval, and so in MTEB."""
    order = sorted(zip(array("f", scores.values()), scores, strict=True), reverse=True)
    return {document: scores[document] for _, document in order[:depth]}


class Shortlists:
    """The best documents so far for each query, from scores that arrive in any order."""

    def __init__(self, document_ids: Sequence[str], queries: int, depth: int) -> None:
        self.ids, self.depth = document_ids, depth
        by_id = sorted(range(len(document_ids)), key=document_ids.__getitem__)
        self.id_ranks = np.argsort(by_id)
        self.positions: list[Positions] = [np.empty(0, np.intp)] * queries
        self.scores: list[Scores] = [np.empty(0, np.float32)] * queries

    def contenders(self, query: int, scores: Scores, error: float = 0) -> Positions:
        """Where the scores are that may reach the cut-off, if each may be off by `error`."""
        kept = self.scores[query]
        floor = kept[-1] - error if len(kept) == self.depth else -np.inf
        good = np.flatnonzero(scores >= floor)
        if len(good) > self.depth:
            rivals = scores[good]
            good = good[rivals >= np.partition(rivals, -self.depth)[-self.depth] - 2 * error]
        return good

    def offer(self, query: int, positions: Positions, scores: Scores) -> None:
        if len(good := self.contenders(query, scores)):
            positions = np.concatenate([self.positions[query], positions[good]])
            scores = np.concatenate([self.scores[query], scores[good]])
            best = np.lexsort((-self.id_ranks[positions], -scores))[: self.depth]
            self.positions[query], self.scores[query] = positions[best], scores[best]

    def of(self, query: int) -> dict[str, float]:
        ids = map(self.ids.__getitem__, self.positions[query].tolist())
        return dict(zip(ids, self.scores[query].tolist(), strict=True))
