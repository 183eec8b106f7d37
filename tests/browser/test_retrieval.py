"""A data set goes from its upload to a reranker table, through the site's own worker."""

import shutil

from playwright.sync_api import expect

from tests.browser.steps import fill, follow, press, sees
from tests.grading.retrieval.lab import write_folder


def test_a_reranker_is_cancelled_resumed_and_tabled(as_role, provider, tmp_path):
    page = as_role("Organiser")
    home = page.url
    follow(page, "Endpoints")
    follow(page, "Add an endpoint")
    fill(page, {"Name": "Test provider", "Base URL": provider.url})
    press(page, "Save endpoint")
    follow(page, "Endpoints")
    follow(page, "Retrieval models")
    page.get_by_label("Kind").select_option("rerank")
    page.get_by_label("Endpoint", exact=True).select_option(label="Test provider")
    fill(page, {"Model id": "second"})
    press(page, "Add the model")

    page.goto(home)
    follow(page, "Retrieval")
    follow(page, "Import a data set")
    folder = write_folder(tmp_path / "beir")
    fill(page, {"Name": "Topics"})
    page.get_by_label("Open: ").check()
    page.get_by_label("A zip of its").set_input_files(shutil.make_archive(folder, "zip", folder))
    press(page, "Import")
    follow(page, "New run")
    page.get_by_label("Model", exact=True).select_option(
        label="second · Rerank endpoint (Cohere, Jina, vLLM, llama.cpp)"
    )
    provider.options.hold = lambda body: True
    press(page, "Start")
    sees(page, "0 of 16")
    press(page, "Cancel run")
    sees(page, "This run has no score")
    provider.options.hold = None
    press(page, "Resume")
    sees(page, "Complete")
    follow(page, "See the reranker table")
    follow(page, "Total seconds")
    expect(page.get_by_role("rowheader")).to_have_text(["second", "No reranking (BM25)"])
