"""Lucene's BM25, with the parameters of MTEB's baseline."""

import math
from collections import defaultdict
from itertools import chain
from time import perf_counter

import numpy as np

from grading.retrieval.methods.data import (
    DEPTH,
    Corpus,
    Progress,
    Queries,
    Retrieved,
    unwatched,
)
from grading.retrieval.methods.ordering import Positions, Scores, Shortlists
from grading.retrieval.methods.words import Language, TermMaker, words
from stumper.batching import batches

K1, B = 1.5, 0.75
BLOCK = 2000
MAX_REMEMBERED_WORDS = 1_000_000
LEFT_OUT, UNASKED = -2, -1


def bm25(
    corpus: Corpus,
    queries: Queries,
    *,
    language: str = "en",
    depth: int = DEPTH,
    progress: Progress = unwatched,
) -> Retrieved:
    """A document that shares no term with a query is not among its results."""
    term_of = Language(language).term_maker()
    started = perf_counter()
    vocabulary = _Vocabulary(term_of, queries)
    index = _Index(corpus, vocabulary, progress)
    shortlists = Shortlists(index.ids, len(queries), depth)
    indexed = perf_counter()
    ranking = {}
    for number, (query, terms) in enumerate(vocabulary.of_query.items()):
        progress("Searching", number, len(queries))
        scores = np.zeros(len(index.ids), np.float32)
        for term in terms:
            if term in index.postings:
                np.add.at(scores, *index.postings[term])
        matches = np.flatnonzero(scores > 0)
        shortlists.offer(number, matches, scores[matches])
        ranking[query] = shortlists.of(number)
    return Retrieved(ranking, indexed - started, perf_counter() - indexed)


class _Vocabulary(dict[str, int]):
    """A word's term number. Terms in no query add to a document's length, and need no index."""

    def __init__(self, term_of: TermMaker, queries: Queries) -> None:
        self.term_of = term_of
        asked = {query: [*filter(None, map(term_of, words(t)))] for query, t in queries.items()}
        self.numbers = {term: number for number, term in enumerate({*chain(*asked.values())})}
        # A query such as "C" or "The Who" has only words that are left out, so it is given those.
        # They add to no document's length, so that every other query keeps its scores.
        bare = {query: words(queries[query]) for query, terms in asked.items() if not terms}
        self.left_out = {w: n for n, w in enumerate({*chain(*bare.values())}, len(self.numbers))}
        self.of_query = {query: [self.numbers[t] for t in terms] for query, terms in asked.items()}
        self.of_query |= {query: [self.left_out[w] for w in some] for query, some in bare.items()}

    def __missing__(self, word: str) -> int:
        if len(self) >= MAX_REMEMBERED_WORDS:
            self.clear()
        if term := self.term_of(word):
            return self.setdefault(word, self.numbers.get(term, UNASKED))
        return self.setdefault(word, self.left_out.get(word, LEFT_OUT))


class _Index:
    """For each term, the documents that hold it and what it adds to their scores."""

    def __init__(self, corpus: Corpus, vocabulary: _Vocabulary, progress: Progress) -> None:
        self.ids: list[str] = []
        self.postings: dict[int, tuple[Positions, Scores]] = {}
        lengths: list[int] = []
        pairs: defaultdict[int, bytearray] = defaultdict(bytearray)  # Of document and count.
        for block in batches(corpus.read(), BLOCK):
            progress("Indexing", len(self.ids), corpus.size)
            texts = [list(map(vocabulary.__getitem__, words(each.content))) for each in block]
            terms = np.fromiter(chain.from_iterable(texts), np.int64)
            owners = np.repeat(np.arange(len(block)), list(map(len, texts)))
            is_counted = (terms != LEFT_OUT) & (terms < len(vocabulary.numbers))
            lengths += np.bincount(owners[is_counted], minlength=len(block)).tolist()
            found, counts = np.unique((terms * BLOCK + owners)[terms >= 0], return_counts=True)
            rows = np.column_stack([found % BLOCK + len(self.ids), counts]).astype(np.int32)
            present, starts = np.unique(found // BLOCK, return_index=True)
            for term, part in zip(present.tolist(), np.split(rows, starts)[1:], strict=True):
                pairs[term] += part.tobytes()
            self.ids += [document.id for document in block]
        if not pairs:
            return
        damping = K1 * (1 - B + B * np.array(lengths) / (np.mean(lengths) or 1))
        while pairs:
            term, packed = pairs.popitem()
            documents, times = np.frombuffer(packed, np.int32).reshape(-1, 2).T
            rarity = math.log(1 + (len(self.ids) - len(documents) + 0.5) / (len(documents) + 0.5))
            weights = rarity * times / (times + damping[documents])
            self.postings[term] = documents.copy(), weights.astype(np.float32)
