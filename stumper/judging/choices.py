"""Multiple choice: which option an answer names."""

import re
from collections.abc import Sequence

from stumper.judging.markup import LONGEST_ANSWER
from stumper.judging.numbers import read_number
from stumper.judging.text import normalise, same_text

_LETTERED = re.compile(
    r"(?i:(?:option|choice|answer choice|answer|letter):? )?"
    r"(?:[(\[] ?(?P<enclosed>[A-Za-z]) ?[)\]][.:]?"
    r"|(?P<letter>[A-Za-z])(?:[.):]|\Z| -(?= )|(?= \()))"
    r" ?(?:- )?(?P<text>.*)"
)
_OPTION = re.compile(r"\(([A-Ja-j])\)|([A-J])\)?")


def options_named(text: str, choices: Sequence[str]) -> set[int]:
    """Each option that the text can be read as naming, by letter or in full."""
    lettered = _LETTERED.fullmatch(text)
    index = ord((lettered["enclosed"] or lettered["letter"]).upper()) - ord("A") if lettered else -1
    if not lettered or index >= len(choices):
        return _spelled_out(text, choices)
    if not lettered["text"]:
        # A bare C may also be the option whose text is C.
        return {index} | {i for i, choice in enumerate(choices) if choice.strip(" $") == text}
    # The words after a letter may take it back, so they must be that option's own.
    words = normalise(lettered["text"])
    spellings = [words, words[1:-1]] if words[:1] + words[-1:] == "()" else [words]
    if any(_is_choice(spelling, choices[index]) for spelling in spellings):
        return {index}
    return _spelled_out(text, choices)


def compare_options(key: set[int], answer: set[int]) -> bool | None:
    if answer and answer <= key:
        return True
    return False if answer and not answer & key else None


def key_options(key: str, choices: Sequence[str]) -> set[int]:
    if len(key) == 1 and 0 <= (index := ord(key) - ord("A")) < min(len(choices), 26):
        return {index}
    return options_named(key, choices)


def compare_letters(key: str, answer: str) -> bool | None:
    """For options that are listed only in the question, with a key such as "(a)"."""
    if not (ours := _OPTION.fullmatch(key)):
        return None
    if not (theirs := _OPTION.fullmatch(answer.upper() if ours[1] else answer)):
        return None
    return (ours[1] or ours[2]).upper() == (theirs[1] or theirs[2]).upper()


def _spelled_out(text: str, choices: Sequence[str]) -> set[int]:
    return {index for index, choice in enumerate(choices) if _is_choice(text, choice)}


def _is_choice(text: str, choice: str) -> bool:
    if len(choice) > LONGEST_ANSWER:
        return False
    choice = normalise(choice)
    if same_text(choice, text):
        return True
    ours, theirs = read_number(choice), read_number(text)
    return bool(ours and theirs and ours.value == theirs.value)
