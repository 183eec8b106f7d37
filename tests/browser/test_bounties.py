"""The organiser's day, from the ranking to the imported results, and a contributor's statement."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.steps import PHONE, fits_a_phone, follow, press, sees

ADDRESS = "winner@example.org"


def rank_and_award(page):
    """Return who now has the first prize."""
    follow(page, "Prizes")
    last = page.locator("tbody tr").last
    link, winner = last.get_by_role("link").get_attribute("href"), last.locator("div").inner_text()
    last.get_by_role("spinbutton").fill("1")
    last.get_by_role("button", name="Move").click()
    expect(page.locator("tbody a").first).to_have_attribute("href", link)
    sees(page, "20,000.00 USD to")
    press(page, "Award prizes")
    press(page, "Approve all")
    sees(page, "They can now go into a batch")
    return re.match(r"Contributor \w", winner)[0]


def download_batch(page):
    follow(page, "Payouts")
    press(page, "Make a PayPal batch")
    with page.expect_download() as download:
        follow(page, "Download for PayPal")
    return list(csv.reader(download.value.path().read_text().splitlines()))


def import_results(page, path):
    follow(page, "All payouts")
    page.get_by_label("Results file").set_input_files(path)
    press(page, "Preview the results")
    expect(page.locator("tbody tr").first).to_contain_text("Duplicate payment")
    press(page, "Record the results")
    sees(page, "1 flagged row did not change the ledger")


def test_prizes_go_from_the_ranking_to_a_paid_statement(as_role, tmp_path):
    organiser = as_role("Organiser")
    winner = as_role(rank_and_award(organiser), viewport=PHONE)
    follow(winner, "Prizes")
    account = winner.get_by_role("textbox", name="Account")
    winner.get_by_label("Pay me by").select_option("paypal")
    account.fill("not an address")
    press(winner, "Save payout details")
    sees(winner, "Give the e-mail address")
    expect(account).to_have_value("not an address")
    account.fill(ADDRESS)
    press(winner, "Save payout details")
    sees(winner, "Payout details saved.")

    first, second, *_ = (row for row in download_batch(organiser) if row[0] == ADDRESS)
    assert first[1:3] == ["5000.00", "USD"]
    path = tmp_path / "results.csv"
    path.write_text(
        "Transaction ID,Unique Identifier,Amount,Status\n"
        f"T1,{first[3]},{first[1]},Completed\nT2,{first[3]},{first[1]},Completed\n"
        f"T3,{second[3]},{second[1]},Denied\n"
    )
    for _ in range(2):
        import_results(organiser, path)
    expect(organiser.locator(".figures")).to_contain_text("Already recorded2")

    winner.reload()
    expect(winner.locator(".figures")).to_contain_text("Paid5,000.00 USD")
    sees(winner, "Payment failed")
    assert fits_a_phone(winner)
