"""A release's questions by exam, year, subject and language."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from curation.models import Release
from curation.models.releases import ReleaseItem
from grading.groups import label_of, without
from grading.metrics.outcomes import Integers
from stumper.keeping import kept


class Labels(NamedTuple):
    exam: str
    year: str
    subject: str
    language: str

    def __str__(self) -> str:
        given = (label for facet, label in self._asdict().items() if label != without(facet))
        return " · ".join(given) or "Unlabelled"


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
    return kept(("sets", release.pk, release.sealed_at), lambda: _read(release))


def labelled_items(release: Release) -> QuerySet[ReleaseItem]:
    return release.items.annotate(**{facet: label_of(facet, "revision") for facet in FACETS})


def _read(release: Release) -> QuestionSets:
    positions: dict[Labels, int] = {}
    revisions, set_of = [], []
    for revision, *labels in (
        labelled_items(release).order_by("pk").values_list("revision", *FACETS)
    ):
        revisions.append(revision)
        set_of.append(positions.setdefault(Labels(*labels), len(positions)))
    return QuestionSets(list(positions), np.array(revisions, np.intp), np.array(set_of, np.intp))
