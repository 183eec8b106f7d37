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

    def offer(self, query: int, positions: Positions, scores: Scores) -> None:
        # Scores that tie with the cut-off go on to be compared by id.
        if len(self.scores[query]) == self.depth:
            good = np.flatnonzero(scores >= self.scores[query][-1])
            positions, scores = positions[good], scores[good]
        if len(scores) > self.depth:
            good = np.flatnonzero(scores >= np.partition(scores, -self.depth)[-self.depth])
            positions, scores = positions[good], scores[good]
        if len(scores):
            positions = np.concatenate([self.positions[query], positions])
            scores = np.concatenate([self.scores[query], scores])
            best = np.lexsort((-self.id_ranks[positions], -scores))[: self.depth]
            self.positions[query], self.scores[query] = positions[best], scores[best]

    def of(self, query: int) -> dict[str, float]:
        ids = map(self.ids.__getitem__, self.positions[query].tolist())
        return dict(zip(ids, self.scores[query].tolist(), strict=True))
