"""A question's language and tags."""

import re
import unicodedata
from typing import Any

from curation.content import MAX_LABEL_LENGTH, MAX_LANGUAGE_LENGTH, MAX_TAGS, Content
from curation.question_files.cells import is_placeholder, items, label, structure, text
from curation.question_files.layout import Layout
from stumper.errors import InputError

_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE | re.ASCII)
_NAMED = (
    "arabic:ar bengali:bn chinese:zh czech:cs dutch:nl english:en french:fr german:de greek:el "
    "hebrew:he hindi:hi indonesian:id italian:it japanese:ja korean:ko persian:fa polish:pl "
    "portuguese:pt russian:ru spanish:es swahili:sw swedish:sv thai:th turkish:tr ukrainian:uk "
    "urdu:ur vietnamese:vi"
)
_CODES = dict(pair.split(":") for pair in _NAMED.split())


def add_labels(content: Content, row: dict[str, Any], layout: Layout, is_final: bool) -> None:
    tags = _tags(row[layout.tags]) if layout.tags else {}
    for column in layout.tag_columns:
        if not is_placeholder(row[column]):
            value = _value(row[column], column)
            # pandas writes 2024.0 if any row lacks a year.
            tags[label(column, "tag's name")] = (
                value.removesuffix(".0") if column == "year" else value
            )
    if layout.language and (is_final or not is_placeholder(row[layout.language])):
        name = _value(row[layout.language], "language")
        plain = unicodedata.normalize("NFKC", name).rstrip(".")
        code = _CODES.get(plain.lower(), plain.replace("_", "-"))
        if len(code) <= MAX_LANGUAGE_LENGTH and _CODE.fullmatch(code):
            content.language = code
        else:  # Such as Python.
            tags.setdefault("language", name)
    content.tags = {name: value for name, value in tags.items() if name and value}
    if len(content.tags) > MAX_TAGS:
        raise InputError(f"There are more than {MAX_TAGS} tags.")


def _tags(cell: Any) -> dict[str, str]:
    cell = structure(cell)
    if isinstance(cell, list) and all(isinstance(item, tuple) and len(item) == 2 for item in cell):
        cell = dict(cell)  # A Parquet map.
    if not isinstance(cell, dict):
        return {} if is_placeholder(cell) else {"tags": _value(cell, "tags")}
    named = {text(name, "tag's name", MAX_LABEL_LENGTH): value for name, value in cell.items()}
    return {name: _value(value, name) for name, value in named.items()}


def _value(cell: Any, name: str) -> str:
    what = f'tag "{name}"'
    whole = ", ".join(items(cell, what)) if isinstance(cell, list) else cell
    return text(whole, what, MAX_LABEL_LENGTH)
