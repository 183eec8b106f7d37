import pytest
from rest_framework.test import APIClient

from curation.actions.screening import choose_models
from stumper.accounts.actions.profile import create_api_token
from stumper.openapi.schema import document
from tests.api.conformance import check
from tests.factories import make_model


class Api:
    """Calls as a person's Bearer token. A path without a leading slash is in the benchmark."""

    def __init__(self, user):
        document()  # Now, so that no count of queries includes its own.
        self.client = APIClient(enforce_csrf_checks=True)
        if user:
            token = create_api_token(actor=user, name="Test", scope="write")
            self.client.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")

    def __call__(self, method, path, body=None, **options):
        path = path if path.startswith(("/", "http")) else f"/api/benchmarks/exam/{path}"
        if method != "GET" and "content_type" not in options:
            options.setdefault("format", "json")
        response = getattr(self.client, method.lower())(path, body, **options)
        check(response)
        return response


@pytest.fixture
def api(db):
    return Api


@pytest.fixture
def model(provider, benchmark, organiser):
    """On the panel, approved, and always wrong."""
    provider.options.accuracy = 0
    model = make_model(provider, sees_images=True, input_price=1, output_price=2)
    choose_models(actor=organiser, benchmark=benchmark, panel=[model], judge=None)
    return model
