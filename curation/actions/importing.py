from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from curation import revisions
from curation.models import Question, State
from curation.question_files import Fault, FaultyFileError, ImportedQuestion
from curation.transitions import accept_imported
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.batching import batches


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    drafts_accepted: int = 0  # Of those that were there before.
    revision_ids: list[int] = field(default_factory=list)  # In the order of the file.

    def counts(self) -> dict[str, int]:
        return {"added": self.added, "updated": self.updated, "unchanged": self.unchanged}

    def __str__(self) -> str:
        said = f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} already there"
        drafts = f"; {self.drafts_accepted:,} of the earlier drafts accepted"
        return said + (drafts if self.drafts_accepted else "")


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

    @property
    def is_imported_draft(self) -> bool:
        return self.author_id is None and self.state == State.DRAFT


def import_questions(
    *,
    actor: User,
    benchmark: Benchmark,
    questions: Iterable[ImportedQuestion],
    accepted: bool = False,
    update: bool = False,
) -> ImportReport:
    """Store the questions as they are read. `actions.staging` reads them before it locks."""
    incoming = batches(prepared(questions))
    return store(
        actor=actor, benchmark=benchmark, batches=incoming, accepted=accepted, update=update
    )


@transaction.atomic
def store(
    *,
    actor: User,
    benchmark: Benchmark,
    batches: Iterable[Sequence[Incoming]],
    accepted: bool,
    update: bool,
) -> ImportReport:
    """Store all of the questions or none. One that is there already is left alone."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    report, is_first = ImportReport(), not benchmark.questions.exists()
    locked = benchmark.questions.select_for_update(no_key=True, of=["self"])
    for batch in batches:
        stored = {} if is_first else stored_among(locked, [incoming.uid for incoming in batch])
        _import_batch(benchmark, batch, stored, report, accepted=accepted, update=update)
    counts = {"added": report.added, "updated": report.updated}
    record(actor, "questions.imported", benchmark, accepted=accepted, **counts)
    return report


def prepared(questions: Iterable[ImportedQuestion]) -> Iterator[Incoming]:
    seen: dict[str, int] = {}
    for question in questions:
        columns = revisions.prepare(question.content)
        uid = identify(question.uid, columns.prompt_hash, seen)
        yield Incoming(question.row, uid, question.author_name, columns)


def identify(uid: str, prompt_hash: str, seen: dict[str, int]) -> str:
    """A row without an id gets one from what it asks, so a second import recognises it."""
    uid = uid or prompt_hash[:24]
    seen[uid] = times = seen.get(uid, 0) + 1
    return uid if times == 1 else f"{uid}-{times}"


def stored_among(questions: QuerySet[Question], uids: Sequence[str]) -> dict[str, Stored]:
    columns = ("pk", "state", "author", "current", "current__number", "current__content_hash")
    rows = questions.filter(uid__in=uids).values_list("uid", *columns)
    return {uid: Stored(*rest) for uid, *rest in rows}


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
        if reason := objection(incoming.uid, old, accepted=accepted, update=update):
            raise FaultyFileError([Fault(incoming.row, reason)])

    ids = {uid: old.revision_id for uid, old in stored.items()}
    added = revisions.add_questions(benchmark, None, state, [incoming[1:] for incoming in new])
    ids.update(zip((incoming.uid for incoming in new), added, strict=True))
    revised = revisions.add_revisions([(old.pk, old.number + 1, i.prepared) for i, old in changed])
    ids.update(zip((incoming.uid for incoming, _ in changed), revised, strict=True))
    if accepted:
        drafts = [old.pk for old in stored.values() if old.is_imported_draft]
        accept_imported(drafts)
        report.drafts_accepted += len(drafts)
    report.added += len(new)
    report.updated += len(changed)
    report.unchanged += len(stored) - len(changed)
    report.revision_ids += [ids[incoming.uid] for incoming in batch]


def objection(uid: str, old: Stored, *, accepted: bool, update: bool) -> str:
    """Why a row may not replace the different question that has its id, or ""."""
    clash = f"The benchmark has a different question with the id {uid}"
    if old.author_id is not None:
        return f"{clash}. Only its author can change it."
    if not update:
        return (
            f"{clash}. Import with “update” (--update) to make this its new revision. "
            "If the two are unrelated, leave the id column out (--column id=)."
        )
    if old.state == State.ACCEPTED and not accepted:
        return f"{clash}, which is accepted. Import as “accepted” (--accepted) to revise it."
    if old.state not in (State.DRAFT, State.ACCEPTED):
        return f"{clash}, and its state is “{State(old.state).label}”."
    return ""
