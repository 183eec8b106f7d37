"""Payout details, batches and their results."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from reviewers.access.money import last_entries, open_payments
from reviewers.actions.ledger import entry_after, lock_plan, post
from reviewers.ledger import Kind
from reviewers.models.payouts import Batch, Payment, PayoutAccount, ResultsFile
from reviewers.payout_files import MAX_ROWS, clean_recipient
from reviewers.payout_results import Result
from reviewers.reconciling import ENTERED, Finding, reconcile
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify


@transaction.atomic
def set_payout_details(*, actor: User, benchmark: Benchmark, method: str, recipient: str) -> None:
    """Say where one's own money goes. Neither the log nor a notice holds the details."""
    if not benchmark.awards.filter(person=actor).exists():
        require_role(actor, benchmark, *Role)
    details = {"method": method, "recipient": clean_recipient(method, recipient)}
    lock_benchmark(benchmark)
    if benchmark.payout_accounts.filter(person=actor, **details).exists():
        return
    account, _ = PayoutAccount.objects.update_or_create(
        benchmark=benchmark, person=actor, defaults={**details, "changed_at": timezone.now()}
    )
    record(actor, "payout_details.changed", account)
    text = "Your payout details were changed. If that was not you, tell the organisers at once."
    notify([actor.pk], benchmark, text, "own-statement", is_urgent=True)

    organisers = organiser_ids(benchmark)
    text = "Somebody in an open batch changed their payout details. The batch has the old ones."
    waiting = open_payments(benchmark).filter(award__person=actor)
    for batch_id in sorted(set(waiting.values_list("batch", flat=True))):
        notify(organisers, benchmark, text, "batch", batch_id, is_urgent=True)


@transaction.atomic
def create_batch(*, actor: User, benchmark: Benchmark, method: str) -> Batch:
    """Gather approved awards to people who are paid this way, as many as one file may hold."""
    plan = lock_plan(actor, benchmark)
    accounts = benchmark.payout_accounts.filter(method=method).exclude(person=actor)
    awards = benchmark.awards.filter(person__in=accounts.values("person"))
    approved = last_entries(awards).filter(kind=Kind.APPROVED)[:MAX_ROWS]
    entries = [entry_after(last, actor, Kind.BATCHED) for last in approved]
    if not entries:
        raise InputError("No approved award is ready for such a batch.")
    batch: Batch = Batch.objects.create(
        benchmark=benchmark, method=method, currency=plan.currency, created_by=actor
    )
    recipients = dict(accounts.values_list("person", "recipient"))
    payments = Payment.objects.bulk_create(
        Payment(batch=batch, award=entry.award, recipient=recipients[entry.award.person_id])
        for entry in entries
    )
    for entry, payment in zip(entries, payments, strict=True):
        entry.payment = payment
    post(benchmark, entries)
    record(actor, "batch.created", batch, payments=len(payments))
    return batch


def note_download(*, actor: User, batch: Batch) -> None:
    """Log who took a batch's file, so that a colleague does not send it a second time."""
    require_role(actor, batch.benchmark, Role.ORGANISER)
    record(actor, "batch.downloaded", batch)


@transaction.atomic
def cancel_batch(*, actor: User, batch: Batch, note: str) -> int:
    """Take back a batch's open payments, other than the actor's own. Return how many."""
    lock_plan(actor, batch.benchmark)
    if not note.strip():
        raise InputError("A correction needs a note that says why.")
    lasts = last_entries(batch.benchmark.awards.exclude(person=actor))
    still_open = lasts.filter(kind=Kind.BATCHED, payment__batch=batch)
    entries = [entry_after(last, actor, Kind.CANCELLED, note) for last in still_open]
    if not entries:
        raise InputError("This batch has no open payment that you can cancel.")
    post(batch.benchmark, entries)
    record(actor, "batch.cancelled", batch, payments=len(entries))
    return len(entries)


@transaction.atomic
def upload_results(
    *, actor: User, benchmark: Benchmark, name: str, results: Sequence[Result]
) -> ResultsFile:
    """Keep a file's rows for a preview. The ledger does not change."""
    require_role(actor, benchmark, Role.ORGANISER)
    file = ResultsFile.objects.create(benchmark=benchmark, name=name[:200], rows=list(results))
    record(actor, "results.uploaded", file, rows=len(results))
    return file


@transaction.atomic
def apply_results(*, actor: User, file: ResultsFile) -> list[Finding]:
    """Enter what is new and sound in a results file, and keep what was found in each row."""
    benchmark = file.benchmark
    lock_plan(actor, benchmark)
    file.refresh_from_db()
    if file.applied_at:
        raise InputError("These results have been recorded already.")
    found = reconcile(actor, benchmark, [Result(*row) for row in file.rows])
    lasts = {last.award_id: last for last in last_entries(benchmark.awards.all())}
    entries = []
    for result, finding in found:
        if finding.award_id and finding.outcome in ENTERED:
            kind = Kind(finding.outcome)
            note = "" if kind == Kind.PAID else f"{result.status} {result.reason}"[:200].strip()
            entry = entry_after(lasts[finding.award_id], actor, kind, note, result.transaction_id)
            lasts[finding.award_id] = entry
            entries.append(entry)
    post(benchmark, entries)
    file.findings = findings = sorted(finding for _, finding in found)
    file.flagged, file.applied_at = sum(each.is_flagged for each in findings), timezone.now()
    file.save()
    record(actor, "results.applied", file, entries=len(entries), flagged=file.flagged)
    return findings
