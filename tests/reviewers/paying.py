"""What the tests of money share."""

import csv
import io

from curation.models import Assignment, State
from curation.models.questions import Coauthor
from reviewers.access.money import with_state
from reviewers.actions.ledger import approve_awards
from reviewers.actions.payouts import (
    apply_results,
    create_batch,
    set_payout_details,
    upload_results,
)
from reviewers.actions.prizes import award_prizes, set_prize_tiers
from reviewers.models import PrizePlan, Review
from reviewers.money import to_major
from reviewers.payout_results import Result
from reviewers.ranking import fingerprint, ranking
from stumper.accounts.models import Role
from tests.factories import make_member, make_question


def add_review(question, reviewer, score=4, round_number=1):
    assignment = Assignment.objects.create(
        revision=question.current, reviewer=reviewer, round=round_number, status="scored"
    )
    return Review.objects.create(assignment=assignment, score=score)


def make_accepted(benchmark, author, shares=()):
    question = make_question(benchmark, author, State.ACCEPTED)
    for user, share in shares:
        Coauthor.objects.create(question=question, user=user, share=share)
    return question


def shown(benchmark):
    plan = PrizePlan.of(benchmark)
    return fingerprint(plan, ranking(plan))


def finalise(actor, benchmark):
    award_prizes(actor=actor, benchmark=benchmark, shown=shown(benchmark))
    return list(benchmark.awards.filter(kind="prize").order_by("pk"))


def give_details(person, benchmark, recipient=None, method="paypal"):
    recipient = recipient or f"pay.{person.email}"
    set_payout_details(actor=person, benchmark=benchmark, method=method, recipient=recipient)


def approved_prizes(organiser, benchmark, count=3):
    """Prizes of 1,234.50 USD, each to another person who is paid by PayPal."""
    acting = {"actor": organiser, "benchmark": benchmark}
    set_prize_tiers(**acting, currency="USD", tiers=[(count, 123_450)])
    for _ in range(count):
        author = make_member(benchmark, Role.CONTRIBUTOR)
        make_accepted(benchmark, author)
        give_details(author, benchmark)
    awards = finalise(**acting)
    approve_awards(**acting)
    return awards


def batch_up(actor, benchmark):
    batch = create_batch(actor=actor, benchmark=benchmark, method="paypal")
    return list(batch.payments.order_by("pk"))


def reported(payment, status, transaction_id="", **changes):
    amount = str(to_major(payment.award.amount, payment.award.currency))
    return Result(0, payment.reference, status, amount, "", transaction_id)._replace(**changes)


def uploaded(actor, benchmark, *results):
    numbered = [result._replace(row=row) for row, result in enumerate(results, 2)]
    return upload_results(actor=actor, benchmark=benchmark, name="log.csv", results=numbered)


def imported(actor, benchmark, *results):
    """The outcome of each row."""
    file = uploaded(actor, benchmark, *results)
    return [finding.outcome for finding in apply_results(actor=actor, file=file)]


def states(benchmark):
    return [award.state for award in with_state(benchmark.awards.order_by("pk"))]


def cells(lines):
    return list(csv.reader(io.StringIO("".join(lines))))
