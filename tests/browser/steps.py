"""What a person does with a mouse, and what they should find."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 700}
FAULTS = """async (options) => {
    const {violations} = await axe.run({resultTypes: ["violations"], ...options});
    return violations.flatMap(v => v.nodes.map(n => `${v.impact}, ${v.id}: ${n.html}`));
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def sees(page, text):
    expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def fits_a_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def axe_findings(page):
    """Of any gravity. Only the colours differ in the dark, so only they are checked again."""
    page.wait_for_load_state()
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(FAULTS, {})
    page.emulate_media(color_scheme="dark")
    found += page.evaluate(FAULTS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.emulate_media(color_scheme="light")
    return [f"{page.url}: {finding}" for finding in found]
