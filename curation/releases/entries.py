"""The few facts about a revision that planning a release needs."""

from typing import NamedTuple

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet

from curation.models import Release, Revision
from curation.models.releases import WITH_IMAGE, Sample

KINDS_OF_SLICE = {"category": "Category", "answer_type": "Answer type", "image": "Images"}


class Entry(NamedTuple):
    revision_id: int
    question_id: int
    uid: str
    variant_of: str
    prompt_hash: str
    key_hash: str
    category: str
    is_exact: bool
    is_text_only: bool

    @property
    def stratum(self) -> tuple[str, str, str]:
        """Its slice of each of KINDS_OF_SLICE."""
        answer_type = "Exact match" if self.is_exact else "Multiple choice"
        return self.category, answer_type, "Text only" if self.is_text_only else WITH_IMAGE


def entries_of(revisions: QuerySet[Revision]) -> list[Entry]:
    rows = revisions.values_list(
        *("pk", "question", "question__uid", "variant_of", "prompt_hash", "key_hash", "category"),
        ExpressionWrapper(Q(choices=[]), BooleanField()),
        ExpressionWrapper(Q(image=""), BooleanField()),
    )
    return list(map(Entry._make, rows.iterator()))


def revisions_in(release: Release) -> QuerySet[Revision]:
    revisions: QuerySet[Revision] = Revision.objects.filter(release_items__release=release)
    return revisions.order_by("release_items__pk")


def samples_of(release: Release) -> QuerySet[Revision]:
    """Its revisions that are shown, whichever release they were picked from."""
    picked = Revision.objects.filter(pk__in=Sample.objects.values("revision"))
    held = release.items.filter(revision=OuterRef("pk"))
    shown: QuerySet[Revision] = picked.filter(Exists(held)).select_related("question")
    return shown.order_by("pk") if release.is_private else shown.none()
