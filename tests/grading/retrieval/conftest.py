import pytest

from tests.api.conftest import Api
from tests.grading.retrieval.lab import make_dataset


@pytest.fixture(autouse=True)
def _own_cache(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    # A beat's connection cannot see a test's open transaction.
    monkeypatch.setattr("grading.retrieval.leases.BEAT_SECONDS", 600)


@pytest.fixture
def api(db):
    return Api


@pytest.fixture
def public(benchmark, organiser, tmp_path):
    return make_dataset(benchmark, organiser, tmp_path, name="Public", groups=["legal"])


@pytest.fixture
def private(benchmark, organiser, tmp_path):
    return make_dataset(benchmark, organiser, tmp_path, name="Held out", is_private=True)
