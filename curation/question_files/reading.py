"""One pass over a question file that reports all its problems together."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from curation.question_files.choice_keys import ChoiceKeys, Style, readings
from curation.question_files.choices import listed_choices
from curation.question_files.layout import COLUMN_ADVICE, Columns, Layout
from curation.question_files.pictures import Pictures
from curation.question_files.rows import ImportedQuestion, read_question
from curation.question_files.sources import question_file
from stumper.errors import InputError
from stumper.tables import NoHeaderError, read_rows

MAX_LISTED_PROBLEMS = 20


def read_questions(
    path: Path, columns: Mapping[str, str] | None = None
) -> Iterator[ImportedQuestion]:
    """The good rows of a file, folder or zip, then one InputError if any were bad.

    `columns` maps one of FIELDS to the file's name for it, or to "" to leave it out.
    """
    names = Columns(columns or {})
    problems: list[str] = []
    first_rows: dict[str, int] = {}
    found = False
    with question_file(path, names.recognises) as file:
        pictures = Pictures(file.parent)
        keys = ChoiceKeys(_readings(file, names))
        try:
            for number, row, layout in _rows(file, names):
                try:
                    question = read_question(number, row, layout, pictures, keys)
                    uid = question.uid
                    if uid and (first := first_rows.setdefault(uid, number)) != number:
                        raise InputError(f'The id "{uid}" is already used in row {first}.')
                except InputError as error:
                    problems.append(f"Row {number}: {error}")
                else:
                    found = True
                    yield question
        except NoHeaderError as error:
            raise InputError(f"{error} {COLUMN_ADVICE}") from None
        except InputError as error:  # The rest of the file cannot be read.
            problems.append(str(error))
    if found and not problems:
        problems = [f'The file has no column "{name}" to map.' for name in names.unseen()]
    if problems:
        raise InputError(_summary(problems))
    if not found:
        raise InputError("The file is empty: it holds no questions.")


def _rows(file: Path, names: Columns) -> Iterator[tuple[int, dict[str, Any], Layout]]:
    for number, row in read_rows(file, names.recognises):
        yield number, row, names.layout(tuple(row))


def _readings(file: Path, names: Columns) -> Iterator[dict[Style, int]]:
    """A second pass, made only if a key needs it. Reporting problems is left to the first."""
    with suppress(InputError):
        for _, row, layout in _rows(file, names):
            with suppress(InputError):
                if isinstance(key := row.get(layout.answer), str):
                    choices, _ = listed_choices(row, layout)
                    yield readings(key.strip(), choices, layout.key_styles)


def _summary(problems: list[str]) -> str:
    lines = problems[:MAX_LISTED_PROBLEMS]
    if len(problems) > len(lines):
        lines.append(f"And {len(problems) - len(lines):,} more.")
    # A message may quote text that a terminal or the database would refuse.
    return "\n".join(lines).encode(errors="replace").decode().replace("\0", "?")
