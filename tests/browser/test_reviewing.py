"""A reviewer's day and an organiser's, on the demo site."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.browser.steps import axe_findings, follow, press, sees


def state_credentials(page):
    follow(page, "Reviews", "Credentials and conflicts")
    page.get_by_label("Highest degree").fill("PhD in topology")
    page.get_by_label("Subjects").fill("topology, mathematics")
    press(page, "Save")
    sees(page, "Awaiting confirmation")


def change_settings(page, *labels):
    follow(page, "Settings", "Review")
    for label in labels:
        page.get_by_label(label).check()
    press(page, "Save")
    sees(page, "Settings saved.")


def test_a_day_of_reviewing_assigning_and_deciding(as_role):
    organiser, reviewer = as_role("Organiser"), as_role("Reviewer")
    change_settings(organiser, "Solve first", "Only reviewers whose degree")
    state_credentials(reviewer)
    declare_a_conflict(reviewer)
    confirm_and_assign(organiser)
    review(reviewer)
    decide(organiser)


def declare_a_conflict(page):
    page.get_by_label("E-mail address or institution").fill("Old College")
    press(page, "Declare conflict")
    sees(page, "Conflict declared.")


def review(page):
    follow(page, "Your queue")
    sees(page, "You have 2 to finish.")
    press(page, "Carry on reviewing")
    sees(page, "Solve it first")
    expect(page.locator("main")).not_to_contain_text("Rationale")
    press(page, "I cannot solve it")
    sees(page, "Rationale")
    assert axe_findings(page) == []
    first = page.url

    page.wait_for_load_state()
    page.keyboard.type("4vfA fine one, but 2 units are missing.")
    sees(page, "Draft saved.")
    page.get_by_label("Your comment").fill("Is this in SI units?")
    press(page, "Post comment")
    sees(page, "Draft restored.")
    expect(page.get_by_label("4 · Great")).to_be_checked()
    expect(page.get_by_label("I verified the rationale")).to_be_checked()
    expect(page.get_by_label("Feedback to the author")).to_have_value(re.compile("^A fine one"))

    page.wait_for_load_state()
    page.keyboard.press("Control+Enter")
    sees(page, "Review saved.")
    sees(page, "Solve it first")
    press(page, "Decline: not my field, or a conflict")
    sees(page, "Declined.")
    page.goto(first)
    sees(page, "rationale verified")
    sees(page, "Is this in SI units?")


def confirm_and_assign(page):
    follow(page, "Reviews", "Reviewers")
    sees(page, "PhD in topology")
    press(page, "Confirm")
    sees(page, "Reviewer is confirmed.")

    follow(page, "Assign")
    page.get_by_label("Most unfinished reviews").fill("2")
    page.get_by_label("outside its field").check()
    press(page, "Preview")
    press(page, "Assign 2 reviews")
    sees(page, "Reviews assigned: 2.")


def decide(page):
    follow(page, "Decide")
    page.wait_for_load_state()
    page.get_by_label("Tick all on this page").check()
    count = page.locator("[name=shown]:checked").count()
    question = page.locator("tbody a").first.get_attribute("href")
    page.get_by_label("Decision").select_option("Reject")
    press(page, "Preview")
    sees(page, "Say why")
    page.get_by_label("Message to the authors").fill("Out of scope.\nSorry.")
    press(page, "Preview")
    sees(page, f"Reject: {count} question")
    press(page, "Confirm")
    sees(page, "No question awaits your decision.")

    page.goto(urljoin(page.url, question))
    sees(page, "Out of scope.")
    page.get_by_text("Reverse the last decision").click()
    page.get_by_label("Why, for the author").fill("It is in scope after all.")
    press(page, "Reverse")
    sees(page, "Awaiting approval")
