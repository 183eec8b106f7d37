"""A researcher's pages, in the demo."""

import json

from playwright.sync_api import expect

from tests.browser.steps import PHONE, fits_a_phone


def test_a_researcher_judges_again_audits_overrules_imports_and_compares(as_role, tmp_path):
    page = as_role("Researcher", viewport=PHONE)

    def go(role, name):
        page.get_by_role(role, name=name).first.click()
        page.wait_for_load_state()
        assert fits_a_phone(page), page.url

    go("link", "Results")
    go("link", "sim-small")
    with page.expect_download() as download:
        page.get_by_role("link", name="HLE predictions JSON").click()
    predictions = tmp_path / "predictions.json"
    download.value.save_as(predictions)
    size = len(json.loads(predictions.read_text()))

    go("link", "Judge again")
    page.get_by_label("Send every answer to the judge").check()
    go("button", "Judge the replies")
    expect(page.get_by_role("link", name=f"{size} by judge model")).to_be_visible()

    go("link", "Audits")
    page.get_by_label("Verdicts to draw").fill("1")
    go("button", "Draw a sample")
    go("button", "Right")  # This model is never right, and the judge said so.
    expect(page.locator(".figures")).to_contain_text("False rejects100.0%")

    page.locator("tbody a").click()
    page.get_by_label("Reason for overruling").fill("The audit found it right.")
    go("button", "Mark right")
    expect(page.get_by_text("Marked right.")).to_be_visible()

    go("link", "Runs")
    go("link", "Import predictions")
    page.get_by_label("Predictions").set_input_files(predictions)
    page.get_by_label("Model’s name").fill("Elsewhere")
    go("button", "Import and judge")
    expect(page.locator(".figures")).to_contain_text(f"0 right of {size} scored")

    go("link", "Results")
    row = page.get_by_role("row").filter(has_text="sim-small")
    expect(row).to_contain_text("Screening panel")
    expect(row).to_contain_text("1 marked by hand")
    expect(page.get_by_text("These runs had different prompts")).to_be_visible()

    go("link", "Side by side")
    expect(page.get_by_role("link", name="First better: 1")).to_be_visible()
