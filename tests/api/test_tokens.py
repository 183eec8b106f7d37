from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from rest_framework.throttling import UserRateThrottle

from stumper.accounts.actions.members import join_benchmark
from stumper.accounts.actions.profile import create_api_token, revoke_api_token
from stumper.accounts.models import ApiToken, AuditEvent
from tests.factories import make_benchmark


@pytest.fixture
def token(contributor):
    return create_api_token(actor=contributor, name="Laptop", scope="write")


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


def status(client, token, method, path):
    return client.generic(method, path, headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_reaches_no_further_than_its_scope_and_benchmark(client, benchmark, administrator):
    for each in (benchmark, make_benchmark("Other")):
        join_benchmark(actor=administrator, benchmark=each)
    exam, other = "/api/benchmarks/exam/questions/", "/api/benchmarks/other/questions/"
    calls = (("GET", exam), ("POST", exam), ("GET", other), ("GET", "/api/metrics/"))
    for limits, expected in (
        ({"scope": "write"}, [200, 400, 200, 200]),
        ({"scope": "read"}, [200, 403, 200, 200]),
        ({"scope": "metrics"}, [403, 403, 403, 200]),
        ({"scope": "write", "benchmark": benchmark}, [200, 400, 403, 403]),
    ):
        token = create_api_token(actor=administrator, name="Script", **limits)
        assert [status(client, token, *call) for call in calls] == expected
    assert [each["slug"] for each in listing(client, f"Bearer {token}").json()["results"]] == [
        "exam"
    ]


def test_the_page_makes_a_reading_token_that_expires(client, contributor):
    client.force_login(contributor)
    form = client.get(reverse("api-tokens")).context["form"]
    usual = {"scope": form.fields["scope"].choices[0][0], "days": form["days"].initial}
    token = client.post(reverse("api-tokens"), {"name": "Laptop", **usual}).context["token"]
    assert status(client, token, "POST", "/api/benchmarks/exam/questions/") == 403
    assert listing(client, f"Bearer {token}").status_code == 200

    ApiToken.objects.update(expires_at=F("expires_at") - timedelta(days=90))
    assert "expired" in listing(client, f"Bearer {token}").json()["detail"]


def test_a_person_past_the_rate_is_told_when_to_come_back(client, token, organiser, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/minute")
    responses = [listing(client, f"Bearer {token}") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60 and responses[-1].json()["detail"]
    another = create_api_token(actor=organiser, name="Laptop", scope="read")
    assert listing(client, f"Bearer {another}").status_code == 200
