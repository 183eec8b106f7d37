"""How near a question is to a reviewer's subjects."""

import re
from functools import cached_property

from django.db.models import Q

from curation.content import CATEGORIES

SHORTEST_STEM = 4  # "Math" begins "mathematics", but "AI" does not stand for "aircraft".


class Expertise:
    def __init__(self, subjects: str) -> None:
        named = (" ".join(each.split()) for each in re.split("[,;]", subjects))
        self.subjects = [each for each in named if each]
        # Whole words, in a form that Python and both databases read alike.
        self.pattern = rf"(^|\W)({'|'.join(map(re.escape, self.subjects))})(\W|$)"
        self.categories = {each for each in CATEGORIES if _is_named(each, subjects)}

    def knows(self, subject: str) -> bool:
        return bool(self.subjects and self._compiled.search(subject))

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.IGNORECASE)

    def distance(self, subject: str, category: str) -> int:
        return 0 if self.knows(subject) else 1 if category in self.categories else 2

    def preferences(self) -> list[Q]:
        """Filters on questions, from the nearest to all."""
        nearer = []
        if self.subjects:
            # The plain search spares nearly every row the slow one.
            plain = [("current__subject__icontains", each) for each in self.subjects]
            nearer.append(Q(*plain, _connector=Q.OR) & Q(current__subject__iregex=self.pattern))
        if self.categories:
            nearer.append(Q(current__category__in=self.categories))
        return [*nearer, Q()]


def _is_named(category: str, subjects: str) -> bool:
    stems = (name if len(name) >= SHORTEST_STEM else rf"{name}\b" for name in category.split("/"))
    return any(re.search(rf"\b{stem}", subjects, re.IGNORECASE) for stem in stems)
