"""What importing a file would do. Nothing here writes or locks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from curation.actions.importing import ImportReport, identify, objection, stored_among
from curation.models import Question
from curation.question_files import (
    ColumnMap,
    Columns,
    Fault,
    FaultyFileError,
    ImportedQuestion,
    LabelTask,
    read_questions,
)
from curation.revisions import prepare
from curation.variants import originals_in
from stumper.accounts.models import Benchmark
from stumper.batching import batches
from stumper.errors import InputError

SHOWN_QUESTIONS = 3
SHOWN_FAULTS = 1000


class Seen(NamedTuple):
    row: int
    uid: str
    content_hash: str


@dataclass
class Preview:
    report: ImportReport = field(default_factory=ImportReport)  # Of the rows that can be read.
    columns: dict[str, str] = field(default_factory=dict)  # Each column's field, or "".
    first: list[ImportedQuestion] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def describe(self) -> dict[str, Any]:
        return {
            **self.report.counts(),
            "columns": {column: use or None for column, use in self.columns.items()},
            "questions": [_describe_question(question) for question in self.first],
            **describe_faults(self.faults),
        }


def describe_faults(faults: list[Fault]) -> dict[str, Any]:
    return {"problem_count": len(faults), "problems": [f._asdict() for f in faults[:SHOWN_FAULTS]]}


def _describe_question(question: ImportedQuestion) -> dict[str, Any]:
    content = question.content
    plain = ("text", "choices", "answer", "alternatives", "subject", "category", "language", "tags")
    described = {name: getattr(content, name) for name in plain}
    described["about_date"] = content.about_date and content.about_date.isoformat()
    described["variant_of"] = content.variant_of
    return {"row": question.row, **described, "has_image": bool(content.image)}


def preview_import(
    benchmark: Benchmark | None,
    path: Path,
    columns: ColumnMap,
    task: LabelTask | None = None,
    *,
    accepted: bool,
    update: bool,
) -> Preview:
    """For one of the benchmark's organisers. None stands for a benchmark that is yet to be made."""
    preview = Preview()
    report = preview.report
    questions = benchmark.questions.all() if benchmark else Question.objects.none()
    for batch in batches(_read(benchmark, path, columns, task, preview)):
        stored = stored_among(questions, [seen.uid for seen in batch])
        if accepted:
            report.drafts_accepted += sum(old.is_imported_draft for old in stored.values())
        for row, uid, content_hash in batch:
            if (old := stored.get(uid)) is None:
                report.added += 1
            elif old.content_hash == content_hash:
                report.unchanged += 1
            else:
                report.updated += 1
                if reason := objection(uid, old, accepted=accepted, update=update):
                    preview.faults.append(Fault(row, reason))
    preview.faults.sort(key=lambda fault: fault.row or 0)
    return preview


def _read(
    benchmark: Benchmark | None,
    path: Path,
    mapping: ColumnMap,
    task: LabelTask | None,
    preview: Preview,
) -> Iterator[Seen]:
    uids: dict[str, int] = {}
    try:
        columns = Columns(mapping)
        preview.columns = columns.uses
        for question in read_questions(path, columns, task, originals_in(benchmark)):
            if len(preview.first) < SHOWN_QUESTIONS:
                preview.first.append(question)
            *_, prompt_hash, content_hash = prepare(question.content, stores_images=False)
            yield Seen(question.row, identify(question.uid, prompt_hash, uids), content_hash)
    except FaultyFileError as error:
        preview.faults += error.faults
    except InputError as error:
        preview.faults.append(Fault.of(error))
