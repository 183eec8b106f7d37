"""One pass over a question file that reports all its problems together."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from curation.question_files.choice_keys import ChoiceKeys, Style, readings
from curation.question_files.choices import listed_choices
from curation.question_files.dates import Dates, spelled_date
from curation.question_files.faults import Fault, FaultyFileError
from curation.question_files.label_tasks import Labeller, LabelTask, spelled_label
from curation.question_files.layout import COLUMN_ADVICE, ColumnMap, Columns, Layout
from curation.question_files.pictures import Pictures
from curation.question_files.rows import ImportedQuestion, Readers, instruction_in, read_question
from curation.question_files.sources import question_file
from curation.question_files.variants import StoredOriginals, variant_faults
from stumper.errors import InputError
from stumper.tables import NoHeaderError, column_name, read_rows

T = TypeVar("T")


def read_questions(
    path: Path,
    columns: Columns | ColumnMap | None = None,
    task: LabelTask | None = None,
    stored: StoredOriginals = lambda uids: {},
) -> Iterator[ImportedQuestion]:
    """The good rows of a file, folder or zip, then one InputError if any were bad.

    `columns` maps one of FIELDS to the file's name for it, or to "" to leave it out.
    """
    names = columns if isinstance(columns, Columns) else Columns(columns or ())
    faults: list[Fault] = []
    first_rows: dict[str, int] = {}
    variants: list[tuple[int, str, str, bool]] = []
    found = False
    with question_file(path, names.recognises) as file:
        readers = Readers(
            Pictures(file.parent),
            ChoiceKeys(_survey(file, names, _key_readings)),
            Dates(_survey(file, names, _date)),
            Labeller(task or LabelTask(), _survey(file, names, _label)),
        )
        try:
            for number, row, layout in _rows(file, names):
                try:
                    question = read_question(number, row, layout, readers)
                    uid = question.uid
                    if uid and (first := first_rows.setdefault(uid, number)) != number:
                        raise InputError(f'The id "{uid}" is already used in row {first}.')
                except InputError as error:
                    faults.append(Fault.of(error, number))
                else:
                    found = True
                    if original := question.content.variant_of:
                        # An export may hold only a part of its benchmark.
                        variants.append((number, uid, original, layout.is_export))
                    yield question
        except NoHeaderError as error:
            names.layout(tuple(map(column_name, error.titles)))  # So that they can be mapped.
            raise InputError(f"{error} {COLUMN_ADVICE}") from None
        except InputError as error:  # The rest of the file cannot be read.
            faults.append(Fault.of(error))
    if variants and not faults:
        faults = list(variant_faults(variants, first_rows, stored))
    if found and not faults:
        faults = [Fault(None, f'The file has no column "{n}" to map.') for n in names.unseen()]
    if faults:
        raise FaultyFileError(faults)
    if not found:
        raise InputError("The file is empty: it holds no questions.")


def _rows(file: Path, names: Columns) -> Iterator[tuple[int, dict[str, Any], Layout]]:
    for number, row in read_rows(file, names.recognises):
        yield number, row, names.layout(tuple(row))


def _survey(
    file: Path, names: Columns, read: Callable[[int, dict[str, Any], Layout], T]
) -> Iterator[T]:
    """A second pass, made only if a cell needs it. Reporting problems is left to the first."""
    with suppress(InputError):
        for number, row, layout in _rows(file, names):
            with suppress(InputError):
                yield read(number, row, layout)


def _key_readings(number: int, row: dict[str, Any], layout: Layout) -> dict[Style, int]:
    if not isinstance(key := row.get(layout.answer), str):
        return {}
    return readings(key.strip(), listed_choices(row, layout)[0], layout.key_styles)


def _date(number: int, row: dict[str, Any], layout: Layout) -> tuple[int, str]:
    return number, spelled_date(row.get(layout.date))


def _label(number: int, row: dict[str, Any], layout: Layout) -> tuple[str, str]:
    return spelled_label(row.get(layout.answer)), instruction_in(row, layout)
