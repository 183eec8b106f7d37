"""Judgements and runs: TREC's lines, or a table with a header as in BEIR."""

import csv
import math
import re
from array import array
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grading.retrieval.methods.data import DEPTH, Qrels, Ranking
from grading.retrieval.methods.ordering import best_first
from stumper.errors import InputError
from stumper.inference.wire.reply import storable
from stumper.tables import SUFFIXES, NoHeaderError, read_rows

MAX_LINES_SHOWN = 10
MAX_LINE_LENGTH = 10_000
# Published sets have a few dangling ids. Many mean files that do not belong together.
MAX_DANGLING_SHARE = 0.05
QUERY_COLUMNS = ("query_id", "queryid", "qid", "query", "topic", "question_id")
DOCUMENT_COLUMNS = (
    *("corpus_id", "corpusid", "doc_id", "docid", "document_id", "docno", "pid", "passage_id"),
)
VALUE_COLUMNS = ("score", "relevance", "rel", "label")
COLUMNS = (QUERY_COLUMNS, DOCUMENT_COLUMNS, VALUE_COLUMNS)
NEEDS_HEADER = "A table's header is query-id, corpus-id and score, parted by tabs or commas."
_SAVED_AS_CSV = re.compile(r'^[^\t]+?([,;])"?Q?0"?\1|"\t"Q?0"\t"')
_THREE_AS_CSV = re.compile(r'[^\t]+([,;])"?-?\d+(?:\.0)?"?')
_SECOND_COLUMN = re.compile(r"(?<= )(?:[Qq]0|0)(?= )")


class Layout(NamedTuple):
    columns: str
    after_document: int  # How many columns follow the document's.
    value_at: int  # Among those.


QRELS = Layout("query, 0, document, relevance", 1, 0)
RUN = Layout("query, Q0, document, rank, score, run name", 3, 1)


@dataclass(frozen=True)
class Run:
    ranking: Ranking
    warnings: list[str]


class Findings:
    """Lines of a file that have one kind of fault: the first few, and how many."""

    def __init__(self, path: Path, summary: str) -> None:
        self.heading, self.count = f"{path.name}: {summary}", 0
        self.shown: list[str] = []

    def add(self, line: int, what: str) -> None:
        self.count += 1
        if self.count <= MAX_LINES_SHOWN:
            self.shown.append(f"line {line} ({what[:200]})")

    def messages(self) -> list[str]:
        more = self.count - len(self.shown)
        lines = ", ".join(self.shown) + (f" and {more:,} more" if more else "")
        return [f"{self.heading}: {lines}."] if self.count else []


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A data set has several files, so an error says which one it is in."""
    try:
        yield
    except InputError as error:
        if path.name in str(error):
            raise
        raise InputError(f"{path.name}: {error}") from None


def read_qrels(
    path: Path, queries: Container[str] | None = None, documents: Container[str] | None = None
) -> tuple[Qrels, list[str]]:
    """The judgements and warnings. Ids are checked against those that are given."""
    qrels: Qrels = {}
    no_query = Findings(path, "judgements of unknown queries are left out")
    no_document = Findings(path, "judged documents are not in the corpus and count as missed")
    repeated = Findings(path, "repeated judgements count once")
    lines = 0
    with naming(path):
        for line, query, document, value in _entries(path, QRELS, queries):
            lines += 1
            if not value.is_integer() or abs(value) > 1_000_000:
                raise InputError(f"Line {line}: relevance is a small whole number, not {value:g}.")
            if queries is not None and query not in queries:
                no_query.add(line, f'"{query}"')
                continue
            if documents is not None and document not in documents:
                no_document.add(line, f'"{document}"')
            judged = qrels.setdefault(query, {})
            if judged.get(document, value) != value:
                raise InputError(
                    f'Line {line}: "{document}" was already judged {judged[document]} for '
                    f'"{query}", and here {value:g}. Keep one.'
                )
            if document in judged:
                repeated.add(line, f'"{query}", "{document}"')
            judged[document] = int(value)
    dangling = no_query.messages() + no_document.messages()
    _refuse_mismatch(no_query.count + no_document.count, lines, dangling)
    if not any(gain > 0 for judged in qrels.values() for gain in judged.values()):
        raise InputError(f"{path.name} judges no document relevant.")
    return qrels, dangling + repeated.messages()


def read_run(
    path: Path,
    queries: Collection[str] | None = None,
    documents: Container[str] | None = None,
    *,
    depth: int = DEPTH,
) -> Run:
    """The best results of each query. `queries` are the judged ones, and others are left out."""
    ranking: Ranking = {}
    no_query = Findings(path, "results of queries without judgements are left out")
    no_document = Findings(path, "results are not in the corpus and count as not relevant")
    hashes = array("q")  # All that is kept of the results far past the cut-off.
    with naming(path):
        for line, query, document, value in _entries(path, RUN, queries):
            if queries is not None and query not in queries:
                no_query.add(line, f'"{query}"')
                continue
            if documents is not None and document not in documents:
                no_document.add(line, f'"{document}"')
            hashes.append(hash((query, document)))
            scores = ranking.setdefault(query, {})
            scores[document] = value
            if len(scores) > 2 * depth:
                ranking[query] = best_first(scores, depth)
        _refuse_repeats(path, queries, hashes)
    warnings = no_query.messages() + no_document.messages()
    if not ranking:
        raise InputError(" ".join([f"{path.name} has no result for a judged query.", *warnings]))
    _refuse_mismatch(no_document.count, len(hashes), no_document.messages())
    if queries is not None and (missing := len(queries) - len(ranking)):
        warnings.append(f"{path.name}: judged queries without results count 0 ({missing:,}).")
    return Run({query: best_first(scores, depth) for query, scores in ranking.items()}, warnings)


def _refuse_repeats(path: Path, queries: Container[str] | None, hashes: Sequence[int]) -> None:
    ordered = np.sort(hashes)
    if not (suspects := set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())):
        return
    seen = set()
    for line, query, document, _ in _entries(path, RUN, queries):
        if (query, document) in seen:
            raise InputError(f'Line {line}: "{document}" is a result of "{query}" twice.')
        if hash((query, document)) in suspects:
            seen.add((query, document))


def run_lines(ranking: Ranking, name: str) -> Iterator[str]:
    """A TREC run file. Tabs part its columns, so that ids may contain spaces."""
    tag = "_".join(name.split()) or "run"
    for query, scores in ranking.items():
        for rank, (document, value) in enumerate(best_first(scores).items(), 1):
            yield f"{query}\tQ0\t{document}\t{rank}\t{value!r}\t{tag}\n"


def _refuse_mismatch(dangling: int, lines: int, messages: list[str]) -> None:
    if dangling > MAX_DANGLING_SHARE * lines:
        raise InputError(
            f"{dangling:,} of {lines:,} lines name an id that the data set lacks. Up to "
            f"{MAX_DANGLING_SHARE:.0%} are accepted: correct or remove them. " + " ".join(messages)
        )


def _entries(
    path: Path, layout: Layout, queries: Container[str] | None
) -> Iterator[tuple[int, str, str, float]]:
    for line, cells in _cells(path, layout, queries):
        query, document, value = (storable(str(cell or "")).strip() for cell in cells)
        if not (query and document):
            raise InputError(f"Line {line}: the query id or the document id is empty.")
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            fault = f'Line {line}: "{value[:50]}" is not a number such as 1 or 0.5.'
            raise InputError(f"{fault} {NEEDS_HEADER}" if line == 1 else fault)
        yield line, query, document, number


def _cells(
    path: Path, layout: Layout, queries: Container[str] | None
) -> Iterator[tuple[int, list[Any]]]:
    if path.suffix.lower() in SUFFIXES:
        with suppress(NoHeaderError):
            for line, row in read_rows(path, lambda names: all(map(names.intersection, COLUMNS))):
                yield line, [first_of(row, names) for names in COLUMNS]
            return
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line, text in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 1), ""), 1):
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(f"Line {line} is over {MAX_LINE_LENGTH:,} characters long.")
                is_comment = text.startswith("# ") and "\t" not in text
                if text.strip().strip(",;") and not is_comment:
                    yield line, _split(text.rstrip("\n"), line, layout, queries)
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None


def first_of(row: dict[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if name in row:
            return row[name]
    return None


def _splittings(text: str) -> Iterator[list[str]]:
    """The ways to find a line's cells, the surest first."""
    if delimiter := _SAVED_AS_CSV.search(text) or _THREE_AS_CSV.fullmatch(text):
        yield next(csv.reader([text], delimiter=delimiter[1] or "\t"))
    if "\t" in text:
        yield text.split("\t")
        yield text.strip().split("\t")
    yield text.split()


def _are_beirs(cells: list[str], text: str) -> bool:
    """Three columns, which are not TREC's four with the relevance left out."""
    if len(cells) < 3 or any(map(str.strip, cells[3:])):
        return False
    return text.count("\t") == 2 or cells[1].strip().upper() not in ("0", "Q0")


def _split(text: str, line: int, layout: Layout, queries: Container[str] | None) -> list[str]:
    """The query, the document and the value."""
    width = 3 + layout.after_document
    for cells in _splittings(text):
        if layout is QRELS and _are_beirs(cells, text):
            return cells[:3]
        if len(cells) == width:
            return [cells[0], cells[2], cells[3 + layout.value_at]]
    # An id holds spaces, so only the constant second column shows where the query's id ends.
    ids, *rest = text.replace("\t", " ").rsplit(None, layout.after_document)
    readings = [
        [ids[: mark.start()].strip(), ids[mark.end() :], rest[layout.value_at]]
        for mark in _SECOND_COLUMN.finditer(ids)
    ]
    if len(readings) > 1 and queries is not None:
        readings = [reading for reading in readings if reading[0] in queries] or readings[:1]
    if len(readings) > 1:
        raise InputError(f"Line {line}: it is unclear where the query id ends. Separate by tabs.")
    if not readings:
        raise InputError(
            f'Line {line}: expected {layout.columns}, but found "{text[:100]}". {NEEDS_HEADER}'
        )
    return readings[0]
