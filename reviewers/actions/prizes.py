"""The prize plan, the ranking, and awarding it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from curation.models import State
from reviewers.access.money import pool_of
from reviewers.actions.ledger import grant, lock_plan
from reviewers.models import Award, PrizePlan
from reviewers.money import DECIMALS, format_money
from reviewers.ranking import Place, fingerprint, ranking, winnings
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError

MAX_POOL = 10**15
FINAL = "The prizes have been awarded. Corrections go through the ledger."


def _open_plan(actor: User, benchmark: Benchmark) -> PrizePlan:
    plan = lock_plan(actor, benchmark)
    if plan.awarded_at:
        raise InputError(FINAL)
    return plan


@transaction.atomic
def set_prize_tiers(
    *,
    actor: User,
    benchmark: Benchmark,
    currency: str,
    tiers: Sequence[tuple[int, int]],
    pool: int | None = None,
    report_reward: int = 0,
    review_pay: int = 0,
) -> None:
    """Set the whole plan. With no `pool`, it is just what the tiers add up to."""
    plan = lock_plan(actor, benchmark)
    listed = [list(tier) for tier in tiers]
    if plan.awarded_at and (listed, currency) != (plan.tiers, plan.currency):
        raise InputError(FINAL)
    if currency not in DECIMALS:
        raise InputError(f"The currency must be one of: {', '.join(DECIMALS)}.")
    if currency != plan.currency and benchmark.awards.exists():
        raise InputError(f"The ledger has entries in {plan.currency}, so the currency is fixed.")
    if any(places < 1 or amount < 1 for places, amount in tiers):
        raise InputError("Each tier needs at least one place, and a prize above zero.")
    amounts = [amount for _, amount in tiers]
    if amounts != sorted(amounts, reverse=True):
        raise InputError("List the tiers from the largest prize down.")
    if min(report_reward, review_pay) < 0:
        raise InputError("A reward or pay cannot be below zero.")
    plan.currency, plan.tiers, plan.is_announced = currency, listed, True
    plan.report_reward, plan.review_pay = report_reward, review_pay
    plan.pool = plan.tiers_total if pool is None else pool
    if max(plan.pool, report_reward, review_pay) > MAX_POOL:
        raise InputError(f"A pool holds at most {format_money(MAX_POOL, currency)}.")
    if (free := pool_of(plan).free) < 0:
        raise InputError(
            f"The pool must be at least {format_money(plan.pool - free, currency)}, "
            "to cover the prizes and all that has been awarded."
        )
    plan.save()
    record(
        *(actor, "prizes.planned", benchmark),
        currency=currency,
        tiers=listed,
        pool=plan.pool,
        report_reward=report_reward,
        review_pay=review_pay,
    )


@transaction.atomic
def move_to_rank(*, actor: User, benchmark: Benchmark, question_id: int, rank: int | None) -> None:
    """Place a question by hand or, with no rank, give it back its suggested place."""
    plan = _open_plan(actor, benchmark)
    before = {place.question_id: place for place in ranking(plan)}
    if rank is not None and rank < 1:
        raise InputError("A rank is a whole number from 1 up.")
    if question_id not in before:
        raise InputError("That question is no longer in the ranking.")
    if actor.pk in before[question_id].shares:
        raise InputError("Another organiser must rank your own question.")
    if rank is None:
        plan.order = [[at, pk] for at, pk in plan.order if pk != question_id]
    else:
        ordered = [pk for pk in before if pk != question_id]
        ordered.insert(min(rank, len(before)) - 1, question_id)
        # Only these are fixed, so that a question accepted later takes the place that it earns.
        placed = {question_id, *(pk for _, pk in plan.order)}
        plan.order = [[at, pk] for at, pk in enumerate(ordered, 1) if pk in placed]
    # By rank and not by prize, since the tiers can still change.
    if actor.pk not in plan.waived_by and any(
        actor.pk in place.shares and place.rank < before[place.question_id].rank
        for place in ranking(plan)
    ):
        raise InputError("That would raise your own question, so another organiser must do it.")
    plan.save()
    record(actor, "ranking.changed", benchmark, question=question_id, rank=rank)


@transaction.atomic
def waive_prizes(*, actor: User, benchmark: Benchmark) -> None:
    """Give up one's own prizes for good, so that a sole organiser can award everyone else's."""
    plan = _open_plan(actor, benchmark)
    if actor.pk not in plan.waived_by:
        plan.waived_by.append(actor.pk)
        plan.save()
        record(actor, "prizes.waived", benchmark)


@transaction.atomic
def award_prizes(*, actor: User, benchmark: Benchmark, shown: str) -> int:
    """Award the ranking whose fingerprint is `shown`, once. Return the number of awards."""
    plan = _open_plan(actor, benchmark)
    # Held so that no question is retired or revised while its prize is being entered.
    accepted = benchmark.questions.filter(state=State.ACCEPTED).order_by("pk")
    list(accepted.select_for_update(no_key=True).values_list("pk"))
    places = ranking(plan)
    if not (won := winnings(places)):
        raise InputError("No accepted question is in line for a prize.")
    if shown != fingerprint(plan, places):
        raise InputError("The ranking or the prizes changed after you looked. Check them again.")
    if actor.pk in won:
        raise InputError(
            "One of your own questions would win, so another organiser must award, "
            "unless you give up your prizes."
        )
    plan.awarded_at = timezone.now()
    plan.save()
    awards = [_prize(place, person) for place in places for person in place.amounts]
    grant(actor, plan, awards)
    record(actor, "prizes.awarded", benchmark, awards=len(awards), amount=won.total())
    return len(awards)


def _prize(place: Place, person_id: int) -> Award:
    share = place.shares[person_id]
    return Award(
        kind=Award.Kind.PRIZE,
        reason=f"Rank {place.rank}" + (f", a share of {share}%" if share < 100 else ""),
        person_id=person_id,
        amount=place.amounts[person_id],
        question_id=place.question_id,
        rank=place.rank,
    )
