"""Text and lists out of cells, whatever type the file gave them."""

import ast
import datetime
import re
import warnings
from contextlib import suppress
from typing import Any

from curation.content import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH
from stumper.errors import InputError
from stumper.tables import Garbled, parse_json

_PLACEHOLDERS = frozenset(["", "none", "null", "nan", "na", "n/a", "-"])
# NumPy prints ['a' 'b'], which Python would read as the one string 'ab'.
_STRING_AND_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(\s+(?=['"]))?""")


def text(value: Any, what: str, limit: int = MAX_TEXT_LENGTH, *, strip: bool = True) -> str:
    """Text that the database will take."""
    if not isinstance(value, str):
        value = _spelled(value, what)
    result: str = value.strip() if strip else str(value)
    if len(result) > limit:
        raise InputError(f"The {what} is longer than {limit:,} characters.")
    if "\0" in result:
        raise InputError(f"The {what} contains a NUL character.")
    if not result.isascii():
        try:
            result.encode()
        except UnicodeEncodeError:
            raise InputError(f"The {what} contains half a character (a lone surrogate).") from None
    return result.replace("\r\n", "\n") if "\r" in result else result


def label(value: Any, what: str) -> str:
    """A name on one line, so that an odd space does not make a second subject or author."""
    return " ".join(text(value, what, MAX_LABEL_LENGTH).split())


def _spelled(value: Any, what: str) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float | datetime.date):
        return str(value)
    if isinstance(value, Garbled):
        raise InputError(f"The {what} is {value}. Format the cell as text and type it again.")
    raise InputError(f"The {what} should be text, not a list, an object or binary data.")


def is_placeholder(value: Any) -> bool:
    """Whether an optional cell says that there is nothing. Never asked of a key."""
    return value is None or (
        isinstance(value, str) and len(value) < 10 and value.strip().lower() in _PLACEHOLDERS
    )


def without_point(typed: str) -> str:
    """pandas writes 7 as 7.0 in a column that has gaps."""
    return typed[:-2] if typed.endswith(".0") and typed[:-2].lstrip("-").isdigit() else typed


def structure(value: Any) -> Any:
    """The list or object that a cell spells in JSON or Python; otherwise the cell as it is."""
    if not isinstance(value, str) or not (source := value.strip()).startswith(("[", "{")):
        return value
    with suppress(ValueError, RecursionError):
        return parse_json(source)
    if len(source) <= MAX_TEXT_LENGTH:
        source = _STRING_AND_GAP.sub(lambda found: found[1] + ("," if found[2] else ""), source)
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # About LaTeX's backslashes.
        ):
            if isinstance(parsed := ast.literal_eval(source), list | dict):
                return parsed
    return value


def items(value: Any, what: str, separators: str = "\n|") -> list[str]:
    """The texts in a list, or in a cell that parts them with one of `separators`."""
    if not isinstance(value := structure(value), list):
        whole = text(value, what)
        value = [whole] if whole else []
        for separator in separators:
            parts = [part.strip() for part in whole.split(separator)]
            # The bars in |x| and $P(a|b)$ are no separators.
            if len(parts) > 1 and all(part and _is_whole(part) for part in parts):
                return parts
    return [text(item, what) for item in value]


def _is_whole(part: str) -> bool:
    opened = sum(map(part.count, "([{")) - sum(map(part.count, ")]}"))
    return opened <= 0 and not part.endswith("\\") and ("\\" not in part or not part.count("$") % 2)
