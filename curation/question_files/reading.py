"""One pass over a question file that reports all its problems together."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from curation.question_files.choice_keys import ChoiceKeys, Style, readings
from curation.question_files.choices import listed_choices
from curation.question_files.faults import Fault, FaultyFileError
from curation.question_files.layout import COLUMN_ADVICE, ColumnMap, Columns, Layout
from curation.question_files.pictures import Pictures
from curation.question_files.rows import ImportedQuestion, read_question
from curation.question_files.sources import question_file
from stumper.errors import InputError
from stumper.tables import NoHeaderError, column_name, read_rows


def read_questions(
    path: Path, columns: Columns | ColumnMap | None = None
) -> Iterator[ImportedQuestion]:
    """The good rows of a file, folder or zip, then one InputError if any were bad.

    `columns` maps one of FIELDS to the file's name for it, or to "" to leave it out.
    """
    names = columns if isinstance(columns, Columns) else Columns(columns or ())
    faults: list[Fault] = []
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
                    faults.append(Fault.of(error, number))
                else:
                    found = True
                    yield question
        except NoHeaderError as error:
            names.layout(tuple(map(column_name, error.titles)))  # So that they can be mapped.
            raise InputError(f"{error} {COLUMN_ADVICE}") from None
        except InputError as error:  # The rest of the file cannot be read.
            faults.append(Fault.of(error))
    if found and not faults:
        faults = [Fault(None, f'The file has no column "{n}" to map.') for n in names.unseen()]
    if faults:
        raise FaultyFileError(faults)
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
