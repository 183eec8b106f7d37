from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_an_auditor_is_led_to_their_cases_and_the_organiser_sees_the_rate(as_role):
    auditor = as_role("Auditor", viewport={"width": 390, "height": 800})
    auditor.get_by_role("link", name="Notices").click()
    auditor.get_by_role("link", name="Please give the final word").last.click()
    auditor.get_by_label("My objection stands").check()
    press(auditor, "Send")

    unread = auditor.get_by_role("listitem").filter(has_text="With the auditor")
    unread.get_by_role("link").first.click()
    auditor.get_by_label("No, I object").check()
    press(auditor, "Send")
    expect(auditor.get_by_role("alert")).to_contain_text("Say what is wrong")
    auditor.get_by_label("Reasons").fill("The key is off by $2$.")
    press(auditor, "Send")
    unread.get_by_role("link").click()
    press(auditor, "Decline")
    expect(auditor.get_by_text("Nothing is waiting for you")).to_be_visible()

    organiser = as_role("Organiser")
    for link in ("Quality", "Audits", "Audit of"):
        organiser.get_by_role("link", name=link).first.click()
    expect(organiser.get_by_text("9 of 10")).to_be_visible()
    expect(organiser.locator(".figures")).to_contain_text("33.3%")
