"""What each row of a results file means for the ledger. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import TextChoices

from reviewers.access.money import entries_of
from reviewers.ledger import BOUNCED, Kind
from reviewers.models import LedgerEntry
from reviewers.models.payouts import ResultsFile
from reviewers.payout_results import Result
from stumper.accounts.models import Benchmark, User

PAID = {"paid", "completed", "success"}
PENDING = {"pending", "processing", "unclaimed", "onhold", "on hold"}
RETURNED = {"returned", "refunded", "reversed"}
FAILED = {"failed", "denied", "blocked", "cancelled", "canceled"} | RETURNED


class Outcome(TextChoices):
    PAID = "paid", "Paid"
    FAILED = "failed", "Failed"
    REVERSED = "payment_reversed", "Reversed"
    OPEN = "open", "Still open"
    KNOWN = "known", "Already recorded"
    DUPLICATE = "duplicate", "Duplicate payment"
    WRONG_AMOUNT = "wrong_amount", "Wrong amount"
    UNKNOWN_ID = "unknown_id", "Unknown id"
    UNKNOWN_STATUS = "unknown_status", "Unknown status"
    CONFLICT = "conflict", "Contradicts the ledger"
    OWN = "own", "Your own payment"


ENTERED = {Outcome.PAID, Outcome.FAILED, Outcome.REVERSED}  # Each is also a kind of entry.
FLAGGED = set(Outcome) - ENTERED - {Outcome.OPEN, Outcome.KNOWN}


class Finding(NamedTuple):
    row: int
    reference: str
    award_id: int | None
    outcome: str
    detail: str

    @property
    def label(self) -> str:
        return Outcome(self.outcome).label

    @property
    def is_flagged(self) -> bool:
        return self.outcome in FLAGGED


def findings_in(actor: User, file: ResultsFile) -> list[Finding]:
    """What was found when the file was applied or, until then, what would be."""
    if file.applied_at:
        return [Finding(*each) for each in file.findings]
    rows = [Result(*row) for row in file.rows]
    return [finding for _, finding in reconcile(actor, file.benchmark, rows)]


def reconcile(
    actor: User, benchmark: Benchmark, results: Sequence[Result]
) -> list[tuple[Result, Finding]]:
    """The rows, in the order in which to enter them. A flagged row is never entered."""
    histories: dict[str, list[LedgerEntry]] = defaultdict(list)
    award_states = {}
    entries = entries_of(benchmark.awards.all()).select_related("award", "payment")
    for entry in entries.order_by("number"):
        award_states[entry.award_id] = entry.kind
        if entry.payment:
            histories[entry.payment.reference].append(entry)
    for result in _earlier_results(benchmark):
        _name_transaction(histories.get(result.reference, ()), result)

    found = []
    first_sent: dict[str, Result] = {}
    # Payments go first, so that the order of a file's rows never makes a paid award owed again.
    for result in sorted(
        results, key=lambda r: (_status(r) not in PAID, _status(r) not in PENDING)
    ):
        if not (history := histories.get(result.reference)):
            detail = "No batch of this benchmark has this id."
            found.append((result, Finding(*result[:2], None, Outcome.UNKNOWN_ID, detail)))
            continue
        award, status = history[0].award, _status(result)
        is_sent = status in PAID | PENDING
        if status and status not in PAID | PENDING | FAILED:
            outcome, detail = (
                Outcome.UNKNOWN_STATUS,
                f"It says “{result.status}”: use paid or failed.",
            )
        elif is_sent and (first := first_sent.setdefault(result.reference, result)) is not result:
            outcome, detail = Outcome.DUPLICATE, f"Row {first.row} pays the same id."
        elif not result.is_for(award.amount, award.currency):
            stated = f"{result.amount} {result.currency}".strip()
            outcome, detail = Outcome.WRONG_AMOUNT, f"It says “{stated}”, not {award.money}."
        elif is_sent:
            outcome, detail = _judge_sent(result, history, award_states[award.pk])
        elif status:
            outcome, detail = _judge_failure(result, history)
        else:
            outcome, detail = Outcome.OPEN if len(history) == 1 else Outcome.KNOWN, ""
        if outcome in ENTERED and award.person_id == actor.pk:
            outcome, detail = Outcome.OWN, "Another organiser must import this row."
        if outcome in ENTERED:
            history.append(LedgerEntry(kind=outcome.value, transaction_id=result.transaction_id))
        _name_transaction(history, result)
        found.append((result, Finding(*result[:2], award.pk, outcome.value, detail)))
    return found


def _earlier_results(benchmark: Benchmark) -> Iterator[Result]:
    files = benchmark.results_files.exclude(applied_at=None).order_by("applied_at")
    for rows in files.values_list("rows", flat=True).iterator(chunk_size=1):
        yield from map(Result._make, rows)


def _name_transaction(history: Sequence[LedgerEntry], result: Result) -> None:
    """Take an open or hand-entered payment to be the first transaction reported for it.

    Only then does a second one show. The saved entries do not change.
    """
    for entry in history:
        statuses = {Kind.BATCHED: PENDING, Kind.PAID: PAID}.get(Kind(entry.kind), set())
        if _status(result) in statuses and not entry.transaction_id:
            entry.transaction_id = result.transaction_id


def _status(result: Result) -> str:
    return result.status.lower()


def _is_another_transaction(result: Result, entry: LedgerEntry) -> bool:
    ids = {result.transaction_id.upper(), entry.transaction_id.upper()} - {""}
    return len(ids) == 2


def _judge_sent(
    result: Result, history: Sequence[LedgerEntry], award_state: str
) -> tuple[Outcome, str]:
    """Money has left the account, whether or not it has arrived."""
    last, is_paid = history[-1], _status(result) in PAID
    if last.kind == Kind.BATCHED and not is_paid and _is_another_transaction(result, last):
        return Outcome.DUPLICATE, f"This id is already under way as {last.transaction_id}."
    if last.kind == Kind.BATCHED:
        return (Outcome.PAID, "") if is_paid else (Outcome.OPEN, f"It says “{result.status}”.")
    paid = next((entry for entry in history if entry.kind == Kind.PAID), None)
    if paid and not _is_another_transaction(result, paid):
        return Outcome.KNOWN, ""
    if paid and paid is last:
        return Outcome.DUPLICATE, f"This id was paid already, as {paid.transaction_id}."
    if not is_paid and last.kind == Kind.FAILED and not _is_another_transaction(result, last):
        return Outcome.KNOWN, ""  # An older report of a payment that has failed since.
    ledger = f"The ledger has “{Kind(last.kind).label}” for this id"
    if award_state == Kind.PAID:
        return Outcome.DUPLICATE, f"{ledger}, and another payment of the award."
    if award_state == Kind.BATCHED:
        return Outcome.DUPLICATE, f"{ledger}, and the award is in a newer batch."
    return Outcome.CONFLICT, f"{ledger}. If the money arrived, enter that on the award."


def _judge_failure(result: Result, history: Sequence[LedgerEntry]) -> tuple[Outcome, str]:
    last = history[-1]
    if last.kind == Kind.BATCHED and _is_another_transaction(result, last):
        return Outcome.CONFLICT, f"This id is also under way as {last.transaction_id}."
    if last.kind == Kind.BATCHED:
        return Outcome.FAILED, result.reason
    if last.kind in BOUNCED:
        return Outcome.KNOWN, ""
    if _status(result) in RETURNED and not _is_another_transaction(result, last):
        return Outcome.REVERSED, result.reason
    return Outcome.CONFLICT, "This id was paid. If the money came back, enter that on the award."
