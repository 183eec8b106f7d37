import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from curation.models import State
from reviewers.models import PrizePlan
from stumper.accounts.models import Role
from tests.factories import make_benchmark, make_member, make_question
from tests.reviewers.paying import (
    add_review,
    approved_prizes,
    batch_up,
    cells,
    finalise,
    give_details,
    make_accepted,
    reported,
    uploaded,
)

PLAN = {"currency": "EUR", "places_0": 2, "amount_0": "100.25"}


@pytest.fixture
def post(client, benchmark, organiser):
    client.force_login(organiser)
    return lambda name, **data: client.post(reverse(name, args=[benchmark.slug]), data, follow=True)


def test_the_plan_is_saved_exactly_and_only_its_pool_and_rates_outlive_the_awarding(
    post, benchmark, organiser, contributor
):
    assert "at least 200.50 EUR" in post("prize-tiers", **PLAN, pool="200.49").text
    assert "finer than" in post("prize-tiers", **PLAN | {"currency": "JPY"}).text
    post("prize-tiers", **PLAN)
    assert PrizePlan.of(benchmark).pool == 200_50

    make_accepted(benchmark, contributor)
    finalise(organiser, benchmark)
    post("prize-tiers", currency="USD", amount_0="9", pool="300", review_pay="0.1")
    plan = PrizePlan.of(benchmark)
    assert (plan.currency, plan.tiers) == ("EUR", [[2, 100_25]])
    assert (plan.pool, plan.review_pay, plan.report_reward) == (300_00, 10, 0)


def test_a_reporter_is_rewarded_without_being_shown_the_question(
    client, post, benchmark, contributor, reviewer, outsider
):
    post("prize-tiers", **PLAN, pool="300", report_reward="25", review_pay="2")
    question = make_accepted(benchmark, contributor)
    add_review(question, reviewer)
    assert "No member" in post("rewards", question=question.pk, person=outsider.email).text
    assert "no question" in post("rewards", question=10**30, person=reviewer.email).text
    post("rewards", question=question.pk, person=reviewer.email.upper())
    post("review-pay")

    client.force_login(reviewer)
    page = client.get(reverse("prizes", args=[benchmark.slug]))
    assert page.context["totals"] == {"owed": 27_00, "paid": 0}
    assert question.current.text not in page.text


def test_a_statement_downloads_one_persons_entries(client, benchmark, organiser):
    first, second, _ = (award.person for award in approved_prizes(organiser, benchmark))
    for viewer, expected in ((organiser, 2), (first, 2), (second, 0)):
        client.force_login(viewer)
        file = client.get(reverse("ledger-export", args=[benchmark.slug]), {"person": first.pk})
        assert [row[6] for row in cells(file.getvalue().decode())[1:]] == [first.email] * expected


def test_queries_do_not_grow_with_the_awards(db, client):
    def count(size):
        benchmark = make_benchmark(f"Size {size}")
        organiser = make_member(benchmark, Role.ORGANISER)
        approved_prizes(organiser, benchmark, size)
        payments = batch_up(organiser, benchmark)
        file = uploaded(organiser, benchmark, *(reported(each, "paid") for each in payments))
        for payment in payments:
            give_details(payment.award.person, benchmark, "new@example.org")
        client.force_login(organiser)
        batch, counts = payments[0].batch_id, []
        for send, name, *ids in (
            *((client.get, name) for name in ("awards", "payouts", "coauthors-export")),
            *((client.get, name, batch) for name in ("batch", "batch-export")),
            *((send, "payout-results", file.pk) for send in (client.get, client.post)),
            (client.get, "ledger-export"),
        ):
            with CaptureQueriesContext(connection) as queries:
                response = send(reverse(name, args=[benchmark.slug, *ids]))
                response.getvalue()
            assert response.status_code < 400
            counts.append(len(queries))
        return counts

    assert count(1) == count(4)


def test_someone_with_no_role_left_keeps_their_own_statement_and_nothing_else(
    client, benchmark, organiser, contributor
):
    own, others, _ = approved_prizes(organiser, benchmark)
    benchmark.memberships.exclude(user=organiser).delete()

    def url(name, *ids):
        return reverse(name, args=[benchmark.slug, *ids])

    client.force_login(own.person)
    details = {"method": "paypal", "recipient": "moved@example.org"}
    page = client.post(url("own-statement"), details, follow=True)
    assert page.context["totals"] == {"owed": own.amount, "paid": 0}
    assert benchmark.payout_accounts.get(person=own.person).recipient == "moved@example.org"
    assert own.question.current.text not in page.text
    assert client.get(url("award", own.pk)).status_code == 200
    assert client.post(url("award", own.pk), {"kind": "paid"}).status_code == 403
    exported = cells(client.get(url("ledger-export")).getvalue().decode())[1:]
    assert {row[6] for row in exported} == {own.person.email}
    for hidden in (url("award", others.pk), url("question", own.question_id), url("awards")):
        assert client.get(hidden).status_code == 404

    client.force_login(contributor)  # Owed nothing.
    assert client.get(url("own-statement")).status_code == 404


def test_awarding_warns_of_questions_that_could_still_win(
    client, benchmark, organiser, contributor
):
    for state in (State.ACCEPTED, State.ROUND_2, State.AWAITING_APPROVAL, State.REJECTED):
        make_question(benchmark, contributor, state)
    client.force_login(organiser)
    page = client.get(reverse("prizes", args=[benchmark.slug]))
    assert "2 questions are still in review" in page.text
