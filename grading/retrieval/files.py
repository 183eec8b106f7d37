"""Corpora, judgements and rankings, in Django's storage, where every worker finds them."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage

from grading.retrieval.methods import beir
from grading.retrieval.methods.data import Corpus, Document, Qrels, Ranking
from grading.retrieval.models import Dataset, Run
from stumper.errors import InputError
from stumper.image_store import store_once


def store_contents(contents: beir.Dataset) -> str:
    """The first line holds the queries and judgements, and each other line a document."""
    return _store(chain([[contents.queries, contents.qrels]], contents.corpus.read()))


def judged_queries(dataset: Dataset) -> tuple[dict[str, str], Qrels]:
    queries, qrels = json.loads(next(_lines(dataset.content_hash)))
    return queries, qrels


def corpus_of(dataset: Dataset) -> Corpus:
    def read() -> Iterator[Document]:
        lines = _lines(dataset.content_hash)
        next(lines)
        return (Document(*json.loads(line)) for line in lines)

    return Corpus(dataset.statistics["documents"], read)


def excerpts(dataset: Dataset, ids: Container[str], length: int) -> dict[str, str]:
    documents = corpus_of(dataset).read()
    return {each.id: shortened(each.content, length) for each in documents if each.id in ids}


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def store_ranking(ranking: Ranking) -> str:
    return _store(ranking.items())


def ranking_of(run: Run) -> Ranking:
    return dict(map(json.loads, _lines(run.ranking_hash)))


def _name(content_hash: str) -> str:
    return f"retrieval/{content_hash}.jsonl"


def _store(records: Iterable[object]) -> str:
    digest, encode = hashlib.sha256(), json.JSONEncoder(ensure_ascii=False).encode
    with TemporaryFile() as draft:
        for record in records:
            line = f"{encode(record)}\n".encode()
            digest.update(line)
            draft.write(line)
        draft.flush()
        store_once(_name(digest.hexdigest()), File(draft, "draft"))
    return digest.hexdigest()


def _lines(content_hash: str) -> Iterator[bytes]:
    try:
        with default_storage.open(_name(content_hash)) as file:
            yield from iter(file.readline, b"")
    except FileNotFoundError:
        raise InputError(
            f"The file {_name(content_hash)} is missing from the site's storage. "
            "Every machine of a site must share that storage."
        ) from None
