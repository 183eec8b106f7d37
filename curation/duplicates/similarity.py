"""How alike two questions read. Pure functions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain, filterfalse, islice, pairwise

from curation.content import UNSPACED

Terms = frozenset[str]

NEAR = 0.5  # The similarity from which two questions are near-duplicates.
MAX_LENGTH = 3000  # Of a longer text, the start and the end are compared.
STEM_LENGTH = 6
OWN_TERMS = 6  # About three words: a text that adds fewer to another is a mere copy.
STOCK_USES = 3  # So many different questions make a term boilerplate.

MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff"  # \w omits vowel signs.
WORD = re.compile(rf"(\d+(?:[.,]\d+)*)|([{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[{MARKS}])+|[+*/^=<>])")


def normalise(text: str) -> str:
    if len(text) > MAX_LENGTH:
        text = f"{text[: MAX_LENGTH // 2]} {text[-MAX_LENGTH // 2 :]}"
    return unicodedata.normalize("NFKC", text).casefold()


def terms_of(text: str) -> Terms:
    """Its words and pairs of words. In a pair, one number is as good as another."""
    found = WORD.findall(normalise(text))
    words = [word[:STEM_LENGTH] or "#" for _, word in found]
    numbers = [number for number, _ in found if number]
    return frozenset([*words, *numbers, *map(" ".join, pairwise(words))])


def similarity(first: Terms, second: Terms, boilerplate: Terms = frozenset()) -> float:
    """From 0 to 1: the share of their terms, boilerplate aside, that the two have in common."""
    shared, differing = first & second, first ^ second
    if not all(map(is_number, differing)):  # The same words are a match, however common.
        shared, differing = shared - boilerplate, differing - boilerplate
    return 2 * len(shared) / (2 * len(shared) + len(differing)) if shared else 0.0


def boilerplate_of(questions: Iterable[Terms]) -> Terms:
    """The terms that several different questions use. Copies of one question count once."""
    different: list[Terms] = []
    worded = (frozenset(term for term in terms if not is_number(term)) for terms in questions)
    # Longest first: a text that is nearly all boilerplate adds little to any other.
    for terms in sorted(worded, key=len, reverse=True):
        if all(_adds_enough(terms, other) for other in different):
            different.append(terms)
    uses = Counter(chain.from_iterable(different))
    return frozenset(term for term, count in uses.items() if count >= STOCK_USES)


def _adds_enough(terms: Terms, other: Terms) -> bool:
    return any(islice(filterfalse(other.__contains__, terms), OWN_TERMS - 1, None))


def is_number(term: str) -> bool:
    return term[0].isdigit()
