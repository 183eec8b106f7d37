"""The choices of a question, wherever the file keeps them."""

import hashlib
import re
from string import ascii_uppercase
from typing import Any

from curation.content import MAX_CHOICES
from curation.question_files.cells import is_placeholder, items, structure, text
from curation.question_files.layout import Layout
from stumper.errors import InputError
from stumper.judging.numbered import numbered_choices, without_numbers

Choices = tuple[str, ...]

_HEADING = "\n\nAnswer Choices:\nA. "
_LABELLED = re.compile(r"\(?([A-Za-z]) ?(?:\)\s*|[.:]\s+)(\S.*)", re.DOTALL)


def split_choices(question: str) -> tuple[str, Choices]:
    """Undoes HLE's way of writing choices into the question, losing nothing."""
    stem, heading, rest = question.rpartition(_HEADING)
    if not heading:
        return question, ()
    choices = []
    for letter in ascii_uppercase[1:]:
        choice, found, after = rest.partition(f"\n{letter}. ")
        if not found:
            break
        choices.append(choice)
        rest = after
    return (stem, (*choices, rest)) if choices and stem.strip() else (question, ())


def listed_choices(row: dict[str, Any], layout: Layout) -> tuple[Choices, list[str]]:
    """The choices in a row's own columns, and the labels that the file gives them, if any."""
    labels: list[str] = []
    if len(layout.choices) != 1:
        choices = [text(row[column], "choice") for column in layout.choices]
    elif is_placeholder(cell := structure(row[layout.choices[0]])):
        return (), []
    else:
        given, cell = _labels_and_texts(cell)
        labels, choices = items(given, "choice's label"), items(cell, "choice", "\n|;")
    while choices and not choices[-1]:
        choices.pop()
    if len(choices) == 1 and without_numbers(choices):  # All on one line: ① 2 ② 4 ③ 6.
        bare = numbered_choices(choices[0]) or choices
    else:
        bare = without_numbers(choices) or []
    if bare:
        return _checked(bare), labels or [str(number + 1) for number in range(len(bare))]
    return _checked(_without_letters(choices)), labels[: len(choices)]


def mixed_choices(row: dict[str, Any], layout: Layout, question: str, key: str) -> Choices:
    """The right answer among the wrong ones, in an order that is random but always the same."""
    cells = [row[column] for column in layout.wrong_answers]
    wrong = list(filter(None, items(cells if len(cells) > 1 else cells[0], "wrong answer")))
    if key in wrong:
        raise InputError("The answer is also among the wrong answers.")

    def rank(choice: str) -> bytes:
        return hashlib.sha256((question + choice).encode()).digest()

    return _checked(sorted([key, *wrong], key=rank)) if wrong else ()


def _labels_and_texts(cell: Any) -> tuple[Any, Any]:
    if isinstance(cell, dict):
        if "text" in cell:
            return cell.get("label"), cell["text"]
        # A Parquet struct has every label of the file, and JSON keeps no order.
        labels = [label for label in cell if cell[label] is not None]
        labels.sort(key=lambda label: (len(str(label)), str(label)))
        return labels, [cell[label] for label in labels]
    if isinstance(cell, list) and all(isinstance(item, dict) and "text" in item for item in cell):
        return [item.get("label") for item in cell], [item["text"] for item in cell]
    return None, cell


def _without_letters(choices: list[str]) -> list[str]:
    bare = []
    for letter, choice in zip(ascii_uppercase, choices, strict=False):
        if not (found := _LABELLED.fullmatch(choice)) or found[1].upper() != letter:
            return choices
        bare.append(found[2])
    return bare + choices[len(bare) :]


def _checked(choices: list[str]) -> Choices:
    if len(choices) == 1:
        raise InputError('There is only one choice. Write them as a list: ["first", "second"].')
    if len(choices) > MAX_CHOICES:
        raise InputError(f"There are more than {MAX_CHOICES} choices.")
    if "" in choices:
        raise InputError(f"Choice {ascii_uppercase[choices.index('')]} is empty.")
    return tuple(choices)
