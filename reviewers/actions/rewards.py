"""Money beside the prizes: for upheld error reports, and for reviews."""

from collections import defaultdict

from django.db import transaction
from django.template.defaultfilters import pluralize

from curation.models import Question, State
from reviewers.access.money import unpaid_reviews
from reviewers.actions.ledger import grant, lock_plan
from reviewers.models import Award
from reviewers.models.prizes import PaidReview
from stumper.accounts.access import roles_of
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError


@transaction.atomic
def reward_report(*, actor: User, question: Question, person: User) -> Award:
    """Reward a member whose report of an error in the question was upheld."""
    benchmark = question.benchmark
    plan = lock_plan(actor, benchmark)
    if not plan.report_reward:
        raise InputError("No reward for error reports is set. Set one in the settings.")
    if person == actor:
        raise InputError("Another organiser must reward your own report.")
    if not roles_of(person, benchmark):
        raise InputError(f"{person} is not a member of this benchmark.")
    if question.state not in (State.ACCEPTED, State.RETIRED):
        raise InputError("Rewards are for errors in accepted or retired questions.")
    if person.pk in question.author_ids:
        raise InputError("Nobody is rewarded for an error in their own question.")
    if benchmark.awards.filter(reported=question, person=person).exists():
        raise InputError(f"{person} has already been rewarded for this question.")
    award = Award(
        kind=Award.Kind.REPORT,
        reason=f"Upheld error report on question {question.pk}",
        person=person,
        amount=plan.report_reward,
        reported=question,
    )
    grant(actor, plan, [award])
    record(actor, "report.rewarded", award)
    return award


@transaction.atomic
def pay_for_reviews(*, actor: User, benchmark: Benchmark) -> int:
    """Give each reviewer but the actor one award for their unpaid reviews. Return the reviews."""
    plan = lock_plan(actor, benchmark)
    if not plan.review_pay:
        raise InputError("No pay per review is set. Set it in the settings.")
    due = unpaid_reviews(benchmark).exclude(reviewer=actor).order_by("pk")
    reviews = defaultdict(list)
    for pk, reviewer in due.values_list("pk", "reviewer"):
        reviews[reviewer].append(pk)
    if not reviews:
        raise InputError("No review is left for you to pay for. Your own need another organiser.")
    awards = [
        Award(
            kind=Award.Kind.REVIEWS,
            reason=f"{len(ids):,} review{pluralize(len(ids))}",
            person_id=reviewer,
            amount=len(ids) * plan.review_pay,
        )
        for reviewer, ids in reviews.items()
    ]
    grant(actor, plan, awards)
    paid = PaidReview.objects.bulk_create(
        PaidReview(assignment_id=pk, award=award)
        for award in awards
        for pk in reviews[award.person_id]
    )
    record(actor, "reviews.paid_for", benchmark, reviews=len(paid), each=plan.review_pay)
    return len(paid)
