"""One question goes the whole way, through the hands of five people with no mouse."""

import csv
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.keyboard import attach, fill, follow, press, select, tick
from tests.browser.sites import new_site
from tests.browser.steps import axe_findings, sees

PASSWORD = "a long enough password"
QUESTION = "How many **edges** has the graph $K_{3,4}$ in the figure?"


@pytest.fixture
def setup_link(browser, tmp_path):
    with new_site(tmp_path) as link:
        yield link


def set_up(page, link):
    page.goto(link)
    name = {"Your name": "Organiser", "Name of your first benchmark": "Exam"}
    fill(page, {**name, "E-mail address": "organiser@example.org", "Password": PASSWORD})
    press(page, "Create the site")
    sees(page, "Get ready for questions")
    assert page.request.get(link).status == 404


def add_models(page, provider):
    follow(page, "Add an endpoint and a model")
    follow(page, "Add an endpoint")
    fill(page, {"Name": "Test provider", "Base URL": provider.url})
    press(page, "Save endpoint")
    for model in ("weak", "strong"):
        if model == "strong":
            follow(page, "Add a model")
        fill(page, {"Model id": model})
        tick(page.get_by_label("It can see images"))
        press(page, "Save model")
    press(page, "Try it", exact=False)
    sees(page, "It works")

    follow(page, "a benchmark’s")
    follow(page, "Settings")
    follow(page, "Models")
    tick(page.get_by_role("group", name="Screening panel").get_by_label("weak"))
    select(page, "Judge", "strong")
    press(page, "Save models")
    sees(page, "Models saved.")


def invite(organiser, page, role):
    select(organiser, "Role", role)
    press(organiser, "Make a link")
    page.goto(organiser.locator("#secret").inner_text())
    follow(page, "Create an account")
    assert role != "Contributor" or axe_findings(page) == []
    email = f"{role.split()[0]}@example.org".lower()
    fill(page, {"Your name": f"The {role}", "Email": email, "Password": PASSWORD})
    press(page, "Sign Up")
    press(page, "Accept the invitation")
    sees(page, "Welcome to Exam.")
    return page


def write(page, picture, provider):
    follow(page, "Write a question")
    fill(page, {"Question": QUESTION, "Answer": "12", "Rationale": r"\(3 \times 4 = 12\)."})
    expect(page.locator("#preview .katex")).to_have_count(2)
    attach(page, "Image", picture)
    fill(page, {"Subject": "Graph theory"})
    press(page, "Save and screen")

    sees(page, "This field is required.")
    expect(page.get_by_label("Question", exact=True)).to_have_value(QUESTION)
    assert axe_findings(page) == []
    select(page, "Category", "Math")
    provider.options.hold = lambda body: True
    press(page, "Save and screen")
    sees(page, "Waiting for the model")
    provider.options.hold = None
    sees(page, "with 80% confidence")
    press(page, "Submit for review")
    expect(page.locator("img.picture")).to_have_js_property("naturalWidth", 64)


def review(page, score, feedback=""):
    follow(page, "Home")
    press(page, "review", exact=False)
    expect(page.locator("img.picture")).to_have_js_property("naturalWidth", 64)
    expect(page.locator("main")).not_to_contain_text("The Contributor")
    tick(page.get_by_label(score))
    fill(page, {"Feedback to the author": feedback, "Private note": "For our eyes only."})
    press(page, "Save and next")
    sees(page, "Review saved.")


def revise(page):
    follow(page, "Home")
    follow(page, "How many edges", exact=False)
    sees(page, "Say that it is complete bipartite.")
    expect(page.locator("main")).not_to_contain_text("For our eyes only")
    expect(page.locator("main")).not_to_contain_text("The Reviewer")
    follow(page, "Revise")
    fill(page, {"Question": QUESTION.replace("graph", "complete bipartite graph")})
    press(page, "Save and screen")
    press(page, "Submit for review")


def approve_pay_and_release(page):
    follow(page, "Home")
    follow(page, "How many edges", exact=False)
    press(page, "Accept")
    follow(page, "Prizes")
    press(page, "Award prizes")
    follow(page, "5,000.00 USD", exact=False)
    fill(page, {"Note": "Transfer 1"})
    press(page, "Enter in the ledger")
    follow(page, "Releases")
    follow(page, "Seal a release")
    press(page, "Preview")
    press(page, "Seal release")
    sees(page, "Release v1 is sealed.")


def report_an_error(page):
    follow(page, "Attempts")
    follow(page, "How many edges", exact=False)
    follow(page, "Report an error")
    tick(page.get_by_label("Ambiguous"))
    fill(page, {"Evidence": "The figure shows no graph."})
    press(page, "Send the report")
    sees(page, "Your claim")


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_question_goes_from_an_empty_site_to_exported_results(
    setup_link, new_page, provider, tmp_path
):
    answers = {"weak": "Answer: 7\nConfidence: 80%", "strong": "Answer: 12\nConfidence: 90%"}
    provider.options.answer = lambda model, text: answers[model] if "edges" in text else None
    Image.new("RGB", (64, 48), "teal").save(tmp_path / "graph.png")

    organiser = new_page()
    set_up(organiser, setup_link)
    add_models(organiser, provider)
    follow(organiser, "People")
    author, reviewer, senior, researcher = (
        invite(organiser, new_page(), role)
        for role in ("Contributor", "Reviewer", "Senior reviewer", "Researcher")
    )

    write(author, tmp_path / "graph.png", provider)
    assert "data:image/png;base64," in json.dumps(provider.requests[-1])
    assert researcher.request.get(author.url).status == 404
    review(reviewer, "2 · Some revisions", "Say that it is complete bipartite.")
    revise(author)
    review(reviewer, "4 · Great")
    review(senior, "5 · Okay to include")
    approve_pay_and_release(organiser)

    follow(author, "Prizes")
    expect(author.locator(".figures")).to_contain_text("Owed0.00 USD")
    expect(author.locator(".figures")).to_contain_text("Paid5,000.00 USD")

    follow(researcher, "Home")
    follow(researcher, "Run a model")
    select(researcher, "Model", "strong")
    press(researcher, "Start run")
    expect(researcher.get_by_role("img", name="Reliability diagram")).to_be_visible()
    expect(researcher.locator(".figures").first).to_contain_text("Accuracy100.0%")
    expect(researcher.locator(".figures").first).to_contain_text("RMS calibration error10.0%")
    [row] = csv.DictReader(downloaded(researcher, "CSV").splitlines(keepends=True))
    assert (row["correct"], row["answer"], float(row["confidence"])) == ("1", "12", 90)
    [entry] = json.loads(downloaded(researcher, "HLE judged JSON")).values()
    assert entry["judge_response"]["correct"] == "yes"
    report_an_error(researcher)
