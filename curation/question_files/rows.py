"""From one row to one question."""

import re
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from curation.content import MAX_LABEL_LENGTH, Content
from curation.question_files.categories import category_of, spelled
from curation.question_files.cells import (
    is_placeholder,
    items,
    label,
    structure,
    text,
    without_point,
)
from curation.question_files.choice_keys import ChoiceKeys, Style, readings
from curation.question_files.choices import listed_choices, mixed_choices, split_choices
from curation.question_files.dates import Dates, year_and_month
from curation.question_files.keys import listed_answers, split_solution, tolerance, with_unit
from curation.question_files.label_tasks import Labeller
from curation.question_files.labels import add_labels
from curation.question_files.layout import Layout
from curation.question_files.pictures import Pictures
from stumper.errors import InputError
from stumper.judging.numbered import marked_number, numbered_choices
from stumper.tables import Number

_HLE_TYPES = ("exactMatch", "multipleChoice")


@dataclass(slots=True)
class ImportedQuestion:
    row: int
    uid: str  # Empty when the file has no ids.
    author_name: str
    content: Content


@dataclass(slots=True)
class Readers:
    """For the cells that cannot be read without the rest of their file."""

    pictures: Pictures
    keys: ChoiceKeys
    dates: Dates
    labeller: Labeller


def read_question(
    number: int, row: dict[str, Any], layout: Layout, readers: Readers
) -> ImportedQuestion:
    # Most files lack most columns, so asking the layout first saves most of the work.
    if layout.missing:
        raise InputError(layout.missing)
    # A row in HLE's own form is final: it must export, and reach a model, as it came.
    is_final = bool(layout.answer_type) and row[layout.answer_type] in _HLE_TYPES
    content = _question_and_key(row, layout, is_final)
    if layout.choices or layout.wrong_answers:
        _add_listed_choices(content, row, layout, readers.keys)
    if not content.choices and (layout.answer_type or "\n" in content.text):
        _add_written_choices(content, row[layout.answer_type] if layout.answer_type else None)
    if layout.is_labelled_text or layout.task_instruction or readers.labeller.is_declared:
        readers.labeller.apply(content, instruction_in(row, layout))
    if layout.unit and not content.choices:
        content.answer = with_unit(content.answer, row[layout.unit])
    if layout.tolerance:
        content.tolerance = tolerance(row[layout.tolerance])
    if layout.rationale and (is_final or not is_placeholder(row[layout.rationale])):
        content.rationale = _rationale(row[layout.rationale]) or content.rationale
    if layout.subject or layout.field or layout.category or layout.metadata:
        _add_subject(content, row, layout)
    if layout.images:
        content.image = readers.pictures.read(*(row[column] for column in layout.images))
    if layout.image_description and (is_final or not is_placeholder(row[layout.image_description])):
        content.image_description = text(row[layout.image_description], "image's description")
    if layout.language or layout.tags or layout.tag_columns:
        add_labels(content, row, layout, is_final)
    if layout.rationale_image:
        content.rationale_image = readers.pictures.read(row[layout.rationale_image])
    if layout.date:
        content.about_date = readers.dates.read(row[layout.date], layout.date_field)
    elif layout.year:
        content.about_date = year_and_month(row[layout.year], row.get(layout.month))
    uid = text(row[layout.id], "id", MAX_LABEL_LENGTH) if layout.id else ""
    if layout.variant_of and not is_placeholder(original := row[layout.variant_of]):
        content.variant_of = text(original, "original's id", MAX_LABEL_LENGTH)
        if not (layout.is_export or "." in uid):
            content.variant_of = without_point(content.variant_of)
    author_name = label(row[layout.author_name], "author's name") if layout.author_name else ""
    return ImportedQuestion(number, uid, author_name, content)


def instruction_in(row: dict[str, Any], layout: Layout) -> str:
    cell = row.get(layout.task_instruction)
    return "" if is_placeholder(cell) else text(cell, "instruction")


def _question_and_key(row: dict[str, Any], layout: Layout, is_final: bool) -> Content:
    question = text(row[layout.question], "question", strip=not is_final)
    if not question or question.isspace():
        raise InputError("The question is missing.")
    if layout.context and not is_placeholder(row[layout.context]):
        context = text(row[layout.context], "context")
        if context not in question:
            question = text(f"{context}\n\n{question}", "question")
    if layout.many_answers or isinstance(row[layout.answer], list):
        key, *alternatives = listed_answers(row[layout.answer], many=layout.many_answers) or [""]
    else:
        key, alternatives = text(row[layout.answer], "answer"), []
    if not key:
        raise InputError("The answer is missing.")
    working, key = ("", key) if is_final else split_solution(key)
    if layout.alternatives and row[layout.alternatives]:
        alternatives += filter(None, items(row[layout.alternatives], "alternative"))
    return Content(text=question, answer=key, alternatives=tuple(alternatives), rationale=working)


def _add_listed_choices(
    content: Content, row: dict[str, Any], layout: Layout, keys: ChoiceKeys
) -> None:
    key = content.answer
    choices, labels = listed_choices(row, layout)
    if key in labels:
        content.answer = ascii_uppercase[labels.index(key)]
    elif choices:
        is_number = isinstance(row[layout.answer], Number)
        content.answer = keys.letter(key, choices, layout.key_styles, is_number=is_number)
    elif layout.wrong_answers and (choices := mixed_choices(row, layout, content.text, key)):
        content.answer = ascii_uppercase[choices.index(key)]
    content.choices = choices
    stem, written = split_choices(content.text)
    if written == choices:  # Or the model would see them twice.
        content.text = stem


def _add_written_choices(content: Content, answer_type: Any) -> None:
    kind = re.sub(r"[\W_]", "", answer_type).lower() if isinstance(answer_type, str) else ""
    if kind == "exactmatch":
        return
    declared = kind in ("multiplechoice", "multichoice", "mcq")
    stem, choices = split_choices(content.text)
    if choices:
        found = readings(content.answer, choices, Style.LETTER | Style.TEXT)
        if (position := found.get(Style.LETTER, found.get(Style.TEXT))) is not None:
            content.text, content.choices, content.answer = stem, choices, ascii_uppercase[position]
        elif declared or len(content.answer) == 1:
            raise InputError(f'The answer "{content.answer[:80]}" is not among the choices.')
    elif declared and not _names_numbered_choice(content):
        # Choices written in some other way stay in the text, and the key is matched exactly.
        letter = re.escape(content.answer.strip("()."))
        if not re.search(rf"(?<!\w){letter}\s?[.):\]]", content.text, re.IGNORECASE):
            raise InputError("It is marked as multiple choice, but has no choice for its answer.")


def _names_numbered_choice(content: Content) -> bool:
    number, _ = marked_number(content.answer) or marked_number(f"({content.answer})") or (0, "")
    return 1 <= number <= len(numbered_choices(content.text))


def _rationale(cell: Any) -> str:
    steps = "\n\n".join(items(cell, "rationale")) if isinstance(cell, list) else cell
    return text(steps, "rationale")


def _add_subject(content: Content, row: dict[str, Any], layout: Layout) -> None:
    subject = label(row[layout.subject], "subject") if layout.subject else ""
    field = label(row[layout.field], "field") if layout.field else ""
    category = label(row[layout.category], "category") if layout.category else ""
    if (
        layout.metadata
        and not subject
        and isinstance(meta := structure(row[layout.metadata]), dict)
    ):
        found = (meta.get(name) for name in ("subject", "topic", "category", "domain"))
        subject = label(next((name for name in found if isinstance(name, str)), ""), "subject")
    content.subject = subject or field
    content.category = spelled(category) if category else category_of(field, subject)
