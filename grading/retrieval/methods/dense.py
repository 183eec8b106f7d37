"""Retrieval by embeddings: exact, and one block of documents at a time."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Literal, Protocol

import numpy as np

from grading.retrieval.methods.cache import Cache, Computing, Vectors, key_of, open_cache
from grading.retrieval.methods.data import (
    DEPTH,
    Corpus,
    Progress,
    Queries,
    Ranking,
    Retrieved,
    unwatched,
)
from grading.retrieval.methods.ordering import Shortlists
from stumper.batching import batches

Role = Literal["query", "document"]

DOCUMENT_BLOCK, QUERY_BLOCK = 8192, 1024


class Embedder(Protocol):
    def identity(self) -> Sequence[object]: ...

    def embed(self, texts: list[str], role: Role, prefix: str) -> Computing:
        """Vectors whose dot product is the model's similarity."""


def dense(
    corpus: Corpus,
    queries: Queries,
    embedder: Embedder,
    *,
    cache: Path,
    query_prefix: str = "",
    document_prefix: str = "",
    depth: int = DEPTH,
    progress: Progress = unwatched,
) -> Retrieved:
    """Empty texts are not embedded: they find nothing and are never found."""
    ranking: Ranking = {query: {} for query in queries}
    with open_cache(cache, embedder.identity()) as stored:
        embed = partial(_embed, stored, embedder, progress)
        asked = ((query, text.strip()) for query, text in queries.items())
        query_ids, query_keys = embed(asked, len(queries), "query", query_prefix)
        contents = ((document.id, document.content) for document in corpus.read())
        ids, keys = embed(contents, corpus.size, "document", document_prefix)
        if not query_ids:
            return Retrieved(ranking)
        query_vectors = stored.read(query_keys)
        embedding_queries, searching = stored.seconds, 0.0
        shortlists = Shortlists(ids, len(query_ids), depth)
        for start in range(0, len(ids), DOCUMENT_BLOCK):
            progress("Searching", start, len(ids))
            block = stored.read(keys[start : start + DOCUMENT_BLOCK])
            started = perf_counter()
            _search(shortlists, query_vectors, block, start)
            searching += perf_counter() - started
    ranking |= {query: shortlists.of(number) for number, query in enumerate(query_ids)}
    embedding_documents = stored.seconds - embedding_queries
    return Retrieved(ranking, embedding_documents, embedding_queries + searching, stored.notes())


def _embed(
    stored: Cache,
    embedder: Embedder,
    progress: Progress,
    records: Iterable[tuple[str, str]],
    total: int,
    role: Role,
    prefix: str,
) -> tuple[list[str], list[bytes]]:
    """See that every text is in the cache, and give the ids and the keys."""
    ids: list[str] = []
    keys: list[bytes] = []
    step = "Embedding queries" if role == "query" else "Embedding documents"
    for block in batches(((name, text) for name, text in records if text), DOCUMENT_BLOCK):
        names, texts = zip(*block, strict=True)
        more = [key_of(role, prefix, text) for text in texts]
        compute = partial(embedder.embed, role=role, prefix=prefix)
        stored.fill(more, texts, compute, lambda done: progress(step, len(ids) + done, total))
        ids.extend(names)
        keys += more
    return ids, keys


def _search(shortlists: Shortlists, queries: Vectors, block: Vectors, start: int) -> None:
    """A matrix product rounds a row by its place in the block, which would break ties by chance.

    So it only finds the contenders, and they are scored again in double precision.
    """
    longest = np.sqrt(np.einsum("ij,ij->i", block, block).max())
    errors = np.linalg.norm(queries, axis=1) * longest * block.shape[1] * np.finfo(np.float32).eps
    for first in range(0, len(queries), QUERY_BLOCK):
        for number, rough in enumerate(queries[first : first + QUERY_BLOCK] @ block.T, first):
            if len(near := shortlists.contenders(number, rough, errors[number])):
                exact = np.einsum("ij,j->i", block[near], queries[number], dtype=np.float64)
                shortlists.offer(number, near + start, exact.astype(np.float32))


def unit_length(vectors: Vectors) -> Vectors:
    """So that the dot product is the cosine."""
    lengths = np.linalg.norm(vectors.astype(np.float64), axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths, lengths, 1), np.float32)
