from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from curation.models import Release, ReleaseItem, Revision
from curation.models.releases import ReleaseNote, Sample
from curation.releases.differences import change_log
from curation.releases.entries import Entry, entries_of, revisions_in
from curation.releases.hashing import content_hash
from curation.releases.planning import Plan, Recipe, basis_of, place, plan_release, usual_percent
from curation.releases.relatives import ever_private, ever_public, families_of
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import AuditEvent, Benchmark, Role, User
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
    if obstacle := obstacle_to(plan):
        raise InputError(obstacle)
    sides = [(False, plan.public), (True, plan.private)]
    hashes = [content_hash([each.revision_id for each in entries]) for _, entries in sides]

    with transaction.atomic():
        lock_benchmark(benchmark)
        _check_name(benchmark, name)
        if plan.basis != basis_of(benchmark):
            raise InputError(CHANGED_MEANWHILE)
        parts: list[Release] = []
        for (is_private, entries), hashed in zip(sides, hashes, strict=True):
            if entries:
                part = Release(
                    benchmark=benchmark,
                    name=name + PRIVATE_SUFFIX if parts else name,
                    description=description,
                    content_hash=hashed,
                    is_private=is_private,
                    public_part=parts[0] if parts else None,
                    previous=benchmark.releases.filter(is_private=is_private).order_by("pk").last(),
                    private_percent=plan.private_percent,
                    seed=plan.recipe.seed,
                )
                parts.append(_seal(actor, part, entries))
        _add_notes(parts, plan.recipe)
        if plan.published:
            record(actor, "release.published_private", parts[0], ids=plan.published)
    return parts[0]


def obstacle_to(plan: Plan) -> str:
    """Why the plan cannot be sealed, or ""."""
    if not plan.public and not plan.private:
        return "Every accepted question is removed or held back, so there is nothing to release."
    is_split_wanted = plan.recipe.private_percent and not plan.recipe.publish_all
    if is_split_wanted and not plan.private:
        return (
            "No question would be private. One that was ever public stays so, and near-duplicates "
            f"and variants stay together (the largest such group has {plan.largest_family:,}). "
            "Add questions, raise the private share, or set it to 0."
        )
    return ""


def _check_name(benchmark: Benchmark, name: str) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A release's name is one line of up to {MAX_NAME_LENGTH} characters.")
    if taken := benchmark.releases.filter(name__in=[name, name + PRIVATE_SUFFIX]).first():
        raise InputError(f"There is a release named {taken} already.")


def _seal(actor: User, release: Release, entries: Sequence[Entry]) -> Release:
    strata = Counter(each.stratum for each in entries)
    release.strata = [[*stratum, count] for stratum, count in sorted(strata.items())]
    release.size, release.sealed_by = len(entries), actor
    release.save()
    for batch in bulk.batches(entries, 5000):
        rows = [(each.revision_id,) for each in batch]
        bulk.insert(ReleaseItem, ["revision"], rows, release=release.pk)
    record(actor, "release.sealed", release, content_hash=release.content_hash)
    return release


def _add_notes(parts: Sequence[Release], recipe: Recipe) -> None:
    """A reason goes with the part that it changed, so a private question's stays private."""
    given = {**recipe.notes, **recipe.readd, **recipe.remove}
    choices = dict.fromkeys(recipe.readd, False) | dict.fromkeys(recipe.remove, True)
    notes, unplaced = [], set(choices)
    for part in parts:
        recorded = _recorded_reasons(part)
        for change in change_log(part) if given or recorded else ():
            uid, pk = change.uid, change.question_id
            if reason := given.get(uid) or recorded.get(f"question:{pk}"):
                notes.append((part.pk, pk, reason, choices.get(uid)))
                unplaced.discard(uid)
    # A choice that changed no part must still be remembered, but has no reason to show.
    for uid, pk in parts[0].benchmark.questions.filter(uid__in=unplaced).values_list("uid", "pk"):
        notes.append((parts[0].pk, pk, "", choices[uid]))
    bulk.insert(ReleaseNote, ["release", "question", "reason", "is_left_out"], notes)


def _recorded_reasons(release: Release) -> dict[str, str]:
    """What was said, for the change log, when questions were corrected, retired or brought back."""
    if not release.previous:
        return {}
    events = AuditEvent.objects.filter(
        benchmark=release.benchmark,
        at__gte=release.previous.sealed_at,
        detail__has_key="change_note",
    )
    return {event.subject: event.detail["change_note"] for event in events.order_by("pk")}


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
    for batch in bulk.batches(revision_ids):
        found = {e.revision_id: e for e in entries_of(Revision.objects.filter(pk__in=batch))}
        entries += [found[pk] for pk in batch]
    plan = Plan(recipe=Recipe(), basis="", private_percent=0)
    place(plan, benchmark, entries)
    if secret := plan.private + plan.held_back:
        raise InputError(
            f"{len(secret):,} of these questions, such as {secret[0].uid}, are private in "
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
    family = next(f for f in families_of(entries_of(ever_private(benchmark))) if uid in f)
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
