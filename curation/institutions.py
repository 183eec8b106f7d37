"""Telling that two affiliations name one institution. In doubt they do: that only costs a swap."""

import re
import unicodedata
from collections.abc import Iterator

FILLER = re.compile("the|of|at|and|for|in|de[lrs]?|d[iu]|l[ae]|fur|zu|inc|ltd|llc")
NOWHERE = re.compile(r"independent(researcher|scholar)?|none|na|unaffiliated|selfemployed|retired")
SHORT_FORMS = {"institut": "inst", "technolog": "tech", "laborator": "lab", "saint": "st"}
UNIVERSITY = "u"
DEPARTMENT = re.compile(r"\s*(dep(t|artment)|faculty|school of|division)\b|.*\bdep(t|artment)\W*$")
SHORTEST_ACRONYM = 3


def names_and_acronyms(affiliation: str) -> tuple[set[str], set[str]]:
    """The ways to write each institution in the text, without case, accents or spaces."""
    names, acronyms = set(), set()
    for words in _institutions(affiliation):
        telling = [word for word in words if word != UNIVERSITY]
        names |= {"".join(words), "".join(telling), "".join(sorted(telling))}
        if len(words) >= SHORTEST_ACRONYM:
            acronyms.add("".join(word[0] for word in words))
    return names - {"", UNIVERSITY}, acronyms


def _institutions(affiliation: str) -> Iterator[list[str]]:
    letters = unicodedata.normalize("NFKD", affiliation.casefold())
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    plain = re.sub(r"(?<=[aou])e", "", plain)  # Zürich is also written Zuerich.
    for entry in re.split(r"[;|]|(?<=\w\w)\s*/\s*(?=\w\w)", plain):
        parts = [_words(part) for part in re.split(r"[,()]", entry) if not DEPARTMENT.match(part)]
        # After the first part come towns and countries, which many institutions share.
        named = parts[:1] + [words for words in parts[1:] if {UNIVERSITY, "inst"} & set(words)]
        if not any(NOWHERE.fullmatch("".join(words)) for words in named):
            yield from named
            yield [word for words in parts for word in words] or _words(entry)


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"['’]", "", text))
    return [_shortened(word) for word in words if not FILLER.fullmatch(word)]


def _shortened(word: str) -> str:
    if word == "uni" or word.startswith("univ"):
        return UNIVERSITY
    return next((short for stem, short in SHORT_FORMS.items() if word.startswith(stem)), word)
