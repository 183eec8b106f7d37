from functools import partial

import pytest

from curation.models import State
from reviewers.access.money import pool_of
from reviewers.actions.ledger import add_entry
from reviewers.actions.prizes import set_prize_tiers
from reviewers.actions.rewards import pay_for_reviews, reward_report
from reviewers.models import PrizePlan
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.racing import race, successes
from tests.reviewers.paying import add_review, finalise, make_accepted


@pytest.fixture(autouse=True)
def plan(benchmark, organiser):
    """1,000 in prizes, and 250 beside them."""
    values = {"tiers": [(2, 500)], "pool": 1250, "report_reward": 100, "review_pay": 10}
    plan = partial(set_prize_tiers, actor=organiser, benchmark=benchmark, currency="USD", **values)
    plan()
    return plan


@pytest.fixture
def question(benchmark, contributor):
    return make_accepted(benchmark, contributor)


@pytest.fixture
def reward(organiser, question):
    return partial(reward_report, actor=organiser, question=question)


def test_a_report_is_rewarded_once_and_only_to_a_member_with_no_stake(
    benchmark, reward, question, organiser, contributor, reviewer, researcher, outsider
):
    question.coauthors.create(user=reviewer, share=10)
    assert reward(person=researcher).amount == 100
    assert not question.awards.exists()
    for person, cause in (
        (researcher, "already"),
        (organiser, "Another organiser"),
        (contributor, "own question"),
        (reviewer, "own question"),
        (outsider, "not a member"),
    ):
        with pytest.raises(InputError, match=cause):
            reward(person=person)
    with pytest.raises(InputError, match="accepted or retired"):
        reward(person=researcher, question=make_question(benchmark, contributor))
    assert reward(person=researcher, question=make_question(benchmark, contributor, State.RETIRED))


def test_each_review_is_paid_once_at_the_rate_of_the_day_and_never_by_its_writer(
    benchmark, plan, organiser, contributor, reviewer, outsider
):
    pay = partial(pay_for_reviews, actor=organiser, benchmark=benchmark)
    first, second, third = (make_accepted(benchmark, contributor) for _ in range(3))
    add_review(first, reviewer)
    add_review(second, reviewer, score=None)
    add_review(first, organiser)
    add_review(make_accepted(outsider.memberships.first().benchmark, outsider), reviewer)
    third.current.assignments.create(reviewer=contributor, round=1, status="declined")
    assert pay() == 2
    with pytest.raises(InputError, match="another organiser"):
        pay()

    plan(review_pay=15)
    add_review(third, reviewer)
    assert pay(actor=make_member(benchmark, Role.ORGANISER)) == 2
    assert [(a.person, a.amount, a.reason) for a in benchmark.awards.order_by("pk")] == [
        (reviewer, 20, "2 reviews"),
        (organiser, 15, "1 review"),
        (reviewer, 15, "1 review"),
    ]


def test_the_pool_keeps_the_prizes_safe_and_frees_what_they_do_not_use(
    benchmark, plan, reward, organiser
):
    first, second, third = (make_member(benchmark, Role.RESEARCHER) for _ in range(3))
    revoked, _ = reward(person=first), reward(person=second)
    with pytest.raises(InputError, match=r"takes 1\.00 USD, and the pool has 0\.50 USD left"):
        reward(person=third)
    with pytest.raises(InputError, match=r"at least 12\.00 USD"):
        plan(pool=1199)
    with pytest.raises(InputError, match="currency is fixed"):
        plan(currency="EUR")

    enter = partial(add_entry, actor=organiser, award=revoked, note="Why.")
    enter(kind="revoked")
    reward(person=third)
    with pytest.raises(InputError, match="the pool has"):
        enter(kind="reinstated")

    finalise(organiser, benchmark)  # There is one question for two prizes.
    enter(kind="reinstated")
    plan(pool=800)
    assert pool_of(PrizePlan.of(benchmark)) == (800, 0, 0, 0)


def test_nothing_is_awarded_without_a_rate(benchmark, plan, reward, question, organiser, reviewer):
    plan(report_reward=0, review_pay=0)
    add_review(question, reviewer)
    with pytest.raises(InputError, match="No reward"):
        reward(person=reviewer)
    with pytest.raises(InputError, match="No pay"):
        pay_for_reviews(actor=organiser, benchmark=benchmark)


@pytest.mark.django_db(transaction=True)
def test_a_rush_neither_pays_a_review_twice_nor_overspends(
    benchmark, reward, question, organiser, reviewer
):
    add_review(question, reviewer)
    pay = partial(pay_for_reviews, actor=organiser, benchmark=benchmark)
    assert successes(race(*[pay] * 6)) == [1]

    people = [make_member(benchmark, Role.RESEARCHER) for _ in range(4)] * 2
    given = successes(race(*(partial(reward, person=person) for person in people)))
    assert len({award.person for award in given}) == len(given) == 2
    assert pool_of(PrizePlan.of(benchmark)).free == 40
