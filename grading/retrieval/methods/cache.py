"""What a model has computed, kept on disk so that no text is paid for twice.

Each model has one SQLite file, whose transactions make it safe against a kill and against other
processes. It holds hashes of the inputs, never the inputs.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from grading.retrieval.methods.data import RetrievalError
from stumper.batching import batches

Input = TypeVar("Input")
Vectors = NDArray[np.float32]

LOCK_PATIENCE = 120
KEYS_AT_ONCE = 900
SCHEMA = """
PRAGMA page_size = 32768;
CREATE TABLE IF NOT EXISTS results (key BLOB NOT NULL UNIQUE, seconds REAL, is_cut INT, value BLOB);
"""


class Computed(NamedTuple):
    """A row of values for each of some inputs."""

    positions: Sequence[int]
    values: Vectors
    seconds: float
    is_cut: bool = False  # The model took the text only after it was shortened.


# A model yields None while it waits, so that the work can be stopped.
Computing = Generator[Computed | None, None, None]


def key_of(*parts: str) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{len(part)}:{part}".encode(errors="surrogatepass"))
    return digest.digest()[:16]


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.seconds = 0.0  # What all that was read first took to compute.
        self.cut = 0
        self._width = 0

    def fill(
        self,
        keys: Sequence[bytes],
        inputs: Sequence[Input],
        compute: Callable[[list[Input]], Computing],
        report: Callable[[int], None],
    ) -> None:
        """Compute what is missing, storing each part as it comes. `report` is told how many."""
        missing = dict(zip(keys, inputs, strict=True))
        for (key,) in self._select("key", list(missing)):
            del missing[key]
        wanted, done = list(missing), len(keys) - len(missing)
        report(done)
        if not missing:
            return
        with closing(compute(list(missing.values()))) as parts:
            for part in parts:
                if part:
                    self._store([wanted[position] for position in part.positions], part)
                    done += len(part.positions)
                report(done)

    def read(self, keys: Sequence[bytes]) -> Vectors:
        rows = {row[0]: row for row in self._select("key, seconds, is_cut, value", keys)}
        _, seconds, cuts, values = zip(*map(rows.__getitem__, keys), strict=True)
        for width in set(map(len, values)):
            self._check_width(width)
        self.seconds += sum(seconds)
        self.cut += sum(cuts)
        return np.frombuffer(b"".join(values), "<f4").reshape(len(keys), -1)

    def notes(self) -> list[str]:
        if not self.cut:
            return []
        return [f"Texts that the endpoint took only after they were shortened: {self.cut:,}."]

    def _store(self, keys: list[bytes], part: Computed) -> None:
        if not np.isfinite(part.values).all():
            raise RetrievalError("The model gave values that are not numbers.")
        values = [row.tobytes() for row in part.values.astype("<f4")]
        if not self._width:
            first = self.database.execute("SELECT length(value) FROM results LIMIT 1").fetchone()
            self._width = first[0] if first else 0
        self._check_width(len(values[0]))
        share = part.seconds / len(keys)
        with self.database:
            self.database.executemany(
                "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)",
                ((key, share, part.is_cut, value) for key, value in zip(keys, values, strict=True)),
            )

    def _check_width(self, width: int) -> None:
        self._width = self._width or width
        if width != self._width:
            raise RetrievalError(
                f"The model gave {width // 4} dimensions, and earlier {self._width // 4}. "
                "If another model now has its name, give that one a revision."
            )

    def _select(self, columns: str, keys: Sequence[bytes]) -> Iterator[tuple]:
        for some in batches(keys, KEYS_AT_ONCE):
            query = f"SELECT {columns} FROM results WHERE key IN ({','.join('?' * len(some))})"
            yield from self.database.execute(query, some).fetchall()


@contextmanager
def open_cache(folder: Path, identity: Sequence[object]) -> Iterator[Cache]:
    """`identity` is the model and every setting that its results depend on."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{key_of(json.dumps(identity)).hex()}.sqlite3"
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_PATIENCE)) as database:
            database.executescript(SCHEMA)
            yield Cache(database)
    except sqlite3.DatabaseError as error:
        raise RetrievalError(
            f"The cache file {path.name} cannot be used: {error}. If it is damaged, delete it."
        ) from None
