"""The ledger's rules: which entry may follow which, and what each does to the money."""

from typing import NamedTuple

from reviewers.models import LedgerEntry

Kind = LedgerEntry.Kind
NEW = frozenset({Kind.AWARDED, Kind.REINSTATED})
# These need a fresh approval, so that nothing is sent a second time unless somebody means it.
BOUNCED = frozenset({Kind.FAILED, Kind.CANCELLED, Kind.PAYMENT_REVERSED})
UNAPPROVED = NEW | BOUNCED


class Rule(NamedTuple):
    follows: frozenset[Kind]
    # How the entry moves the amounts owed and paid, in whole awards.
    owed: int = 0
    paid: int = 0
    notice: str = ""


RULES = {
    Kind.AWARDED: Rule(
        frozenset(),
        owed=1,
        notice="You have an award. Check your payout details on your statement.",
    ),
    Kind.APPROVED: Rule(UNAPPROVED),
    Kind.BATCHED: Rule(frozenset({Kind.APPROVED})),
    Kind.PAID: Rule(
        frozenset({Kind.APPROVED, Kind.BATCHED}),
        owed=-1,
        paid=1,
        notice="An award of yours has been paid.",
    ),
    Kind.FAILED: Rule(
        frozenset({Kind.BATCHED}), notice="A payment to you failed. Check your payout details."
    ),
    Kind.CANCELLED: Rule(frozenset({Kind.BATCHED})),
    Kind.PAYMENT_REVERSED: Rule(
        frozenset({Kind.PAID}),
        owed=1,
        paid=-1,
        notice="A payment to you was reversed, and is owed again.",
    ),
    Kind.REVOKED: Rule(
        UNAPPROVED | {Kind.APPROVED}, owed=-1, notice="An award of yours was revoked."
    ),
    Kind.REINSTATED: Rule(
        frozenset({Kind.REVOKED}), owed=1, notice="An award of yours was reinstated."
    ),
}


def entries_by_hand(state: str) -> list[Kind]:
    """What an organiser may enter on one award. Recording a payment approves it as well."""
    kinds: list[Kind] = [
        k for k, rule in RULES.items() if state in rule.follows and k != Kind.BATCHED
    ]
    return [Kind.PAID, *kinds] if state in UNAPPROVED else kinds
