import pytest

from stumper.accounts.actions.profile import create_api_token, revoke_api_token
from stumper.accounts.models import ApiToken, AuditEvent


@pytest.fixture
def token(contributor):
    return create_api_token(actor=contributor, name="Laptop")


def listing(client, header):
    return client.get("/api/benchmarks/", headers={"Authorization": header})


def test_a_token_acts_as_its_owner_and_is_not_stored(client, token, organiser, outsider):
    assert listing(client, f"Bearer {token}").json()["results"] == [
        {"slug": "exam", "name": "Exam", "roles": ["contributor"]}
    ]
    assert token not in str([*ApiToken.objects.values(), *AuditEvent.objects.values()])


def test_only_its_owner_revokes_a_token(client, token, contributor, organiser):
    for actor, status in ((organiser, 200), (contributor, 401)):
        revoke_api_token(actor=actor, token_id=ApiToken.objects.get().pk)
        assert listing(client, f"Bearer {token}").status_code == status


def test_a_deactivated_persons_token_stops_working(client, token, contributor):
    contributor.is_active = False
    contributor.save()
    assert listing(client, f"Bearer {token}").status_code == 401


def test_nothing_but_the_token_itself_opens_the_api(client, token, contributor):
    client.force_login(contributor)
    stored = ApiToken.objects.get().token_hash
    for header in ("", "Bearer", f"Bearer {stored}", f"Bearer {token} x", "Bearer é", token):
        response = listing(client, header)
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_path_without_its_slash_is_refused_and_not_turned_into_a_get(api, contributor):
    response = api(contributor)("POST", "questions", {})
    assert (response.status_code, "slash" in response.json()["detail"]) == (404, True)


def test_an_export_is_given_whatever_type_the_client_asks_for(api, contributor):
    assert api(contributor)("GET", "questions/export/", HTTP_ACCEPT="text/csv").status_code == 200
