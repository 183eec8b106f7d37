import pytest

from grading.actions.runs import start_run
from stumper.inference.engine import limiter, retries
from stumper.inference.models import Endpoint
from stumper.simulated import simulated_provider
from tests.factories import make_model, make_release


@pytest.fixture
def start(benchmark, organiser, provider):
    """Start a run on sums, a list of Content or a release."""

    def start(questions, model=None, **options):
        if isinstance(questions, int | list):
            questions = make_release(benchmark, organiser, questions)
        model = model or make_model(provider, benchmark)
        return start_run(actor=organiser, release=questions, model=model, **options)

    return start


@pytest.fixture
def capped_model(benchmark, provider):
    def make(max_tokens=None, **caps):
        endpoint = Endpoint.objects.create(name="Capped", base_url=provider.url, **caps)
        return make_model(provider, benchmark, endpoint=endpoint, max_tokens=max_tokens)

    return make


@pytest.fixture
def other_provider():
    with simulated_provider(record=True) as running:
        yield running


@pytest.fixture
def short_waits(monkeypatch):
    for module in (limiter, retries):
        monkeypatch.setattr(module, "backoff", lambda *limits: 0.001)
