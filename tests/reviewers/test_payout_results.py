from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewers.access.money import totals_of
from reviewers.actions.ledger import add_entry, approve_awards
from reviewers.models import LedgerEntry
from reviewers.payout_files import plain_file
from reviewers.payout_results import Result, read_results
from stumper.errors import InputError
from tests.reviewers.paying import approved_prizes, batch_up, imported, reported, states


@pytest.fixture
def payments(benchmark, organiser):
    approved_prizes(organiser, benchmark)
    return batch_up(organiser, benchmark)


@pytest.fixture
def take(benchmark, organiser):
    return partial(imported, organiser, benchmark)


def test_paypals_log_is_previewed_with_its_rows_and_then_recorded(
    client, benchmark, organiser, payments
):
    a, b, c = (payment.reference for payment in payments)
    log = f"""\ufeffTransaction Type: Mass Payment

"Payment Amount: $3,703.50 USD in 3 payments"

Transaction ID,Recipient,Unique Identifier,Amount,Fee,Status,Reason Code
T1,x,{a},"$1,234.50\u00a0USD",$1.00 USD,Completed,
T2,x,{a},"$1,234.50\u00a0USD",$1.00 USD,Completed,
T3,x,{b},"$1,234.05\u00a0USD",$1.00 USD,Completed,
T4,x,{c.lower()},"$1.234,50\u00a0USD",$1.00 USD,Denied,RISK_DECLINE
T5,x,OTHER,$5.00 USD,$1.00 USD,Completed,
,,,"$4,942.55 USD",,,
"""
    client.force_login(organiser)
    upload = {"file": SimpleUploadedFile("log.csv", log.encode())}
    url = client.post(reverse("payouts", args=[benchmark.slug]), upload).url
    for send, after in (
        (client.get, ["batched"] * 3),
        (client.post, ["paid", "batched", "failed"]),
        (client.post, ["paid", "batched", "failed"]),
    ):
        found = [(each.row, each.outcome) for each in send(url, follow=True).context["page"]]
        flagged = [(7, "duplicate"), (8, "wrong_amount"), (10, "unknown_id")]
        assert found == [*flagged, (6, "paid"), (9, "failed")]
        assert states(benchmark) == after
    assert LedgerEntry.objects.get(kind="failed").note == "Denied RISK_DECLINE"


def test_the_plain_file_filled_in_is_a_results_file(benchmark, take, payments, tmp_path):
    path = tmp_path / "results.csv"
    header, first, second, third = plain_file(payments[0].batch)
    path.write_text(
        header + first.replace(",,", ",Paid,") + second.replace(",,", ",FAILED,") + third
    )
    assert take(*read_results(path)) == ["paid", "failed", "open"]
    path.write_text("".join(plain_file(payments[0].batch)))
    assert take(*read_results(path)) == ["known", "known", "open"]


@pytest.mark.parametrize(
    ("files", "outcomes", "state"),
    [
        ("Completed:1 | Completed:1", "known", "paid"),
        ("Completed:1 | Completed:2", "duplicate", "paid"),
        ("Completed:1 | Unclaimed:2", "duplicate", "paid"),
        ("paid: paid:", "paid duplicate", "paid"),
        ("Unclaimed:1 Unclaimed:2", "open duplicate", "batched"),
        ("Unclaimed:1 | Completed:1", "paid", "paid"),
        ("Unclaimed:1 | Returned:1 | Unclaimed:1", "known", "failed"),
        ("Completed:1 | Refunded:1", "payment_reversed", "payment_reversed"),
        ("Completed:1 | Refunded:1 | Completed:1", "known", "payment_reversed"),
        ("Refunded:1 Completed:1", "payment_reversed paid", "payment_reversed"),
        ("Completed:1 | Refunded:2", "conflict", "paid"),
        ("Denied:1 Completed:2", "conflict paid", "paid"),
        ("Denied:1 | Completed:2", "conflict", "failed"),
        ("Denied:2 Unclaimed:1", "conflict open", "batched"),
        ("Unclaimed:1 | Denied:2", "conflict", "batched"),
        ("Unclaimed:1 | Unclaimed:2", "duplicate", "batched"),
        ("SUCCESS:1 | ONHOLD:1", "known", "paid"),
        ("Processed:1", "unknown_status", "batched"),
        ("已付:1", "unknown_status", "batched"),
        ("✓:1", "unknown_status", "batched"),
    ],
)
def test_reports_of_one_payment(benchmark, organiser, take, files, outcomes, state):
    """Bars separate files, and each row is status:transaction. `outcomes` are the last file's."""
    approved_prizes(organiser, benchmark, 1)
    [payment] = batch_up(organiser, benchmark)
    read = [[reported(payment, *row.split(":")) for row in f.split()] for f in files.split("|")]
    assert [take(*rows) for rows in read][-1] == outcomes.split()
    assert states(benchmark) == [state]

    entries = LedgerEntry.objects.count()
    for rows in read:
        take(*rows)
    assert LedgerEntry.objects.count() == entries


def test_paying_a_cancelled_id_as_well_as_its_successor_is_a_duplicate(
    benchmark, organiser, take, payments
):
    old = payments[0]
    add_entry(actor=organiser, award=old.award, kind="cancelled", note="Never sent.")
    approve_awards(actor=organiser, benchmark=benchmark, again=True)
    [new] = batch_up(organiser, benchmark)
    assert take(reported(old, "paid"), reported(new, "paid")) == ["duplicate", "paid"]
    assert take(reported(old, "paid")) == ["duplicate"]
    assert totals_of(benchmark.awards.all())["paid"] == 123_450


def test_a_second_transaction_shows_even_if_the_payment_was_entered_by_hand(
    organiser, take, payments
):
    add_entry(actor=organiser, award=payments[0].award, kind="paid")
    found = [take(reported(payments[0], "Completed", each)) for each in ("T1", "T2", "T1")]
    assert found == [["known"], ["duplicate"], ["known"]]


def test_another_benchmarks_ids_are_unknown(outsider, payments):
    elsewhere = outsider.memberships.first().benchmark
    assert imported(outsider, elsewhere, reported(payments[0], "paid")) == ["unknown_id"]


@pytest.mark.parametrize(
    "amount",
    ["5000", "5000.0", "5,000", "5,000.00", "5.000,00", "5 000,00 usd", "$5'000.00 USD", "US$5000"],
)
def test_amounts_are_read_in_any_usual_spelling(amount):
    assert Result(1, "", "", amount).is_for(5000_00, "USD")


@pytest.mark.parametrize(
    "amount",
    ["", "n/a", "50.00", "50,00", "5,000,00", "5000.01", "-5000", "(5000)", "€5000", "5000 EUR"],
)
def test_any_other_sum_is_a_wrong_amount(amount):
    assert not Result(1, "", "", amount).is_for(5000_00, "USD")


def test_the_currency_column_is_checked_and_yen_have_no_cents():
    assert not Result(1, "", "", "5000", "CAD").is_for(5000_00, "USD")
    assert Result(1, "", "", "¥5,000", "jpy").is_for(5000, "JPY")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.csv", "a@example.org,5.00,USD,ST1,Prize,PAYPAL\n", "need the columns"),
        ("r.jsonl", '{"id": "ST1"}\n', "need the columns"),
        ("r.csv", "id,status,amount\n", "no rows"),
        ("r.csv", "", "empty"),
    ],
)
def test_a_file_that_is_not_results_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_results(tmp_path / name)
