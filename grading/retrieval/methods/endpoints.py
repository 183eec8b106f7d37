"""Embedding and rerank endpoints: what is sent, and how the reply is read."""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import groupby
from typing import Any

import numpy as np

from grading.retrieval.methods.cache import Computing, Vectors
from grading.retrieval.methods.calls import Batch, Calls
from grading.retrieval.methods.data import RetrievalError
from grading.retrieval.methods.dense import Role, unit_length
from grading.retrieval.methods.rerank import Pair
from stumper.batching import batches
from stumper.errors import InputError
from stumper.inference.models import Endpoint
from stumper.inference.wire.request import Json

# The most documents in a call: Cohere's advice, and TEI's default limit.
RERANK_BATCH = {"cohere": 1000, "tei": 32}
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


@dataclass(frozen=True)
class EndpointEmbedder:
    endpoint: Endpoint
    model_id: str
    _: KW_ONLY
    revision: str = ""
    batch_size: int = 32
    max_characters: int | None = None

    def __post_init__(self) -> None:
        _require_positive(self.batch_size, "The batch size")
        _require_positive(self.max_characters, "The longest text")

    def identity(self) -> Sequence[object]:
        model = (self.endpoint.base_url, self.model_id, self.revision)
        return ["embeddings", *model, self.max_characters]

    def embed(self, texts: list[str], role: Role, prefix: str) -> Computing:
        def write(batch: Batch) -> Json:
            return {"model": self.model_id, "input": [prefix + text for text in batch.texts]}

        calls = Calls(self.endpoint, "/embeddings", write, _read_embeddings, alone=role == "query")
        return calls.make(
            Batch(positions, [texts[at][: self.max_characters] for at in positions])
            for positions in batches(range(len(texts)), self.batch_size)
        )


@dataclass(frozen=True)
class EndpointReranker:
    endpoint: Endpoint
    model_id: str
    _: KW_ONLY
    revision: str = ""
    wire: str = "cohere"
    max_characters: int | None = None

    def __post_init__(self) -> None:
        if self.wire not in RERANK_BATCH:
            raise InputError(f'The rerank format is cohere or tei, not "{self.wire}".')
        _require_positive(self.max_characters, "The longest text")

    def identity(self) -> Sequence[object]:
        model = (self.endpoint.base_url, self.model_id, self.revision)
        return ["rerank", *model, self.max_characters, self.wire]

    def score(self, pairs: list[Pair]) -> Computing:
        cut = slice(self.max_characters)
        return Calls(self.endpoint, "/rerank", self._write, _read_scores, alone=True).make(
            Batch(some, [pairs[at].document[cut] for at in some], pairs[some[0]].query[cut])
            for _, positions in groupby(range(len(pairs)), lambda at: pairs[at].query_id)
            for some in batches(positions, RERANK_BATCH[self.wire])
        )

    def _write(self, batch: Batch) -> Json:
        if self.wire == "tei":
            return {
                "query": batch.query,
                "texts": batch.texts,
                "truncate": True,
                "raw_scores": True,
            }
        return {"model": self.model_id, "query": batch.query, "documents": batch.texts}


def _require_positive(value: int | None, what: str) -> None:
    if value is not None and value < 1:
        raise InputError(f"{what} must be at least 1.")


def _read_embeddings(body: Any, count: int) -> Vectors:
    try:
        rows = [item["embedding"] for item in _by_index(body["data"], count)]
        vectors = _numbers([_decoded(row) if isinstance(row, str) else row for row in rows])
    except RetrievalError:
        raise
    except UNREADABLE:
        raise RetrievalError("The reply held no usable embeddings. Check the base URL.") from None
    if not vectors.any(axis=1).all():
        raise RetrievalError("The reply held an embedding of zeros.")
    return unit_length(vectors)


def _decoded(embedding: str) -> Vectors:
    return np.frombuffer(b64decode(embedding, validate=True), "<f4")


def _read_scores(body: Any, count: int) -> Vectors:
    try:
        # Voyage has Cohere's format, with the list under another name.
        items = body if isinstance(body, list) else body.get("results") or body["data"]
        ordered = _by_index(items, count)
        return _numbers([[item.get("relevance_score", item.get("score"))] for item in ordered])
    except RetrievalError:
        raise
    except UNREADABLE:
        raise RetrievalError("The reply held no usable scores. Check the base URL.") from None


def _by_index(items: list[Json], count: int) -> list[Json]:
    # Gemini leaves out an index of 0.
    found = {item.get("index", 0): item for item in items}
    if len(items) != count or found.keys() != set(range(count)):
        raise RetrievalError(f"The reply did not hold one result for each of {count} texts.")
    return [found[index] for index in range(count)]


def _numbers(rows: list[Any]) -> Vectors:
    values = np.array(rows)
    if values.ndim != 2 or values.dtype.kind not in "fi" or not np.isfinite(values).all():
        raise ValueError
    return values.astype(np.float32)
