"""What differs between two releases, or between the last one and a plan."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Release, ReleaseItem, Revision
from curation.models.releases import ReleaseNote
from curation.releases.entries import Entry, entries_of
from stumper.batching import batches
from stumper.keeping import kept

KINDS = ("updated", "removed", "re-added", "added")
PART = 500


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


class Changes:
    """A diff to page through. It is worked out once, and only a page's rows are unpacked."""

    def __init__(self, old: Release | None, new: Release) -> None:
        def pack() -> tuple[dict[str, int], list[str]]:
            found = diff(old, new)
            return counts_of(found), [json.dumps(part) for part in batches(found, PART)]

        self.counts, self.parts = kept(("diff", old and old.pk, new.pk, new.sealed_at), pack)

    def __len__(self) -> int:
        return sum(self.counts.values())

    def __getitem__(self, rows: slice) -> list[Difference]:
        part = cache(lambda number: json.loads(self.parts[number]))
        return [Difference(*part(at // PART)[at % PART]) for at in range(len(self))[rows]]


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


def in_words(differences: Iterable[Difference] | Changes) -> str:
    counts = differences.counts if isinstance(differences, Changes) else counts_of(differences)
    said = [f"{count:,} {kind}" for kind, count in counts.items() if count]
    return ", ".join(said) or "no changes"


def _only_in(release: Release, other: Release | None) -> list[Entry]:
    shared = ReleaseItem.objects.filter(release=other).values("revision")
    own = release.items.exclude(revision__in=shared).values("revision")
    return entries_of(Revision.objects.filter(pk__in=own))
