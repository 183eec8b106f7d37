"""Multiple choice: which option an answer names."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from stumper.judging.numbered import CIRCLED, marked_number, numbered_choices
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
_BARE_NUMBER = re.compile(r"[0-9]{1,2}")
_CIRCLED = re.compile(f"[{CIRCLED}]")
_OPTION = re.compile(r"\(([A-Ja-j])\)|([A-J])\)?")


def options_named(text: str, choices: Sequence[str]) -> set[int]:
    """Each option that the text can be read as naming, by letter, by number or in full."""
    if not (spelled := _spelled_out(text, choices)) and (named := _by_number(text, choices)):
        return named
    if lettered := _LETTERED.fullmatch(text):
        letter, words = lettered["enclosed"] or lettered["letter"], lettered["text"]
    elif lettered := _LETTER_LAST.fullmatch(text):
        words, letter = lettered.groups()
    if not lettered or (index := ord(letter.upper()) - ord("A")) >= len(choices):
        return spelled
    if not words:
        # A bare C may also be the option whose text is C.
        return {index} | {i for i, choice in enumerate(choices) if choice.strip(" $") == text}
    return spelled | ({index} if _agrees(words, choices[index]) else set())


def _by_number(text: str, choices: Sequence[str]) -> set[int]:
    """For lettered choices. A bare 3 is no label of theirs, and may be a wrong result."""
    marked = marked_number(text)
    if not marked or not 0 <= (index := marked[0] - 1) < len(choices):
        return set()
    return {index} if not marked[1] or _agrees(marked[1], choices[index]) else set()


def _agrees(words: str, choice: str) -> bool:
    """The words beside a label may take it back, so they must be that option's own."""
    spellings = [words, words[1:-1]] if words[0] + words[-1] == "()" else [words]
    return any(_is_choice(normalise(spelling), choice) for spelling in spellings)


def as_choice_numbers(key: str, answer: str, question: str) -> tuple[str, str] | None:
    """For choices numbered in the question: the pair to compare, or None if a judge must.

    A bare number that is a choice's number means that choice, as the exams' own rules have it.
    """
    is_marked = [bool(marked_number(text)) for text in (key, answer)]
    if key == answer or not (any(is_marked) or _BARE_NUMBER.fullmatch(key)):
        return key, answer
    choices = numbered_choices(question)
    ours, theirs = _choice_number(key, choices), _choice_number(answer, choices)
    is_listed = is_marked[0] or _CIRCLED.search(question)  # (1) and (2) may also be conditions.
    if ours and choices and ours != theirs and _is_choice(answer, choices[ours - 1]):
        return (key, key) if is_listed and not theirs else None  # The right choice's value.
    if ours and theirs:
        return (str(ours), str(theirs)) if any(is_marked) else (key, answer)
    if theirs and is_marked[1] and choices and _spelled_out(key, choices):
        return key, normalise(choices[theirs - 1])  # The key is the value.
    if ours and is_listed and choices and not is_marked[1]:  # The answer is a value.
        spelled = _spelled_out(answer, choices)
        return (
            (str(ours), str(min(spelled) + 1))
            if spelled
            else (normalise(choices[ours - 1]), answer)
        )
    return key, answer


def _choice_number(text: str, choices: Sequence[str]) -> int | None:
    number, words = (
        (int(text), "") if _BARE_NUMBER.fullmatch(text) else marked_number(text) or (0, "")
    )
    if not choices:
        return number if number and not words else None
    if not 1 <= number <= len(choices):
        return None
    return number if not words or _agrees(words, choices[number - 1]) else None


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
