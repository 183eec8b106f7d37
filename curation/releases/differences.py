"""What differs between two releases, or between the last one and a plan."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Release, ReleaseItem, Revision
from curation.models.releases import ReleaseNote
from curation.releases.entries import Entry, entries_of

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

    @property
    def label(self) -> str:
        if self.kind != "updated":
            return self.kind
        parts = ["wording"] * self.is_reworded + ["key"] * self.is_key_changed
        return f"updated ({' and '.join(parts) or 'other details'})"


def diff(old: Release | None, new: Release) -> list[Difference]:
    """By kind, then by question. Show it only to someone who may read both releases.

    Reasons and earlier membership come from the side of `new` alone, so that a diff of public
    releases says nothing of private ones.
    """
    gone, come = _only_in(old, new) if old else [], _only_in(new, old)
    if not old or old.pk > new.pk or old.is_private != new.is_private:
        return compare(gone, come, (), {})
    line = new.benchmark.releases.filter(is_private=new.is_private)
    notes = ReleaseNote.objects.filter(release__in=line.filter(pk__gt=old.pk, pk__lte=new.pk))
    return compare(gone, come, dropped_before(old) if come else (), reasons_in(notes))


def reasons_in(rows: QuerySet) -> dict[int, str]:
    """Each question's reasons, in the order in which they were given."""
    reasons: dict[int, list[str]] = {}
    for pk, reason in rows.order_by("pk").values_list("question", "reason"):
        reasons.setdefault(pk, []).append(reason)
    return {pk: "; ".join(each) for pk, each in reasons.items()}


def change_log(release: Release) -> list[Difference]:
    return diff(release.previous, release)


def dropped_before(release: Release) -> set[int]:
    """Questions of which an earlier release of its side had a revision that this one lacks."""
    line = release.benchmark.releases.filter(is_private=release.is_private, pk__lt=release.pk)
    items = ReleaseItem.objects.filter(release__in=line)
    dropped = items.exclude(revision__in=release.items.values("revision"))
    return set(dropped.values_list("revision__question", flat=True))


def compare(
    old: Iterable[Entry], new: Iterable[Entry], dropped: Collection[int], reasons: Mapping[int, str]
) -> list[Difference]:
    before, after = ({each.question_id: each for each in side} for side in (old, new))
    found = []
    for pk in sorted(before.keys() | after.keys()):
        was, now, reason = before.get(pk), after.get(pk), reasons.get(pk, "")
        if was and now:
            if was.revision_id != now.revision_id:
                ids = (now.uid, pk, was.revision_id, now.revision_id)
                changed = (was.prompt_hash != now.prompt_hash, was.key_hash != now.key_hash)
                found.append(Difference("updated", *ids, *changed, reason))
        elif was:
            found.append(Difference("removed", was.uid, pk, was.revision_id, None, reason=reason))
        elif now:
            kind = "re-added" if pk in dropped else "added"
            found.append(Difference(kind, now.uid, pk, None, now.revision_id, reason=reason))
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def counts_of(differences: Iterable[Difference]) -> dict[str, int]:
    counts = Counter(each.kind for each in differences)
    return {kind: counts[kind] for kind in KINDS}


def in_words(differences: Iterable[Difference]) -> str:
    said = [f"{count:,} {kind}" for kind, count in counts_of(differences).items() if count]
    return ", ".join(said) or "no changes"


def _only_in(release: Release, other: Release | None) -> list[Entry]:
    shared = ReleaseItem.objects.filter(release=other).values("revision")
    own = release.items.exclude(revision__in=shared).values("revision")
    return entries_of(Revision.objects.filter(pk__in=own))
