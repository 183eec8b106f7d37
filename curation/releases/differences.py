"""What differs between two releases."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from curation.models import Release, ReleaseItem
from curation.models.releases import ReleaseNote

KINDS = ("updated", "removed", "re-added", "added")


class Difference(NamedTuple):
    kind: str  # One of KINDS.
    uid: str
    question_id: int
    old_revision_id: int | None
    new_revision_id: int | None
    is_reworded: bool = False  # The text, choices or image changed, so old replies do not count.
    is_key_changed: bool = False
    reason: str = ""


class Item(NamedTuple):
    question_id: int
    uid: str
    revision_id: int
    prompt_hash: str
    key_hash: str


def diff(old: Release | None, new: Release) -> list[Difference]:
    """By kind, then by question. Show it only to someone who may read both releases.

    Reasons and earlier membership come from the sides of these two alone, so that a diff of public
    releases says nothing of private ones.
    """
    gone, come = _only_in(old, new) if old else {}, _only_in(new, old)
    sides = {new.is_private, (old or new).is_private}
    line = new.benchmark.releases.filter(is_private__in=sides)
    first, last = sorted([old.pk if old else 0, new.pk])
    notes = ReleaseNote.objects.filter(release__in=line.filter(pk__gt=first, pk__lte=last))
    is_forwards = last == new.pk
    reasons = dict(notes.order_by("pk").values_list("question", "reason")) if is_forwards else {}
    earlier = ReleaseItem.objects.filter(
        release__in=line.filter(pk__lt=first, is_private=new.is_private)
    )
    returning = set()
    if is_forwards and come.keys() - gone.keys():
        still_there = ReleaseItem.objects.filter(release=old).values("revision")
        earlier = earlier.exclude(revision__in=still_there)
        returning = set(earlier.values_list("revision__question", flat=True))

    found = []
    for pk in sorted(gone.keys() | come.keys()):
        before, after, reason = gone.get(pk), come.get(pk), reasons.get(pk, "")
        if before and after:
            ids = (after.uid, pk, before.revision_id, after.revision_id)
            changed = (before.prompt_hash != after.prompt_hash, before.key_hash != after.key_hash)
            found.append(Difference("updated", *ids, *changed, reason))
        elif before:
            found.append(
                Difference("removed", before.uid, pk, before.revision_id, None, reason=reason)
            )
        elif after:
            kind = "re-added" if pk in returning else "added"
            found.append(Difference(kind, after.uid, pk, None, after.revision_id, reason=reason))
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def change_log(release: Release) -> list[Difference]:
    return diff(release.previous, release)


def counts_of(differences: Iterable[Difference]) -> dict[str, int]:
    counts = Counter(each.kind for each in differences)
    return {kind: counts[kind] for kind in KINDS}


def _only_in(release: Release, other: Release | None) -> dict[int, Item]:
    shared = ReleaseItem.objects.filter(release=other).values("revision")
    rows = release.items.exclude(revision__in=shared).values_list(
        *("revision__question", "revision__question__uid", "revision"),
        *("revision__prompt_hash", "revision__key_hash"),
    )
    return {row[0]: Item(*row) for row in rows.iterator()}
