"""Writing the ledger. Every write to money holds the benchmark's lock, so none can race another."""

from collections.abc import Sequence

from django.db import transaction

from reviewers.access.money import last_entries, pool_of
from reviewers.ledger import BOUNCED, NEW, RULES, UNAPPROVED, Kind, entries_by_hand
from reviewers.models import Award, LedgerEntry, PrizePlan
from reviewers.money import format_money
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify

MAX_NOTE_LENGTH = 200


def lock_plan(actor: User, benchmark: Benchmark) -> PrizePlan:
    """The first step of whatever an organiser does with money."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    return PrizePlan.of(benchmark)


def _entry(actor: User, award: Award, number: int, kind: Kind, **values: object) -> LedgerEntry:
    if award.person_id == actor.pk:
        raise InputError("Another organiser must keep the ledger for your own award.")
    owed, paid = RULES[kind].owed * award.amount, RULES[kind].paid * award.amount
    return LedgerEntry(
        award=award, number=number, kind=kind, owed=owed, paid=paid, actor=actor, **values
    )


def entry_after(
    last: LedgerEntry, actor: User, kind: Kind, note: str = "", transaction_id: str = ""
) -> LedgerEntry:
    """The unsaved entry that follows an award's last, if the rules allow it."""
    if last.kind not in RULES[kind].follows:
        raise _out_of_turn(last, kind)
    if len(note) > MAX_NOTE_LENGTH:
        raise InputError(f"A note has at most {MAX_NOTE_LENGTH} characters.")
    return _entry(
        *(actor, last.award, last.number + 1, kind),
        payment_id=last.payment_id if last.kind in (Kind.BATCHED, Kind.PAID) else None,
        transaction_id=transaction_id,
        note=note,
    )


def _out_of_turn(last: LedgerEntry, kind: Kind) -> InputError:
    return InputError(
        f"“{kind.label}” cannot be entered: the award's state is “{last.get_kind_display()}”."
    )


def post(benchmark: Benchmark, entries: Sequence[LedgerEntry]) -> None:
    """Save entries, and tell their people."""
    LedgerEntry.objects.bulk_create(entries)
    for kind, rule in RULES.items():
        if rule.notice:
            people = {entry.award.person_id for entry in entries if entry.kind == kind}
            notify(sorted(people), benchmark, rule.notice, "own-statement")


def _require_room(plan: PrizePlan, amount: int) -> None:
    if amount > (free := pool_of(plan).free):
        beside = " beside the prizes" if plan.reserved else ""
        raise InputError(
            f"This takes {format_money(amount, plan.currency)}, and the pool has "
            f"{format_money(free, plan.currency)} left{beside}. Raise the pool in the settings."
        )


def grant(actor: User, plan: PrizePlan, awards: Sequence[Award]) -> None:
    """Save new awards and enter them as owed: all of them or, if the pool is short, none."""
    _require_room(plan, sum(award.amount for award in awards))
    for award in awards:
        award.benchmark, award.currency = plan.benchmark, plan.currency
    Award.objects.bulk_create(awards)
    post(plan.benchmark, [_entry(actor, award, 1, Kind.AWARDED) for award in awards])


@transaction.atomic
def approve_awards(
    *, actor: User, benchmark: Benchmark, again: bool = False, up_to_entry: int | None = None
) -> int:
    """Approve the new awards or, `again`, those whose payment came to nothing. Return how many.

    It leaves the actor's own, and any that changed after the last entry that they were shown.
    """
    lock_plan(actor, benchmark)
    waiting = last_entries(benchmark.awards.exclude(person=actor))
    waiting = waiting.filter(kind__in=BOUNCED if again else NEW)
    if up_to_entry is not None:
        waiting = waiting.filter(pk__lte=up_to_entry)
    entries = [entry_after(last, actor, Kind.APPROVED) for last in waiting]
    if not entries:
        raise InputError("No award waits for your approval. Your own need another organiser.")
    post(benchmark, entries)
    record(actor, "awards.approved", benchmark, awards=len(entries))
    return len(entries)


@transaction.atomic
def add_entry(*, actor: User, award: Award, kind: str, note: str = "") -> LedgerEntry:
    """Approve one award, record how its payment went, or correct it with a further entry."""
    plan = lock_plan(actor, award.benchmark)
    if kind not in Kind.values:
        raise InputError("The ledger has no such kind of entry.")
    kind, last = Kind(kind), last_entries(Award.objects.filter(pk=award.pk)).get()
    if kind not in entries_by_hand(last.kind):
        raise _out_of_turn(last, kind)
    if kind not in (Kind.APPROVED, Kind.PAID) and not note.strip():
        raise InputError("A correction needs a note that says why.")
    if kind == Kind.REINSTATED:
        _require_room(plan, award.amount)
    entries = []
    if kind == Kind.PAID and last.kind in UNAPPROVED:
        entries.append(last := entry_after(last, actor, Kind.APPROVED))
    entries.append(entry_after(last, actor, kind, note))
    post(award.benchmark, entries)
    record(actor, f"ledger.{kind}", award)
    return entries[-1]
