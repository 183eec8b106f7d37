"""A release's questions by exam, year, subject and language."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from curation.models import Release
from grading.keeping import store
from grading.metrics.outcomes import Integers

NONE = "(none)"


class Labels(NamedTuple):
    exam: str
    year: str
    subject: str
    language: str

    def __str__(self) -> str:
        return " · ".join(label for label in self if label != NONE) or "Unlabelled"


FACETS = Labels._fields


@dataclass(frozen=True, eq=False)
class QuestionSets:
    """A set is the questions that share all four labels."""

    labels: list[Labels]
    revisions: Integers  # In the release's order.
    set_of: Integers  # For each of those, a position in `labels`.

    def matching(self, wanted: Mapping[str, str]) -> list[int]:
        found = [
            position
            for position, labels in enumerate(self.labels)
            if all(getattr(labels, facet) == value for facet, value in wanted.items())
        ]
        return sorted(found, key=self.labels.__getitem__)

    def values_of(self, facet: str) -> list[str]:
        return sorted({getattr(labels, facet) for labels in self.labels}, key=str.casefold)


def sets_of(release: Release) -> QuestionSets:
    key = f"sets/{release.pk}/{release.sealed_at.timestamp()}"
    sets = store().get_or_set(key, lambda: _read(release))
    assert isinstance(sets, QuestionSets)
    return sets


def _read(release: Release) -> QuestionSets:
    columns = ("revision", "revision__tags", "revision__subject", "revision__language")
    positions: dict[Labels, int] = {}
    revisions, set_of = [], []
    for revision, tags, subject, language in release.items.order_by("pk").values_list(*columns):
        given = (tags.get("exam"), tags.get("year"), subject, language)
        labels = Labels(*(label or NONE for label in given))
        revisions.append(revision)
        set_of.append(positions.setdefault(labels, len(positions)))
    return QuestionSets(list(positions), np.array(revisions, np.intp), np.array(set_of, np.intp))
