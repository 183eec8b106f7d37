import pytest
from django.test import Client

from stumper.accounts.models import ApiToken, hash_token
from tests.grading.lab import Lab


@pytest.fixture
def lab(provider, benchmark, organiser, researcher):
    return Lab(provider, benchmark, organiser, researcher)


@pytest.fixture
def page(client, researcher):
    client.force_login(researcher)
    return client


@pytest.fixture
def api_for(db):
    def client_of(user):
        ApiToken.objects.create(
            user=user, name="Test", scope="write", token_hash=hash_token(f"token{user.pk}")
        )
        return Client(headers={"Authorization": f"Bearer token{user.pk}"})

    return client_of


@pytest.fixture
def api(api_for, researcher):
    return api_for(researcher)
