import pytest

from curation.search import index_revisions
from tests.sealed.planting import people, questions, runs
from tests.sealed.site import Site


@pytest.fixture
def site(db, provider, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    # A beat's connection cannot see a test's open transaction.
    monkeypatch.setattr("grading.retrieval.leases.BEAT_SECONDS", 600)
    site = Site(provider, tmp_path, monkeypatch)
    people.add_people(site)
    runs.add_models(site)
    questions.write_and_review(site)
    runs.release_and_run(site)
    questions.question_the_keys(site)
    people.pay(site)
    questions.leave_things_unfinished(site)
    runs.add_retrieval(site)
    runs.raise_an_alert(site)
    index_revisions()
    return site
