"""Importing into a site that others are using: a file is read and checked before any lock."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from curation.actions.importing import ImportReport, Incoming, prepared, store
from curation.duplicates.index import remember, wording
from curation.duplicates.sketches import Sketches, sketch
from curation.models.importing import UPLOAD_LIFE, Upload
from curation.question_files import ColumnMap, ImportedQuestion, read_questions
from curation.revisions import Prepared
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.models import Benchmark, Role, User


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

        for batch in bulk.batches(prepared(map(noted, questions))):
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
def staged(path: Path, columns: ColumnMap) -> Iterator[StagedFile]:
    with TemporaryFile() as spool:
        file = StagedFile(spool)
        file.fill(read_questions(path, columns))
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


def keep_upload(*, actor: User, benchmark: Benchmark, file: UploadedFile) -> Upload:
    require_role(actor, benchmark, Role.ORGANISER)
    upload = Upload(benchmark=benchmark, organiser=actor, name=file.name or "")
    upload.file.save(f"{upload.pk}{Path(upload.name).suffix}", file)
    return upload


def uploads_for(user: User, benchmark: Benchmark) -> QuerySet[Upload]:
    """A waiting upload is its organiser's alone."""
    mine = Upload.objects.filter(organiser=user, benchmark=benchmark)
    return mine.filter(created_at__gt=timezone.now() - UPLOAD_LIFE).order_by("-created_at")


def discard_upload(upload: Upload) -> None:
    upload.file.delete(save=False)  # First, so that a crash leaves no file without a row.
    upload.delete()


def discard_old_uploads() -> None:
    for upload in Upload.objects.filter(created_at__lte=timezone.now() - UPLOAD_LIFE):
        discard_upload(upload)
