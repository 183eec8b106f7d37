"""Multiple choice: which option an answer names."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from stumper.judging.numbers import read_number
from stumper.judging.text import normalise, same_text

_LETTERED = re.compile(
    r"(?i:(?:option|choice|answer choice|answer|letter):? )?"
    r"(?:[(\[{] ?(?P<enclosed>[A-Za-z]) ?[)\]}][.:]?|(?P<letter>[A-Za-z])(?:[.):, ]|\Z))"
    r" ?(?:[-—] )?(?P<text>.*)"
)
_LETTER_LAST = re.compile(r"(.+) \((?i:option |choice )?([A-Z])\)")
_LONGEST_CHOICE = 600
_ARTICLE = re.compile(r"\AA (?=[a-z]{3})")
BARE_STATEMENT = re.compile(
    r"(?i:the (?:correct |final )?answer is:? )[*(]{0,3}([A-Z])\b[)*.]{0,4}\s*+"
)
_OPTION = re.compile(r"\(([A-Ja-j])\)|([A-J])\)?")


def options_named(text: str, choices: Sequence[str]) -> set[int]:
    """Each option that the text can be read as naming, by letter or in full."""
    if lettered := _LETTERED.fullmatch(text):
        letter, words = lettered["enclosed"] or lettered["letter"], lettered["text"]
    elif lettered := _LETTER_LAST.fullmatch(text):
        words, letter = lettered.groups()
    if not lettered or (index := ord(letter.upper()) - ord("A")) >= len(choices):
        return _spelled_out(text, choices)
    if not words:
        # A bare C may also be the option whose text is C.
        return {index} | {i for i, choice in enumerate(choices) if choice.strip(" $") == text}
    # The words beside a letter may take it back, so they must be that option's own.
    spellings = [words, words[1:-1]] if words[0] + words[-1] == "()" else [words]
    agrees = any(_is_choice(normalise(spelling), choices[index]) for spelling in spellings)
    return _spelled_out(text, choices) | ({index} if agrees else set())


def rival_letters(answer: str) -> tuple[str, str] | None:
    """The two readings of a string of statements such as "The answer is (A). The answer is (C)."

    The first is the answer if the model ran on into questions of its own, and the last if it
    went through the prompt's examples or changed its mind. No reading picks one between them.
    """
    letters = BARE_STATEMENT.findall(answer)
    if len(letters) < 2 or BARE_STATEMENT.sub("", answer):
        return None
    return letters[0], letters[-1]


def compare_options(key: set[int], answer: set[int]) -> bool | None:
    if answer and answer <= key:
        return True
    return False if answer and not answer & key else None


def right_options(key: str, alternatives: Sequence[str], choices: Sequence[str]) -> set[int]:
    """The options that the key names and, if there are any, those of alternative letters."""
    letters = list(ascii_uppercase[: len(choices)])
    right = {letters.index(key)} if key in letters else options_named(key, choices)
    others = [alternative.strip("()").upper() for alternative in alternatives]
    return right and right | {letters.index(other) for other in others if other in letters}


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
    if len(choice) > _LONGEST_CHOICE:
        return choice == text
    choice = normalise(choice)
    # An opening "A" is an article here, though elsewhere it may be a symbol.
    if same_text(*(_ARTICLE.sub("a ", spelling) for spelling in (choice, text))):
        return True
    ours, theirs = read_number(choice), read_number(text)
    return bool(ours and theirs and ours.value == theirs.value)
