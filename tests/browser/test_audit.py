from playwright.sync_api import expect

from tests.browser.steps import PHONE, axe_findings, follow, press


def test_an_auditor_is_led_to_their_cases_and_the_organiser_sees_the_rate(as_role):
    auditor = as_role("Auditor", viewport=PHONE)
    auditor.get_by_role("link", name="Notices").click()
    auditor.get_by_role("link", name="Please give the final word").last.click()
    auditor.get_by_label("My objection stands").check()
    press(auditor, "Send")

    unread = auditor.get_by_role("listitem").filter(has_text="With the auditor")
    unread.get_by_role("link").first.click()
    auditor.get_by_label("No, I object").check()
    press(auditor, "Send")
    expect(auditor.get_by_role("alert")).to_contain_text("Say what is wrong")
    assert axe_findings(auditor) == []
    auditor.get_by_label("Reasons").fill("The key is off by $2$.")
    press(auditor, "Send")
    unread.get_by_role("link").click()
    auditor.get_by_role("button", name="Decline").click()
    expect(auditor.get_by_text("Nothing is waiting for you")).to_be_visible()

    organiser = as_role("Organiser")
    follow(organiser, "Reviews", "Audits")
    organiser.get_by_role("link", name="Audit of").click()
    expect(organiser.get_by_text("9 of 10")).to_be_visible()
    expect(organiser.locator(".figures")).to_contain_text("33.3%")
