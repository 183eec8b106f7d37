"""Prizes and the ledger. Each write holds the benchmark's lock, so none can race another."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from reviewers.access.money import totals_of
from reviewers.models import Award, LedgerEntry, PrizePlan
from reviewers.money import DECIMALS
from reviewers.ranking import Place, fingerprint, ranking
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError

Kind = LedgerEntry.Kind
# How each kind of entry moves the amounts owed and paid, in whole awards.
EFFECTS = {Kind.PAID: (-1, 1), Kind.PAYMENT_REVERSED: (1, -1), Kind.REVOKED: (-1, 0)}


def _open_plan(actor: User, benchmark: Benchmark) -> PrizePlan:
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    plan = PrizePlan.of(benchmark)
    if plan.awarded_at:
        raise InputError("The prizes have been awarded. Corrections go through the ledger.")
    return plan


@transaction.atomic
def set_prize_tiers(
    *, actor: User, benchmark: Benchmark, currency: str, tiers: Sequence[tuple[int, int]]
) -> None:
    plan = _open_plan(actor, benchmark)
    if currency not in DECIMALS:
        raise InputError(f"The currency must be one of: {', '.join(DECIMALS)}.")
    if any(places < 1 or amount < 1 for places, amount in tiers):
        raise InputError("Each tier needs at least one place, and a prize above zero.")
    amounts = [amount for _, amount in tiers]
    if amounts != sorted(amounts, reverse=True):
        raise InputError("List the tiers from the largest prize down.")
    plan.currency, plan.tiers = currency, list(tiers)
    plan.save()
    record(actor, "prizes.planned", benchmark, currency=currency, tiers=plan.tiers)


@transaction.atomic
def move_to_rank(*, actor: User, benchmark: Benchmark, question_id: int, rank: int) -> None:
    plan = _open_plan(actor, benchmark)
    before = ranking(plan)
    authors = {place.question_id: place.author_id for place in before}
    if rank < 1:
        raise InputError("A rank is a whole number from 1 up.")
    if question_id not in authors:
        raise InputError("That question is no longer in the ranking.")
    if authors[question_id] == actor.pk:
        raise InputError("Another organiser must rank your own question.")
    ordered = [pk for pk in authors if pk != question_id]
    ordered.insert(min(rank, len(authors)) - 1, question_id)
    # Only these are fixed, so that a question accepted later still takes the place that it earns.
    placed = {question_id, *(pk for _, pk in plan.order)}
    plan.order = [[at, pk] for at, pk in enumerate(ordered, 1) if pk in placed]
    if _winnings(actor, ranking(plan)) > _winnings(actor, before):
        raise InputError("That would raise your own prize, so another organiser must do it.")
    plan.save()
    record(actor, "ranking.changed", benchmark, question=question_id, rank=rank)


def _winnings(person: User, places: Sequence[Place]) -> int:
    return sum(place.prize for place in places if place.author_id == person.pk)


@transaction.atomic
def award_prizes(*, actor: User, benchmark: Benchmark, shown: str) -> int:
    """Award the ranking whose fingerprint is `shown`, once. Return the number of awards."""
    plan = _open_plan(actor, benchmark)
    places = ranking(plan)
    winners = [place for place in places if place.prize]
    if not winners:
        raise InputError("No accepted question is in line for a prize.")
    if shown != fingerprint(plan, places):
        raise InputError("The ranking or the prizes changed after you looked. Check them again.")
    if any(place.author_id == actor.pk for place in winners):
        raise InputError("One of your own questions would win, so another organiser must award.")
    awards = Award.objects.bulk_create(
        Award(
            benchmark=benchmark,
            question_id=place.question_id,
            person_id=place.author_id,
            rank=place.rank,
            amount=place.prize,
            currency=plan.currency,
        )
        for place in winners
    )
    LedgerEntry.objects.bulk_create(
        LedgerEntry(award=award, kind=Kind.AWARDED, owed=award.amount, paid=0, actor=actor)
        for award in awards
    )
    plan.awarded_at = timezone.now()
    plan.save()
    record(actor, "prizes.awarded", benchmark, awards=len(awards))
    return len(awards)


@transaction.atomic
def add_entry(*, actor: User, award: Award, kind: str, note: str = "") -> LedgerEntry:
    """Record a payment, or correct the ledger with a further entry."""
    require_role(actor, award.benchmark, Role.ORGANISER)
    lock_benchmark(award.benchmark)
    if award.person_id == actor.pk:
        raise InputError("Another organiser must keep the ledger for your own award.")
    if kind not in EFFECTS:
        raise InputError("An entry is a payment, a payment's reversal or a revocation.")
    if kind != Kind.PAID and not note:
        raise InputError("A correction needs a note that says why.")
    owed, paid = (award.amount * sign for sign in EFFECTS[Kind(kind)])
    balance = totals_of(Award.objects.filter(pk=award.pk))
    if balance["owed"] + owed < 0:
        raise InputError("Nothing is owed on this award: it has been paid or revoked.")
    if balance["paid"] + paid < 0:
        raise InputError("This award has no payment to reverse.")
    entry: LedgerEntry = LedgerEntry.objects.create(
        award=award, kind=kind, owed=owed, paid=paid, note=note, actor=actor
    )
    record(actor, f"ledger.{kind}", award)
    return entry
