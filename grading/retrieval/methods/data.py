"""What readers, retrievers and figures hand to each other."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

from stumper.errors import InputError

DEPTH = 100  # Results kept for each query.

Queries = Mapping[str, str]  # Text by id.
Qrels = dict[str, dict[str, int]]  # Relevance by query id and document id.
Ranking = dict[str, dict[str, float]]  # Score by query id and document id, best first.
# Told the step, how much of it is done, and its size. It stops the work by raising.
Progress = Callable[[str, int, int], None]


class RetrievalError(InputError):
    """A model gave no usable result. Nothing is scored, and what it did give is cached."""


class Document(NamedTuple):
    id: str
    title: str
    text: str

    @property
    def content(self) -> str:
        """What a retriever sees."""
        return f"{self.title} {self.text}".strip()


@dataclass(frozen=True)
class Corpus:
    """Documents with distinct ids, read anew for each use, since they may not fit in memory."""

    size: int
    read: Callable[[], Iterable[Document]]

    @classmethod
    def of(cls, documents: list[Document]) -> "Corpus":
        return cls(len(documents), lambda: documents)


@dataclass(frozen=True)
class Retrieved:
    """A ranking and its cost. A cached result counts the seconds that it first took."""

    ranking: Ranking
    index_seconds: float = 0
    query_seconds: float = 0
    notes: list[str] = field(default_factory=list)

    @property
    def total_seconds(self) -> float:
        return self.index_seconds + self.query_seconds

    @property
    def seconds_per_query(self) -> float:
        return self.query_seconds / max(len(self.ranking), 1)


def unwatched(step: str, done: int, total: int) -> None:
    """The `Progress` of work that nobody follows."""


def from_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, which is not installed. "
            f"In Stumper's folder, run: .venv/bin/pip install -e '.[{extra}]'"
        ) from None
