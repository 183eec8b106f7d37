"""Keys that come as lists, at the end of worked solutions, or apart from their units."""

import re
from contextlib import suppress
from typing import Any

from curation.question_files.cells import is_placeholder, items, structure, text
from stumper.errors import InputError
from stumper.tables import Number

_NUMBER = re.compile(r"[+\-−]?\.?\d[\d.,/]*(?:[eE][+-]?\d+)?")
_POWER_OF_TEN = re.compile(r"(?:\\\w+\s*\{\s*)?10\s*\^")
_COURSE_UNIT = re.compile(r"\d+$|(?:unit|chapter|week|module)\s*\d|(?:unit|dimension)less", re.I)


def listed_answers(cell: Any, *, many: bool) -> list[str]:
    """The key and its alternatives. `many` says that the column holds a list of them."""
    if many:
        cell = structure(cell)
        found = items(cell.get("text", cell) if isinstance(cell, dict) else cell, "answer")
        return list(dict.fromkeys(filter(None, found)))
    if cell and _is_numeric(cell):
        return [text(_spelled(cell), "answer")]
    if len(cell) > 1:
        raise InputError(
            "The answer is a list of texts. If any one of them is right, name or map the column "
            '"answers". If all are needed, write them as one text.'
        )
    return items(cell, "answer")


def _is_numeric(value: Any, depth: int = 0) -> bool:
    if isinstance(value, list) and depth < 10:
        return all(_is_numeric(item, depth + 1) for item in value)
    return isinstance(value, Number | bool)


def _spelled(value: Any) -> str:
    return f"[{', '.join(map(_spelled, value))}]" if isinstance(value, list) else str(value)


def split_solution(answer: str) -> tuple[str, str]:
    """The working, if there is any, and the key."""
    working, mark, key = answer.rpartition("####")
    if mark and key.strip() and "\n" not in key.strip() and not working[-1:].strip():
        return working.strip(), key.strip()
    if "\n" in answer:
        working, _, last_line = answer.rpartition("\n")
        label, _, key = last_line.partition(":")
        if label.lower() in ("a", "answer", "final answer") and key.strip():
            return working.strip(), key.strip()
    if "\\boxed{" in answer and (key := _last_boxed(answer)):
        return "" if answer.strip("$") == f"\\boxed{{{key}}}" else answer, key
    return "", answer


def _last_boxed(solution: str) -> str:
    before, _, rest = solution.rpartition("\\boxed{")
    depth = 1
    for brace in re.finditer(r"(?<!\\)[{}]", rest):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            key = rest[: brace.start()].strip()
            if "\\boxed{" in before.replace(f"\\boxed{{{key}}}", ""):
                raise InputError("The solution boxes several results. Add an answer column.")
            return key
    return ""


def with_unit(key: str, cell: Any) -> str:
    """A numeric key and its unit, which may start with a power of ten."""
    unit, number = text(cell, "unit"), key.strip("$ ")
    # As units, "nA" and "Na" are not placeholders.
    if (is_placeholder(unit) and unit not in ("nA", "Na")) or _COURSE_UNIT.match(unit):
        return key
    if not _NUMBER.fullmatch(number):
        return key
    is_latex = len(unit) > 2 and unit[0] == unit[-1] == "$" and "$" not in unit[1:-2]
    if is_latex:
        unit = unit[1:-1].strip()
    if _POWER_OF_TEN.match(unit):
        gap = " \\times " if is_latex else " × "
    else:
        gap = "" if unit.startswith(("^", "%", "\\%", "°")) else " "
    return f"${number}{gap}{unit}$" if is_latex else f"{number}{gap}{unit}"


def tolerance(cell: Any) -> float | None:
    if is_placeholder(cell):
        return None
    typed = text(cell, "tolerance")
    with suppress(ValueError):
        value = float(typed.removesuffix("%").replace(",", ".")) / (100 if "%" in typed else 1)
        if 0 <= value <= 1:
            return value
    raise InputError(f'The tolerance "{typed[:80]}" should be from 0 to 1, such as 0.01 or 1%.')
