"""Lists, tuples, intervals and sets, compared item by item."""

import re
from collections.abc import Callable

_BRACKETED = re.compile(r"(\\?\{|[(\[])?(.+?)(?(1)(\\?\}|[)\]]))")
_THOUSANDS = re.compile(r"\d,0\d\d")
_MOST_ITEMS = 50


def compare_lists(key: str, answer: str, compare: Callable[[str, str], bool | None]) -> bool | None:
    """Never False: only the question says whether order, scale or brackets matter."""
    if not (ours := _split(key)) or not (theirs := _split(answer)):
        return None
    (brackets, expected), (their_brackets, given) = ours, theirs
    if brackets != their_brackets or len(expected) != len(given):
        return None
    if brackets == "{}" and sorted(expected) == sorted(given):
        return True
    return all(map(compare, expected, given)) or None


def _split(text: str) -> tuple[str, list[str]] | None:
    if "," not in text or _THOUSANDS.search(text) or not (found := _BRACKETED.fullmatch(text)):
        return None
    opening, inside, closing = found.groups("")
    if not opening and ", " not in inside:  # 3,10 may be a decimal.
        return None
    items = [""]
    depth = 0
    for character in inside:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return None
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    if not 1 < len(items) <= _MOST_ITEMS:
        return None
    return (opening + closing).replace("\\", ""), [item.strip() for item in items]
