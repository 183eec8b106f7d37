import hashlib
from collections.abc import Sequence

from django.db import transaction

from curation.models import Release, ReleaseItem, Revision, State
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError


@transaction.atomic
def seal_release(*, actor: User, benchmark: Benchmark, name: str) -> Release:
    """Seal every accepted question, as it reads now."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    accepted = benchmark.questions.filter(state=State.ACCEPTED).order_by("pk")
    revision_ids = list(accepted.values_list("current", flat=True))
    if not revision_ids:
        raise InputError("No question has been accepted yet, so there is nothing to release.")
    if benchmark.releases.filter(name=name).exists():
        raise InputError(f"There is a release named {name} already.")
    return _seal(actor, benchmark, name, revision_ids, _content_hash(revision_ids))


@transaction.atomic
def release_of(*, actor: User, benchmark: Benchmark, revision_ids: Sequence[int]) -> Release:
    """The release that holds just these questions in this order, sealed now if there is none."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    content_hash = _content_hash(revision_ids)
    existing: Release | None = benchmark.releases.filter(content_hash=content_hash).first()
    return existing or _seal(actor, benchmark, content_hash[:12], revision_ids, content_hash)


def _content_hash(revision_ids: Sequence[int]) -> str:
    """Covers the order, and each question's id, text, choices, image, description and key."""
    running = hashlib.sha256()
    for batch in bulk.batches(revision_ids):
        rows = Revision.objects.filter(pk__in=batch).values_list(
            "pk", "question__uid", "prompt_hash", "key_hash", "image_description"
        )
        lines = {pk: "\0".join([*parts, ""]) for pk, *parts in rows}
        running.update("".join([lines[pk] for pk in batch]).encode())
    return running.hexdigest()


def _seal(
    actor: User, benchmark: Benchmark, name: str, revision_ids: Sequence[int], content_hash: str
) -> Release:
    release: Release = Release.objects.create(
        benchmark=benchmark,
        name=name,
        content_hash=content_hash,
        size=len(revision_ids),
        sealed_by=actor,
    )
    for batch in bulk.batches(revision_ids, 5000):
        bulk.insert(ReleaseItem, ["revision"], [(pk,) for pk in batch], release=release.pk)
    record(actor, "release.sealed", release, content_hash=content_hash)
    return release
