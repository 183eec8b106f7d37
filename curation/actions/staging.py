"""Importing into a site that others are using: a file is read and checked before any lock."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from django.db import transaction

from curation.actions.importing import ImportReport, Incoming, prepared, store
from curation.duplicates.index import remember, wording
from curation.duplicates.sketches import Sketches, sketch
from curation.question_files import ColumnMap, ImportedQuestion, LabelTask, read_questions
from curation.revisions import Prepared
from curation.variants import originals_in
from stumper.accounts.models import Benchmark, User
from stumper.batching import batches


@dataclass
class StagedFile:
    """Rows that are ready to store. They wait on disk, and only their sketches in memory."""

    spool: IO[bytes]
    sketches: list[Sketches] = field(default_factory=list)  # An array for each batch.

    def fill(self, questions: Iterator[ImportedQuestion]) -> None:
        texts: list[str] = []

        def noted(question: ImportedQuestion) -> ImportedQuestion:
            texts.append(wording(question.content.text, question.content.choices))
            return question

        for batch in batches(prepared(map(noted, questions))):
            # Plain tuples are pickled several times faster than named ones.
            pickle.dump([(*row, tuple(columns)) for *row, columns in batch], self.spool)
            self.sketches.append(sketch(texts))
            texts.clear()

    def batches(self) -> Iterator[list[Incoming]]:
        self.spool.seek(0)
        for _ in self.sketches:
            rows = pickle.load(self.spool)
            yield [Incoming(row, uid, name, Prepared(*rest)) for row, uid, name, rest in rows]


@contextmanager
def staged(
    path: Path,
    columns: ColumnMap,
    task: LabelTask | None = None,
    benchmark: Benchmark | None = None,
) -> Iterator[StagedFile]:
    with TemporaryFile() as spool:
        file = StagedFile(spool)
        file.fill(read_questions(path, columns, task, originals_in(benchmark)))
        yield file


@transaction.atomic
def import_staged(
    *, actor: User, benchmark: Benchmark, file: StagedFile, accepted: bool, update: bool
) -> ImportReport:
    report = store(
        actor=actor, benchmark=benchmark, batches=file.batches(), accepted=accepted, update=update
    )
    remember(benchmark, report.revision_ids, np.concatenate(file.sketches))
    return report
