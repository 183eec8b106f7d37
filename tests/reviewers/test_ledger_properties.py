"""Seeded walks through every action on money, audited from the stored rows after each step."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import pairwise

import pytest

from reviewers.actions.ledger import add_entry, approve_awards
from reviewers.actions.payouts import cancel_batch, create_batch
from reviewers.actions.prizes import set_prize_tiers
from reviewers.actions.rewards import pay_for_reviews, reward_report
from reviewers.models import LedgerEntry, PrizePlan
from reviewers.models.payouts import Payment
from reviewers.models.prizes import PaidReview
from reviewers.payout_files import plain_file
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member
from tests.racing import race
from tests.reviewers.paying import (
    add_review,
    batch_up,
    cells,
    finalise,
    give_details,
    imported,
    make_accepted,
    reported,
)

# Written out apart from the product's own table.
MAY_FOLLOW = {
    "awarded": "approved revoked",
    "approved": "batched paid revoked",
    "batched": "paid failed cancelled",
    "paid": "payment_reversed",
    "failed": "approved revoked",
    "cancelled": "approved revoked",
    "payment_reversed": "approved revoked",
    "revoked": "reinstated",
    "reinstated": "approved revoked",
}
REVIEW_PAY = 70


class Walk:
    def __init__(self, benchmark, seed):
        self.benchmark, self.dice = benchmark, random.Random(seed)
        self.organisers = [make_member(benchmark, *Role) for _ in range(2)]
        self.people = [
            self.organisers[1],
            *(make_member(benchmark, Role.CONTRIBUTOR) for _ in range(3)),
        ]
        self.questions = []
        for _ in range(4):
            author, coauthor = self.dice.sample(self.people, 2)
            shares = [(coauthor, self.dice.randint(1, 99))]
            self.questions.append(make_accepted(benchmark, author, shares))
        self.unreviewed = [(question, who) for question in self.questions for who in self.people]
        self.dice.shuffle(self.unreviewed)
        for person in self.people:
            give_details(person, benchmark)
        self.set_pool(self.organisers[0], 2100)
        self.files, self.sent, self.entries = [], {}, []

    def set_pool(self, actor, pool):
        rates = {"report_reward": 150, "review_pay": REVIEW_PAY}
        tiers = {"currency": "USD", "tiers": [(1, 1001), (2, 333)]}
        set_prize_tiers(actor=actor, benchmark=self.benchmark, pool=pool, **tiers, **rates)

    def next_action(self):
        dice, benchmark, actor = self.dice, self.benchmark, self.dice.choice(self.organisers)
        acting = {"actor": actor, "benchmark": benchmark}
        person, question = dice.choice(self.people), dice.choice(self.questions)
        if self.unreviewed and dice.random() < 0.1:
            add_review(*self.unreviewed.pop())
        actions = [
            partial(finalise, **acting),
            partial(self.set_pool, actor, dice.randint(1500, 3000)),
            partial(reward_report, actor=actor, question=question, person=person),
            partial(pay_for_reviews, **acting),
            partial(give_details, person, benchmark, f"{dice.randrange(999)}@example.net"),
            *(partial(approve_awards, **acting, again=again) for again in (False, True)),
            *[partial(create_batch, **acting, method="paypal")] * 2,
        ]
        if awards := list(benchmark.awards.order_by("pk")):
            enter = partial(add_entry, actor=actor, award=dice.choice(awards), note="Why.")
            actions += [partial(enter, kind=kind) for kind in dice.sample([*MAY_FOLLOW], 6)]
        if payments := list(Payment.objects.select_related("award", "batch").order_by("pk")):
            statuses = ("Completed", "Completed", "Denied", "Returned", "Unclaimed")
            rows = [
                reported(payment, dice.choice(statuses), dice.choice(("", "T1", "T2")))
                for payment in dice.choices(payments[-8:], k=4)
            ]
            actions += [partial(self.take, actor, rows)] * 2
            actions.append(partial(cancel_batch, actor=actor, batch=payments[-1].batch, note="No."))
        return dice.choice(actions)

    def take(self, actor, rows):
        imported(actor, self.benchmark, *rows)
        self.files.append((actor, rows))

    def audit(self):
        entries = list(LedgerEntry.objects.select_related("award").order_by("pk"))
        assert entries[: len(self.entries)] == self.entries
        self.entries, by_award, last_of_payment = entries, defaultdict(list), {}
        for entry in entries:
            assert entry.actor_id != entry.award.person_id
            by_award[entry.award].append(entry)
            last_of_payment[entry.payment_id] = entry
        assert len(by_award) == self.benchmark.awards.count()

        spent = 0
        for award, own in by_award.items():
            assert own[0].kind == "awarded"
            assert all(b.kind in MAY_FOLLOW[a.kind].split() for a, b in pairwise(own))
            balance = sum(entry.owed for entry in own), sum(entry.paid for entry in own)
            expected = {"paid": (0, award.amount), "revoked": (0, 0)}
            assert balance == expected.get(own[-1].kind, (award.amount, 0))
            spent += sum(balance)
        plan = PrizePlan.of(self.benchmark)
        assert spent + (0 if plan.awarded_at else 1667) <= plan.pool

        live = [
            e.award_id
            for e in last_of_payment.values()
            if e.payment_id and e.kind in ("batched", "paid")
        ]
        assert len(live) == len(set(live))
        totals = Counter()
        for award in by_award:
            totals[award.kind] += award.amount
        assert totals["prize"] == (1667 if plan.awarded_at else 0)
        assert totals["reviews"] == REVIEW_PAY * PaidReview.objects.count()

    def check_files(self):
        """A batch's ids, recipients and amounts never change."""
        for batch in self.benchmark.batches.all():
            rows = [row[:6] for row in cells(plain_file(batch))]
            assert self.sent.setdefault(batch.pk, rows) == rows


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_actions_breaks_the_ledger(benchmark, seed):
    walk = Walk(benchmark, seed)
    for step in range(120):
        with suppress(InputError):
            walk.next_action()()
        walk.audit()
        if step % 10 == 0:
            walk.check_files()
        if walk.files:  # The same results again change nothing.
            actor, rows = walk.files.pop()
            imported(actor, benchmark, *rows)
            assert LedgerEntry.objects.count() == len(walk.entries)
    assert len({entry.kind for entry in walk.entries}) >= 6, "The walk went nowhere."


@pytest.mark.django_db(transaction=True)
def test_no_actions_run_at_once_and_twice_break_the_ledger(benchmark):
    walk = Walk(benchmark, 4)
    for action in (finalise, approve_awards, batch_up):
        action(actor=walk.organisers[0], benchmark=benchmark)
    walk.audit()
    before = len(walk.entries)
    for _ in range(15):
        race(*[walk.next_action() for _ in range(4)] * 2)
        walk.audit()
        walk.check_files()
    assert len(walk.entries) > before
