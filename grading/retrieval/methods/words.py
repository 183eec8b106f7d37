"""Splitting text into BM25's terms."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from operator import add

from grading.retrieval.methods.data import from_extra
from stumper.errors import InputError

TermMaker = Callable[[str], str | None]  # None for a word that is left out.

STOP_WORD_LISTS = {
    "de": "GERMAN", "en": "EN", "es": "SPANISH", "fr": "FRENCH", "it": "ITALIAN", "nl": "DUTCH",
    "no": "NORWEGIAN", "pt": "PORTUGUESE", "ru": "RUSSIAN", "sv": "SWEDISH",
}  # fmt: skip
# Korean has spaces, but its particles are joined to the word before them.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese, Khmer
    "\u1100-\u11ff\uac00-\ud7ff"  # Hangul
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"  # Kana and repeat marks
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
)
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_ASCII_WORDS = str.maketrans(
    {letter: letter.lower() if re.match(r"\w", letter) else " " for letter in map(chr, range(128))}
)


def words(text: str) -> list[str]:
    """Lower-case words. Unspaced scripts give each character and each pair of neighbours."""
    if text.isascii():
        return text.translate(_ASCII_WORDS).split()
    text = _VARIATION_SELECTOR.sub("", unicodedata.normalize("NFKC", text)).lower()
    spaced = _word().findall(text)
    if not _UNSPACED_RUN.search(text):
        return spaced
    parts = _UNSPACED_RUN.split(" ".join(spaced))
    found = " ".join(parts[::2]).split()
    for run in parts[1::2]:
        found += run
        found += map(add, run, run[1:])
    return found


@cache
def _word() -> re.Pattern[str]:
    r"""Python's \w leaves out combining marks, which are the vowels of Hindi and Thai."""
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[\w{marks}]+")


class Language:
    """The stop words and the Snowball stemmer of a language, where it has them."""

    def __init__(self, code: str) -> None:
        self.code = re.split("[-_]", code.strip().lower())[0]
        if self.code != "none" and not re.fullmatch("[a-z]{2}", self.code):
            raise InputError(f'"{code}" is no language code. Give one such as en or ja, or none.')

    def term_maker(self) -> TermMaker:
        """Loads the libraries, which checking a code does without."""
        stop_words: frozenset[str] = frozenset()
        if name := STOP_WORD_LISTS.get(self.code):
            lists = from_extra("bm25s.stopwords", "retrieval")
            stop_words = frozenset(getattr(lists, f"STOPWORDS_{name}"))
        try:
            stem = from_extra("Stemmer", "retrieval").Stemmer(self.code, 0).stemWord
        except KeyError:
            stem = str

        def term(word: str) -> str | None:
            if _UNSPACED_RUN.match(word):
                return word
            return None if len(word) < 2 or word in stop_words else stem(word)

        return term
