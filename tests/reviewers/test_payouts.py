from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from reviewers.access.money import totals_of
from reviewers.actions import payouts
from reviewers.actions.ledger import add_entry, approve_awards
from reviewers.actions.payouts import apply_results, cancel_batch, create_batch
from reviewers.actions.rewards import pay_for_reviews, reward_report
from reviewers.models import LedgerEntry
from reviewers.payout_files import clean_recipient, paypal_file, plain_file
from stumper.accounts.models import Membership, Role
from stumper.errors import InputError
from stumper.notices.models import Notice
from tests.factories import make_member
from tests.racing import race, successes
from tests.reviewers.paying import (
    approved_prizes,
    batch_up,
    cells,
    give_details,
    imported,
    reported,
    states,
    uploaded,
)


@pytest.fixture
def awards(benchmark, organiser):
    return approved_prizes(organiser, benchmark)


@pytest.fixture
def payments(benchmark, organiser, awards):
    return batch_up(organiser, benchmark)


def test_the_paypal_file_has_paypals_columns_and_the_same_ids_each_time(payments):
    batch = payments[0].batch
    rows = cells(paypal_file(batch))
    assert rows == [
        [f"pay.{p.award.person.email}", "1234.50", "USD", p.reference, "Prize from Exam", "PAYPAL"]
        for p in payments
    ]
    ids = [row[3] for row in rows]
    assert len(set(ids)) == 3 and all(len(each) <= 30 and each.isalnum() for each in ids)
    assert cells(paypal_file(batch)) == rows
    assert [row[0] for row in cells(plain_file(batch))] == ["id", *ids]
    assert ',"1234,50",' in next(paypal_file(batch, decimal_comma=True))


def test_a_settled_or_cancelled_payment_is_never_offered_for_sending_again(organiser, payments):
    paid, cancelled, waiting = payments
    add_entry(actor=organiser, award=paid.award, kind="paid")
    add_entry(actor=organiser, award=cancelled.award, kind="cancelled", note="Why.")
    assert [row[3] for row in cells(paypal_file(paid.batch))] == [waiting.reference]
    assert [row[7] for row in cells(plain_file(paid.batch))] == ["status", "paid", "cancelled", ""]


def test_a_batch_takes_one_method_and_no_more_than_a_file_holds(
    benchmark, organiser, awards, monkeypatch
):
    monkeypatch.setattr(payouts, "MAX_ROWS", 1)
    give_details(awards[1].person, benchmark, "Bank 1", "other")
    batched = [[payment.award for payment in batch_up(organiser, benchmark)] for _ in range(2)]
    assert batched == [[awards[0]], [awards[2]]]
    with pytest.raises(InputError, match="No approved award"):
        batch_up(organiser, benchmark)
    transfer = create_batch(actor=organiser, benchmark=benchmark, method="other")
    assert transfer.payments.get().recipient == "Bank 1"


def test_a_failed_payment_needs_a_deliberate_approval_and_gets_a_new_id(
    benchmark, organiser, payments
):
    approve = partial(approve_awards, actor=organiser, benchmark=benchmark)
    seen = LedgerEntry.objects.latest("pk").pk
    imported(organiser, benchmark, reported(payments[0], "Denied"))
    for action in (
        approve,
        partial(approve, again=True, up_to_entry=seen),
        partial(batch_up, organiser, benchmark),
    ):
        with pytest.raises(InputError):
            action()
    assert approve(again=True) == 1
    [retry] = batch_up(organiser, benchmark)
    assert retry.award == payments[0].award and retry.reference != payments[0].reference


def test_an_organiser_never_approves_batches_or_settles_their_own(benchmark, organiser, payments):
    winner = payments[0].award.person
    Membership.objects.create(benchmark=benchmark, user=winner, role=Role.ORGANISER)
    assert imported(winner, benchmark, reported(payments[0], "paid")) == ["own"]
    assert cancel_batch(actor=winner, batch=payments[0].batch, note="Why.") == 2
    assert cancel_batch(actor=organiser, batch=payments[0].batch, note="Why.") == 1
    assert approve_awards(actor=winner, benchmark=benchmark, again=True) == 2
    assert approve_awards(actor=organiser, benchmark=benchmark, again=True) == 1
    batch_up(winner, benchmark)
    assert states(benchmark) == ["approved", "batched", "batched"]


def test_changed_details_are_logged_and_notified_and_do_not_redirect_a_batch(
    client, benchmark, organiser, payments
):
    person, batch = payments[0].award.person, payments[0].batch
    before = cells(paypal_file(batch))
    Notice.objects.all().delete()
    for _ in range(2):  # Saving the same details again is no change.
        give_details(person, benchmark, "elsewhere@example.net")

    assert cells(paypal_file(batch)) == before
    notices = Notice.objects.order_by("pk")
    assert [(each.user, each.is_urgent) for each in notices] == [(person, True), (organiser, True)]
    events = benchmark.events.filter(kind="payout_details.changed", actor=person)
    assert events.count() == 2
    assert "@" not in str([*notices.values(), *events.values()])
    client.force_login(organiser)
    page = client.get(reverse("batch", args=[benchmark.slug, batch.pk]))
    assert list(page.context["changed"]) == payments[:1]


def test_payout_details_reach_only_their_owner_and_organisers(
    client, benchmark, organiser, outsider, payments
):
    award, batch = payments[0].award, payments[0].batch
    other = make_member(benchmark, *(set(Role) - {Role.ORGANISER}))
    routes = [("prizes",), ("own-statement",), ("award", award.pk), ("statement", award.person_id)]
    routes += [("ledger-export",), ("batch", batch.pk), ("batch-export", batch.pk)]
    for person, expected in (
        (award.person, {"prizes", "own-statement", "award"}),
        (organiser, {"award", "statement", "batch", "batch-export"}),
        (other, set()),
        (outsider, set()),
    ):
        client.force_login(person)
        bodies = {
            name: client.get(reverse(name, args=[benchmark.slug, *ids])).getvalue().decode()
            for name, *ids in routes
        }
        assert {name for name in bodies if payments[0].recipient in bodies[name]} == expected


def test_only_organisers_move_money(benchmark, organiser, outsider, payments):
    award, file = payments[0].award, uploaded(organiser, benchmark)
    for actor in (make_member(benchmark, *(set(Role) - {Role.ORGANISER})), outsider):
        for action in (
            partial(approve_awards, benchmark=benchmark),
            partial(batch_up, benchmark=benchmark),
            partial(cancel_batch, batch=payments[0].batch, note="Why."),
            partial(uploaded, benchmark=benchmark),
            partial(apply_results, file=file),
            partial(pay_for_reviews, benchmark=benchmark),
            partial(reward_report, question=award.question, person=organiser),
        ):
            with pytest.raises(PermissionDenied):
                action(actor=actor)
    with pytest.raises(PermissionDenied):
        give_details(outsider, benchmark)


@pytest.mark.parametrize(
    ("method", "recipient"),
    [
        *(("paypal", f"{name}@example.org") for name in ("=1+1", "+a", "-a", "'a", "é", "a" * 120)),
        ("paypal", "a@example.org, b@example.org"),
        ("other", "0012345678901234567"),
        ("other", "+447700900123"),
        ("other", "Bank\0"),
        ("cash", "In an envelope"),
    ],
)
def test_details_that_a_file_would_corrupt_are_refused(method, recipient):
    with pytest.raises(InputError):
        clean_recipient(method, recipient)


def test_names_and_details_stay_text_and_an_address_stays_exact(benchmark, organiser, awards):
    benchmark.name, person = '=CMD("x"),\nExam', awards[0].person
    person.name = "=1+1"
    person.save()
    give_details(person, benchmark, "@handle at Wise", "other")
    give_details(awards[1].person, benchmark, " O'Neil+prize@example.org ")
    row = cells(paypal_file(batch_up(organiser, benchmark)[0].batch))[0]
    assert (row[0], row[4]) == ("O'Neil+prize@example.org", 'Prize from =CMD("x"), Exam')
    _, row = cells(plain_file(create_batch(actor=organiser, benchmark=benchmark, method="other")))
    assert (row[1], row[3]) == ("'=1+1", "'@handle at Wise")


@pytest.mark.django_db(transaction=True)
def test_a_rush_batches_once_and_imports_once(benchmark, organiser, awards):
    [payments] = successes(race(*[partial(batch_up, organiser, benchmark)] * 6))
    assert len(payments) == 3

    rows = [reported(payment, "Completed", f"T{payment.pk}") for payment in payments]
    files = [uploaded(organiser, benchmark, *rows) for _ in range(3)] * 2
    cancel = partial(cancel_batch, actor=organiser, batch=payments[0].batch, note="Why.")
    race(*(partial(apply_results, actor=organiser, file=file) for file in files), cancel)
    assert states(benchmark) in (["paid"] * 3, ["cancelled"] * 3)
    assert LedgerEntry.objects.count() == 4 * 3
    assert sum(totals_of(benchmark.awards.all()).values()) == 3 * 123_450
