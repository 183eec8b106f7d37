"""Which choice a key means. Files write it as a letter, as the text, or as a position."""

import re
from collections.abc import Iterable, Sequence
from enum import Flag, auto
from functools import cached_property
from string import ascii_uppercase

from stumper.errors import InputError
from stumper.judging.numbered import marked_number

_LETTER = re.compile(r"(?:(?:option|choice)[ _]?)?\(?([a-z])(?:[.):]\s*(.*))?", re.I | re.S | re.A)
_POSITION = re.compile(r"(\d\d?)(?:\.0)?")  # pandas writes 2.0 in a column that has gaps.


class Style(Flag):
    LETTER = auto()
    TEXT = auto()
    FROM_0 = auto()
    FROM_1 = auto()
    INDEX = FROM_0 | FROM_1


def readings(key: str, choices: Sequence[str], styles: Style) -> dict[Style, int]:
    """The position that the key has in each style that makes sense of it."""
    found = {}
    if letter := _LETTER.fullmatch(key):
        position = ascii_uppercase.index(letter[1].upper())
        if not letter[2] or letter[2] in choices[position : position + 1]:
            found[Style.LETTER] = position
    if key not in choices and (marked := marked_number(key)):  # ③ or (3) is a label, like C.
        position = marked[0] - 1
        if not marked[1] or marked[1] in choices[position : position + 1]:
            found[Style.LETTER] = position
    same = [at for at, choice in enumerate(choices) if choice == key] or [
        at for at, choice in enumerate(choices) if len(key) > 3 and choice.lower() == key.lower()
    ]
    if len(same) == 1:
        found[Style.TEXT] = same[0]
    if number := _POSITION.fullmatch(key):
        found |= {Style.FROM_0: int(number[1]), Style.FROM_1: int(number[1]) - 1}
    return {style: at for style, at in found.items() if style in styles and 0 <= at < len(choices)}


class ChoiceKeys:
    """Settles a key with several readings by the style that fits every row of its file."""

    def __init__(self, file_readings: Iterable[dict[Style, int]]) -> None:
        self._file_readings = file_readings

    def letter(self, key: str, choices: Sequence[str], styles: Style, *, is_number: bool) -> str:
        found = readings(key, choices, styles)
        if not found:
            cause = "matches several choices" if key in choices else "is not among the choices"
            last = ascii_uppercase[len(choices) - 1]
            raise InputError(f'The answer "{key[:80]}" {cause} (A to {last}).')
        positions = set(found.values())
        if len(positions) > 1 or (_only_counts(found) and styles not in found):
            positions = self._settle(found, choices, is_number)
        if len(positions) == 1:
            return ascii_uppercase[positions.pop()]
        options = ", or ".join(
            f"choice {ascii_uppercase[at]} (answer_{str(style.name).lower()})"
            for style, at in found.items()
        )
        doubt = "is not among the choices as text, but " if _only_counts(found) else ""
        raise InputError(
            f'The answer "{key[:80]}" {doubt}could mean {options}. '
            "Give its column the name in brackets that applies, or map it to that field."
        )

    def _settle(self, found: dict[Style, int], choices: Sequence[str], is_number: bool) -> set[int]:
        fitting, counting_rows = self._survey
        positions = {at for style, at in found.items() if style in fitting}
        if _only_counts(found):
            # A lone 4 beside the choices 1, 2, 3 and 5 is more likely a mistake than a position.
            lone = counting_rows == 1 and all(choice.isdigit() for choice in choices)
            return set() if lone else positions
        if Style.LETTER not in found and not counting_rows and not (is_number and positions):
            return {found[Style.TEXT]}
        return positions

    @cached_property
    def _survey(self) -> tuple[set[Style], int]:
        """The styles that fit every row, and how many keys can only be positions."""
        fitting, counting_rows = set(Style), 0
        for found in filter(None, self._file_readings):
            fitting &= found.keys()
            counting_rows += _only_counts(found)
        return fitting, counting_rows


def _only_counts(found: dict[Style, int]) -> bool:
    return Style.LETTER not in found and Style.TEXT not in found
