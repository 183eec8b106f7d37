"""Whether models agree with each other against the key."""

from collections.abc import Sequence
from typing import NamedTuple

from stumper.judging import match_quickly


class Answer(NamedTuple):
    model: str
    text: str
    is_right: bool


class Agreement(NamedTuple):
    answer: str
    agreeing: int
    answering: int


def are_same(one: str, other: str, choices: Sequence[str] = ()) -> bool:
    return one == other or any(
        match_quickly(a, b, choices or None) for a, b in ((one, other), (other, one))
    )


def agreement_against_key(
    answers: Sequence[Answer], choices: Sequence[str] = ()
) -> Agreement | None:
    """A wrong answer from two or more models: at least half of them, and more than gave the key.

    A model that repeats itself is still one witness.
    """
    witnesses: dict[str, set[str]] = {}
    for answer in answers:
        if answer.text and not answer.is_right:
            known = (text for text in witnesses if are_same(text, answer.text, choices))
            witnesses.setdefault(next(known, answer.text), set()).add(answer.model)
    if not witnesses:
        return None
    text = max(witnesses, key=lambda text: len(witnesses[text]))
    agreeing = len(witnesses[text])
    answering = len({answer.model for answer in answers if answer.text})
    for_key = len({answer.model for answer in answers if answer.is_right})
    is_suspect = agreeing >= max(2, answering / 2, for_key + 1)
    return Agreement(text, agreeing, answering) if is_suspect else None
