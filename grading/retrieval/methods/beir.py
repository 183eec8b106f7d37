"""Data sets in BEIR's layout: a corpus, queries and judgements, each in a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grading.retrieval.methods.data import Corpus, Document, Progress, Qrels, unwatched
from grading.retrieval.methods.trec import Findings, first_of, naming, read_qrels
from stumper.errors import InputError
from stumper.inference.wire.reply import storable
from stumper.tables import SUFFIXES, read_rows

RTEB_DOCUMENTS, RTEB_QUERIES = 1000, 50
MAX_ID_LENGTH = 500
ID_COLUMNS = ("id", "doc_id", "docid", "corpus_id", "query_id", "qid")
TEXT_COLUMNS = ("text", "contents", "query")


@dataclass(frozen=True)
class Statistics:
    documents: int
    queries: int  # Those with judgements.
    judgements: int
    relevant_per_query: float
    mean_document_length: float  # In characters.
    mean_query_length: float
    empty_documents: int


@dataclass(frozen=True)
class Dataset:
    corpus: Corpus
    queries: dict[str, str]  # Those with judgements.
    qrels: Qrels
    statistics: Statistics
    warnings: list[str]


def read_beir(folder: Path, split: str | None = None, progress: Progress = unwatched) -> Dataset:
    return read_dataset(*find_files(folder, split), progress)


def find_files(folder: Path, split: str | None = None) -> tuple[Path, Path, Path]:
    """The corpus, the queries and the judgements: of `split`, else of test or the only split."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    entries = _entries(folder)
    if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
        return find_files(entries[0], split)
    tables = [path for path in entries if path.suffix.lower() in SUFFIXES]
    corpus = _one(_named(tables, "corpus"), "corpus.jsonl")
    queries = _one(_named(tables, "queries"), "queries.jsonl")
    qrels = _one(_named(entries, "qrels"), "qrels/test.tsv")
    if qrels.is_dir():
        splits = [path for path in _entries(qrels) if path.stem.lower() != "readme"]
        chosen = splits if split is None and len(splits) == 1 else _named(splits, split or "test")
        if splits and not chosen:
            names = ", ".join(path.stem for path in splits)
            raise InputError(f'There is no split "{split or "test"}". Choose one of: {names}.')
        qrels = _one(chosen, "qrels/test.tsv")
    elif split:
        raise InputError(f'There is no split "{split}": {qrels.name} holds all the judgements.')
    return corpus, queries, qrels


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))


def _named(paths: list[Path], stem: str) -> list[Path]:
    return [path for path in paths if path.stem.lower() == stem.lower()]


def _one(paths: list[Path], usual_name: str) -> Path:
    if not paths:
        raise InputError(
            f"There is no {usual_name}. "
            "A data set holds corpus.jsonl, queries.jsonl and qrels/test.tsv."
        )
    if len(paths) > 1:
        raise InputError(f"Keep only one of {' and '.join(path.name for path in paths)}.")
    return paths[0]


def read_dataset(
    corpus_file: Path, queries_file: Path, qrels_file: Path, progress: Progress = unwatched
) -> Dataset:
    """Checks all three files. Of the corpus only the ids are ever held in memory."""
    warnings: list[str] = []
    texts = {query.id: query.text for query in _distinct(queries_file, {}, warnings)}
    documents: dict[str, int] = {}
    characters = empty = 0
    for number, document in enumerate(_distinct(corpus_file, documents, warnings)):
        if not number % 10_000:
            progress("Reading", number, 0)
        characters += (length := len(document.content))
        empty += not length
    qrels, about_qrels = read_qrels(qrels_file, texts, documents)
    queries = {query: text for query, text in texts.items() if query in qrels}
    gains = [gain for judged in qrels.values() for gain in judged.values()]
    statistics = Statistics(
        documents=len(documents),
        queries=len(queries),
        judgements=len(gains),
        relevant_per_query=sum(gain > 0 for gain in gains) / len(queries),
        mean_document_length=characters / len(documents),
        mean_query_length=sum(map(len, queries.values())) / len(queries),
        empty_documents=empty,
    )
    warnings += about_qrels
    if hopeless := [query for query, judged in qrels.items() if max(judged.values()) < 1]:
        warnings.append(
            f"Queries whose judgements are all below 1 count 0 for every model: {len(hopeless):,}, "
            f'such as "{hopeless[0]}".'
        )
    if len(documents) < RTEB_DOCUMENTS or len(queries) < RTEB_QUERIES:
        warnings.append(
            f"RTEB asks for at least {RTEB_DOCUMENTS:,} documents and {RTEB_QUERIES} queries. "
            f"This data set has {len(documents):,} and {len(queries):,}."
        )
    corpus = Corpus(len(documents), partial(read_documents, corpus_file))
    return Dataset(corpus, queries, qrels, statistics, warnings)


def read_documents(path: Path) -> Iterator[Document]:
    return _distinct(path, {}, [])


def _distinct(path: Path, seen: dict[str, int], warnings: list[str]) -> Iterator[Document]:
    """Each id's first record. `seen` is filled with the ids, each with a hash of its text."""
    repeated = Findings(path, "repeated records count once")
    empty = Findings(path, "records have no text and match nothing")
    with naming(path):
        for line, record in _records(path):
            if record.id not in seen:
                seen[record.id] = hash(record)
                if not (record.text.strip() or record.title.strip()):
                    empty.add(line, f'"{record.id}"')
                yield record
            elif seen[record.id] == hash(record):
                repeated.add(line, f'"{record.id}"')
            else:
                first = next(at for at, other in _records(path) if other.id == record.id)
                raise InputError(
                    f'Line {line}: the id "{record.id}" is also on line {first}, with another text.'
                )
    if len(seen) == empty.count:
        raise InputError(f"{path.name} holds no text.")
    warnings += repeated.messages() + empty.messages()


def _records(path: Path) -> Iterator[tuple[int, Document]]:
    def recognises(names: set[str]) -> bool:
        return not (names.isdisjoint(ID_COLUMNS) or names.isdisjoint(TEXT_COLUMNS))

    for line, row in read_rows(path, recognises):
        key, title, text = first_of(row, ID_COLUMNS), row.get("title"), first_of(row, TEXT_COLUMNS)
        if not isinstance(key, str) or not (key := key.strip()):
            raise InputError(f'Line {line}: there is no "_id".')
        if text is None and row.keys().isdisjoint(TEXT_COLUMNS):
            raise InputError(f'Line {line}: there is no "text".')
        if len(key) > MAX_ID_LENGTH or "\t" in key or "\n" in key or "\r" in key:
            raise InputError(f"Line {line}: an id is one line of up to {MAX_ID_LENGTH} characters.")
        title, text = title or "", text or ""
        if not (isinstance(title, str) and isinstance(text, str)):
            raise InputError(f'Line {line}: "title" and "text" must be text.')
        yield line, Document(storable(key), storable(title), storable(text))
