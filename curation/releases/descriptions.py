"""Releases, plans and diffs as JSON, for the API and the command line."""

from typing import Any

from curation.models import Release
from curation.releases.differences import Difference, counts_of
from curation.releases.entries import samples_of
from curation.releases.parts import Part
from curation.releases.planning import Plan
from curation.releases.statistics import mix_of, shown_mix, strata_of
from stumper.accounts.audit import events_of
from stumper.inference.problems import prompt_text

Json = dict[str, Any]


def describe_release(release: Release) -> Json:
    names = ("id", "name", "description", "size", "content_hash", "is_private")
    return {name: getattr(release, name) for name in names} | {
        "public_part": release.public_part_id,
        "previous": release.previous_id,
        "sealed_at": release.sealed_at.isoformat().replace("+00:00", "Z"),
    }


def describe_sealed(release: Release) -> Json:
    """For the organiser who has just sealed it."""
    private = getattr(release, "private_part", None)
    detail: Json = events_of(release).get(kind="release.sealed").detail
    return (
        describe_release(release) | detail | {"private_part": private and describe_release(private)}
    )


def describe_in_full(release: Release, *, may_read: bool) -> Json:
    samples = [
        {
            "id": each.question.uid,
            "revision": each.pk,
            "question": prompt_text(each.text, each.choices),
            "answer": each.answer,
            "has_image": bool(each.image),
        }
        for each in samples_of(release)
    ]
    mix = shown_mix(release, may_read=may_read)
    return describe_release(release) | {"mix": mix, "samples": samples}


def describe_change(change: Difference) -> Json:
    return {
        "id": change.uid,
        "change": change.kind,
        "old_revision": change.old_revision_id,
        "new_revision": change.new_revision_id,
        "is_reworded": change.is_reworded,
        "is_key_changed": change.is_key_changed,
        "reason": change.reason,
    }


def describe_changes(changes: list[Difference]) -> Json:
    return {"counts": counts_of(changes), "changes": list(map(describe_change, changes))}


def describe_plan(plan: Plan, parts: list[Part]) -> Json:
    sides = {
        part.side: {"size": len(part.entries), "mix": mix_of(strata_of(part.entries))}
        | describe_changes(part.changes)
        for part in parts
    }
    return {
        "public": sides.get("public"),
        "private": sides.get("private"),
        "private_percent": plan.private_percent,
        "made_public": plan.published,
        "held_back": plan.held_back,
        "left_out": plan.left_out,
        "largest_group": plan.largest_family,
        "templated": plan.templated,
        "obstacle": plan.obstacle,
        "fingerprint": plan.fingerprint,
    }
