"""Questions read from other people's files. docs/importing.md has the rules."""

from curation.question_files.faults import Fault, FaultyFileError
from curation.question_files.label_tasks import LabelTask
from curation.question_files.layout import FIELDS, ColumnMap, Columns
from curation.question_files.reading import read_questions
from curation.question_files.rows import ImportedQuestion

__all__ = [
    "FIELDS",
    "ColumnMap",
    "Columns",
    "Fault",
    "FaultyFileError",
    "ImportedQuestion",
    "LabelTask",
    "read_questions",
]
