from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction

from curation import revisions
from curation.models import State
from curation.question_files import ImportedQuestion
from curation.transitions import accept_imported
from stumper import bulk
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    revision_ids: list[int] = field(default_factory=list)  # In the order of the file.

    def __str__(self) -> str:
        return f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} already there"


class Incoming(NamedTuple):
    row: int
    uid: str
    author_name: str
    prepared: revisions.Prepared


class Stored(NamedTuple):
    pk: int
    state: str
    author_id: int | None
    revision_id: int
    number: int
    content_hash: str


@transaction.atomic
def import_questions(
    *,
    actor: User,
    benchmark: Benchmark,
    questions: Iterable[ImportedQuestion],
    accepted: bool = False,
    update: bool = False,
) -> ImportReport:
    """Store all of the questions or none. One that is there already is left alone."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    report, is_first = ImportReport(), not benchmark.questions.exists()
    for batch in bulk.batches(_identified(questions)):
        stored = {} if is_first else _stored(benchmark, [incoming.uid for incoming in batch])
        _import_batch(benchmark, batch, stored, report, accepted=accepted, update=update)
    counts = {"added": report.added, "updated": report.updated}
    record(actor, "questions.imported", benchmark, accepted=accepted, **counts)
    return report


def _identified(questions: Iterable[ImportedQuestion]) -> Iterable[Incoming]:
    """A row without an id gets one from what it asks, so a second import recognises it."""
    seen: dict[str, int] = {}
    for question in questions:
        prepared = revisions.prepare(question.content)
        uid = question.uid or prepared.prompt_hash[:24]
        seen[uid] = times = seen.get(uid, 0) + 1
        uid = uid if times == 1 else f"{uid}-{times}"
        yield Incoming(question.row, uid, question.author_name, prepared)


def _stored(benchmark: Benchmark, uids: Sequence[str]) -> dict[str, Stored]:
    rows = benchmark.questions.filter(uid__in=uids).select_for_update(no_key=True, of=["self"])
    columns = ("pk", "state", "author", "current", "current__number", "current__content_hash")
    return {uid: Stored(*rest) for uid, *rest in rows.values_list("uid", *columns)}


def _import_batch(
    benchmark: Benchmark,
    batch: Sequence[Incoming],
    stored: dict[str, Stored],
    report: ImportReport,
    *,
    accepted: bool,
    update: bool,
) -> None:
    state = State.ACCEPTED if accepted else State.DRAFT
    new = [incoming for incoming in batch if incoming.uid not in stored]
    changed = [
        (incoming, old)
        for incoming in batch
        if (old := stored.get(incoming.uid)) and old.content_hash != incoming.prepared.content_hash
    ]
    for incoming, old in changed:
        _require_updatable(incoming, old, state, update)

    ids = {uid: old.revision_id for uid, old in stored.items()}
    added = revisions.add_questions(benchmark, None, state, [incoming[1:] for incoming in new])
    ids.update(zip((incoming.uid for incoming in new), added, strict=True))
    revised = revisions.add_revisions([(old.pk, old.number + 1, i.prepared) for i, old in changed])
    ids.update(zip((incoming.uid for incoming, _ in changed), revised, strict=True))
    if accepted:
        accept_imported([old.pk for old in stored.values() if old.state == State.DRAFT])
    report.added += len(new)
    report.updated += len(changed)
    report.unchanged += len(stored) - len(changed)
    report.revision_ids += [ids[incoming.uid] for incoming in batch]


def _require_updatable(incoming: Incoming, old: Stored, state: State, update: bool) -> None:
    clash = f"Row {incoming.row}: the benchmark has a different question with the id {incoming.uid}"
    if old.author_id is not None:
        raise InputError(f"{clash}. Only its author can change it.")
    if not update:
        raise InputError(f"{clash}. Import with “update” (--update) to make this its new revision.")
    if old.state not in (State.DRAFT, state):
        raise InputError(f"{clash}, and its state is “{State(old.state).label}”.")
