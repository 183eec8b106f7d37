"""Putting the best results of a first stage into a new order."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from grading.retrieval.methods.cache import Computing, key_of, open_cache
from grading.retrieval.methods.data import (
    DEPTH,
    Corpus,
    Progress,
    Queries,
    Ranking,
    Retrieved,
    unwatched,
)
from grading.retrieval.methods.ordering import best_first
from stumper.batching import batches

QUERY_BLOCK = 256


class Pair(NamedTuple):
    query_id: str
    query: str
    document: str


class Reranker(Protocol):
    def identity(self) -> Sequence[object]: ...

    def score(self, pairs: list[Pair]) -> Computing:
        """One value for each pair. The pairs of a query follow each other."""


def rerank(
    corpus: Corpus,
    queries: Queries,
    first_stage: Ranking,
    reranker: Reranker,
    *,
    cache: Path,
    depth: int = DEPTH,
    progress: Progress = unwatched,
) -> Retrieved:
    """The results are the first stage's best `depth`, less those that have no text."""
    candidates = {
        query: best_first(first_stage.get(query, {}), depth)
        for query, text in queries.items()
        if text.strip()
    }
    texts = _texts(corpus, {name for names in candidates.values() for name in names}, progress)
    total, finished = sum(name in texts for names in candidates.values() for name in names), 0
    ranking: Ranking = {query: {} for query in queries}

    def report(done: int) -> None:
        progress("Reranking", finished + done, total)

    with open_cache(cache, reranker.identity()) as stored:
        for block in batches(candidates, QUERY_BLOCK):
            places, pairs, keys = [], [], []
            for query in block:
                names = [name for name in candidates[query] if name in texts]
                # Some rerankers read the whole list, so a score belongs to its list.
                case = key_of(queries[query], *(texts[name] for name in names)).hex()
                places += [(query, name) for name in names]
                pairs += [Pair(query, queries[query].strip(), texts[name]) for name in names]
                keys += [key_of(case, texts[name]) for name in names]
            if not keys:
                continue
            stored.fill(keys, pairs, reranker.score, report)
            for (query, name), (value,) in zip(places, stored.read(keys).tolist(), strict=True):
                ranking[query][name] = value
            finished += len(keys)
    ranking = {query: best_first(scores) for query, scores in ranking.items()}
    return Retrieved(ranking, query_seconds=stored.seconds, notes=stored.notes())


def _texts(corpus: Corpus, wanted: set[str], progress: Progress) -> dict[str, str]:
    texts = {}
    for number, document in enumerate(corpus.read()):
        if not number % 10_000:
            progress("Reading", number, corpus.size)
        if document.id in wanted and document.content:
            texts[document.id] = document.content
    return texts
