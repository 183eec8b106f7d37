"""Questions read from other people's files. docs/importing.md has the rules."""

from curation.question_files.layout import FIELDS
from curation.question_files.reading import read_questions
from curation.question_files.rows import ImportedQuestion

__all__ = ["FIELDS", "ImportedQuestion", "read_questions"]
