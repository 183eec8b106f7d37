"""A category for a question whose file gives only a subject."""

import re
from functools import lru_cache

from curation.content import CATEGORIES

_SPELLINGS = {category.lower(): category for category in CATEGORIES}

# The starts of words. The first category that matches wins: "chemical engineering" is
# engineering, "physical chemistry" is chemistry and "statistical physics" is physics.
_STEMS = {
    "Computer Science/AI": r"comput(er|ing) (eec|c)s\b ai\b artificial.intel machine.learning "
    r"deep.learning algorithm programming software cryptogra cyber informatics information.theory",
    "Engineering": "engineer electronic electrical robotic aerospace signal.proc materials.sci",
    "Biology/Medicine": r"bio(?!graph) \w+biolog medic health genetic genom neuro anatom physiolog "
    "ecolog pharma immun virolog clinical nutrition zoolog botan patholog",
    "Chemistry": r"\w*chem(ist|ical)",
    "Physics": r"\w*physics mechanics thermodyn quantum optics relativity electromagn astronom "
    "cosmolog",
    "Math": r"math (pre)?algebra geometr (pre)?calculus combinator number.theory arithmetic "
    r"topolog probabilit statistics trigonom (graph|group|set).theory counting logic\b "
    "(real|complex|functional|numerical).analysis differential.eq",
    "Humanities/Social Science": r"humanit social histor philosoph law\b legal econom financ "
    r"psycholog sociolog politic linguist literat geograph arts?\b music religio anthropolog "
    "archaeolog classics business",
}


def spelled(category: str) -> str:
    return _SPELLINGS.get(category.lower(), category)


@lru_cache(maxsize=1024)
def category_of(*subjects: str) -> str:
    for subject in filter(None, subjects):
        for category, stems in _STEMS.items():
            if re.search(rf"\b(?:{'|'.join(stems.split())})", subject.lower().replace("_", " ")):
                return category
    return "Other"
