"""The few facts about a revision that planning a release needs."""

from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from curation.models import Release, Revision

KINDS_OF_SLICE = ("category", "answer_type", "image")


class Entry(NamedTuple):
    revision_id: int
    question_id: int
    uid: str
    variant_of: str
    prompt_hash: str
    category: str
    is_exact: bool
    is_text_only: bool

    @property
    def stratum(self) -> tuple[str, str, str]:
        """Its slice of each of KINDS_OF_SLICE."""
        return stratum_of(self.category, self.is_exact, self.is_text_only)


def stratum_of(category: str, is_exact: bool, is_text_only: bool) -> tuple[str, str, str]:
    answer_type = "Exact match" if is_exact else "Multiple choice"
    return category, answer_type, "Text only" if is_text_only else "With an image"


def with_traits(revisions: QuerySet[Revision]) -> QuerySet[Revision]:
    return revisions.annotate(
        is_exact=ExpressionWrapper(Q(choices=[]), BooleanField()),
        is_text_only=ExpressionWrapper(Q(image=""), BooleanField()),
    )


def entries_of(revisions: QuerySet[Revision]) -> list[Entry]:
    columns = ("pk", "question", "question__uid", *Entry._fields[3:])
    return list(map(Entry._make, with_traits(revisions).values_list(*columns).iterator()))


def revisions_in(release: Release) -> QuerySet[Revision]:
    revisions: QuerySet[Revision] = Revision.objects.filter(release_items__release=release)
    return revisions.order_by("release_items__pk")
