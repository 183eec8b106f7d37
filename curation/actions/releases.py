from collections.abc import Sequence
from typing import Any

from django.db import transaction

from curation.models import Release, ReleaseItem, Revision
from curation.models.releases import ReleaseNote, Removal, Sample
from curation.releases.entries import Entry, entries_of, revisions_in
from curation.releases.hashing import content_hash
from curation.releases.parts import parts_of
from curation.releases.planning import Plan, Recipe, basis_of, place, plan_release, usual_percent
from curation.releases.relatives import ever_private, ever_public, families_of
from curation.releases.statistics import strata_of
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.batching import batches
from stumper.errors import InputError

MAX_NAME_LENGTH = 90
PRIVATE_SUFFIX = "-private"
CHANGED_MEANWHILE = "The questions or choices have changed since the preview. Look at it again."


def seal_release(
    *,
    actor: User,
    benchmark: Benchmark,
    name: str,
    description: str = "",
    fingerprint: str = "",
    **recipe: Any,
) -> Release:
    """Seal the accepted questions as a Recipe says. Return the public part, if there is one.

    With a preview's `fingerprint`, it seals just what that showed, or nothing.
    """
    require_role(actor, benchmark, Role.ORGANISER)
    _check_name(benchmark, name)
    plan = plan_release(benchmark, Recipe(**recipe))  # It can take seconds, so it holds no lock.
    if fingerprint and fingerprint != plan.fingerprint:
        raise InputError(CHANGED_MEANWHILE)
    if plan.obstacle:
        raise InputError(plan.obstacle)
    parts = parts_of(benchmark, plan)
    hashes = [content_hash([each.revision_id for each in part.entries]) for part in parts]

    with transaction.atomic():
        lock_benchmark(benchmark)
        _check_name(benchmark, name)
        if plan.basis != basis_of(benchmark):
            raise InputError(CHANGED_MEANWHILE)
        sealed: list[Release] = []
        for part, hashed in zip(parts, hashes, strict=True):
            release = Release(
                benchmark=benchmark,
                name=name + PRIVATE_SUFFIX if sealed else name,
                description=description,
                content_hash=hashed,
                is_private=part.is_private,
                public_part=sealed[0] if sealed else None,
                previous=part.previous,
                private_percent=plan.private_percent,
                seed=plan.recipe.seed,
            )
            detail = {
                "made_public": plan.published,
                "held_back": plan.held_back,
                "templated": plan.templated,
            }
            sealed.append(_seal(actor, release, part.entries, **detail))
            # A reason goes with the part that it changed, so a private question's stays private.
            notes = [(each.question_id, each.reason) for each in part.changes if each.reason]
            bulk.insert(ReleaseNote, ["question", "reason"], notes, release=release.pk)
        for uids, is_removed in ((plan.recipe.remove, True), (plan.recipe.readd, False)):
            for batch in batches(uids):
                ids = list(benchmark.questions.filter(uid__in=batch).values_list("pk"))
                bulk.insert(Removal, ["question"], ids, release=sealed[0].pk, is_removed=is_removed)
    return sealed[0]


def _check_name(benchmark: Benchmark, name: str) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A release's name is one line of up to {MAX_NAME_LENGTH} characters.")
    if taken := benchmark.releases.filter(name__in=[name, name + PRIVATE_SUFFIX]).first():
        raise InputError(f"There is a release named {taken} already.")


def _seal(actor: User, release: Release, entries: Sequence[Entry], **detail: Any) -> Release:
    release.strata = strata_of(entries)
    release.size, release.sealed_by = len(entries), actor
    release.save()
    for batch in batches(entries, 5000):
        rows = [(each.revision_id,) for each in batch]
        bulk.insert(ReleaseItem, ["revision"], rows, release=release.pk)
    record(actor, "release.sealed", release, content_hash=release.content_hash, **detail)
    return release


@transaction.atomic
def release_of(*, actor: User, benchmark: Benchmark, revision_ids: Sequence[int]) -> Release:
    """The release that holds just these questions in this order, sealed now if there is none."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    hashed = content_hash(revision_ids)
    existing: Release | None = benchmark.releases.filter(content_hash=hashed).first()
    if existing:
        return existing
    entries: list[Entry] = []
    for batch in batches(revision_ids):
        found = {e.revision_id: e for e in entries_of(Revision.objects.filter(pk__in=batch))}
        entries += [found[pk] for pk in batch]
    plan = Plan(recipe=Recipe(), basis="", private_percent=0)
    place(plan, benchmark, entries)
    if secret := [each.uid for each in plan.private] + plan.held_back:
        raise InputError(
            f"{len(secret):,} of these questions, such as {secret[0]}, are private in "
            f"{benchmark.slug} or resemble one that is. A new release would make them public."
        )
    release = Release(benchmark=benchmark, name=hashed[:12], content_hash=hashed)
    release.private_percent = usual_percent(benchmark)
    return _seal(actor, release, entries)


def show_sample(*, actor: User, release: Release, uid: str) -> Sample:
    """Let researchers read one question of a private release. That makes it public for ever."""
    benchmark = release.benchmark
    require_role(actor, benchmark, Role.ORGANISER)
    if not release.is_private:
        raise InputError(f"{release} is public, so it needs no samples.")
    if not (revision := revisions_in(release).filter(question__uid=uid).first()):
        raise InputError(f"{release} has no question with the id {uid}.")
    releases = benchmark.releases.count()
    family = next(f for f in families_of(entries_of(ever_private(benchmark))).ids if uid in f)
    public = ever_public(benchmark).values_list("question__uid", flat=True)
    if relatives := sorted(family - {uid, *public}):
        raise InputError(
            f"{uid} would give away its near-duplicates or variants ({', '.join(relatives[:5])}). "
            "Pick a question that has none."
        )
    with transaction.atomic():
        lock_benchmark(benchmark)
        if releases != benchmark.releases.count():
            raise InputError("A release was sealed just now. Try again.")
        sample: Sample
        sample, is_new = Sample.objects.get_or_create(
            revision=revision, defaults={"release": release}
        )
        if is_new:
            record(actor, "release.sample_shown", release, revision=revision.pk)
    return sample
