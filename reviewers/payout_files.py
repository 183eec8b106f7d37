"""The files that pay a batch, the details that may go into them, and the ledger as a file."""

import re
from collections.abc import Iterator
from itertools import islice

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet

from reviewers.access.money import entries_of, with_state
from reviewers.ledger import Kind
from reviewers.models import Award
from reviewers.models.payouts import Batch, Method
from reviewers.money import to_major
from stumper.errors import InputError
from stumper.tables import csv_lines

# PayPal's limits.
MAX_ROWS = 5000
MAX_ADDRESS_LENGTH = 127

MAX_DETAILS_LENGTH = 300
# PayPal would take a guarding apostrophe as part of the address, so none may need one.
_PLAIN_ADDRESS = re.compile(r"\w[\w.%+'-]*@[\w.-]+", re.ASCII)


def clean_recipient(method: str, text: str) -> str:
    recipient = " ".join(text.split())
    if method not in Method.values:
        raise InputError("Choose how you want to be paid.")
    if method == Method.PAYPAL:
        if not _is_paypal_address(recipient):
            raise InputError(
                "Give the e-mail address of your PayPal account. It must begin with a letter or "
                f"a digit, have no accents, and be at most {MAX_ADDRESS_LENGTH} characters long."
            )
    elif len(recipient) > MAX_DETAILS_LENGTH or not recipient.isprintable():
        raise InputError(f"Give at most {MAX_DETAILS_LENGTH} characters of plain text.")
    # A spreadsheet would drop the leading zeros and the last digits of a bare number.
    elif sum(character.isalpha() for character in recipient) < 2:
        raise InputError("Name the bank or service and the account's holder, as well as a number.")
    return recipient


def _is_paypal_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_ADDRESS_LENGTH and bool(_PLAIN_ADDRESS.fullmatch(text))


def paypal_file(batch: Batch, *, decimal_comma: bool = False) -> Iterator[str]:
    """The payments that are still open: a settled or cancelled one must never be sent again."""
    payments = with_state(batch.payments.select_related("award")).filter(state=Kind.BATCHED)
    name, point = " ".join(batch.benchmark.name.split()), "," if decimal_comma else "."
    rows = (
        (
            payment.recipient,
            str(to_major(payment.award.amount, batch.currency)).replace(".", point),
            batch.currency,
            payment.reference,
            f"{payment.award.get_kind_display()} from {name}",
            "PAYPAL",
        )
        for payment in payments.order_by("pk")
    )
    return islice(csv_lines((), rows), 1, None)  # It has no header.


def plain_file(batch: Batch) -> Iterator[str]:
    """Every payment. With the status of the open ones filled in, it is a results file."""
    header = ("id", "name", "email", "recipient", "amount", "currency", "for", "status")
    rows = (
        (
            *(payment.reference, payment.award.person.name, payment.award.person.email),
            *(payment.recipient, to_major(payment.award.amount, batch.currency), batch.currency),
            payment.award.reason,
            "" if payment.state == Kind.BATCHED else payment.state.removeprefix("payment_"),
            "",
        )
        for payment in with_state(batch.payments.select_related("award__person")).order_by("pk")
    )
    return csv_lines((*header, "transaction_id"), rows)


def ledger_file(awards: QuerySet[Award]) -> Iterator[str]:
    entries = entries_of(awards).select_related("award__person", "payment", "actor")
    header = (
        *("entry", "at", "kind", "award", "for", "name", "email", "owed", "paid", "currency"),
        *("payment_id", "transaction_id", "entered_by", "note"),
    )
    rows = (
        (
            *(entry.pk, entry.at.isoformat(timespec="seconds"), entry.kind, entry.award_id),
            *(entry.award.reason, entry.award.person.name, entry.award.person.email),
            *(to_major(amount, entry.award.currency) for amount in (entry.owed, entry.paid)),
            *(entry.award.currency, entry.payment and entry.payment.reference),
            *(entry.transaction_id, entry.actor.name, entry.note),
        )
        for entry in entries.order_by("pk").iterator()
    )
    return csv_lines(header, rows)
