import pytest
from django.urls import reverse

from stumper.accounts.audit import record
from tests.accounts.signing_in import sign_in
from tests.api.conftest import Api
from tests.factories import make_question


def shown(client, user, **filters):
    client.force_login(user)
    return client.get(reverse("audit-log", args=["exam"]), filters).context


def test_the_log_is_filtered_and_paged(client, benchmark, organiser, reviewer, outsider):
    for number in range(60):
        record(reviewer, "test.counted", benchmark, number=number)
    record(organiser, "test.counted", benchmark)
    record(reviewer, "other.counted", benchmark)
    record(reviewer, "test.counted", outsider.memberships.first().benchmark)

    filters = {"kind": "Test.", "actor": reviewer.email}
    first = shown(client, organiser, **filters)
    second = shown(client, organiser, before=first["older"], **filters)
    numbers = [event["detail"]["number"] for event in first["events"] + second["events"]]
    assert numbers == [*reversed(range(60))] and not second["older"]
    assert len(Api(organiser)("GET", "events/", filters).json()["results"]) == 60
    assert Api(organiser)("GET", "events/", {"before": "x"}).status_code == 400


def test_it_shows_no_score_nor_who_reviews_an_organisers_own_question(
    client, benchmark, organiser, contributor, reviewer
):
    own, others = (make_question(benchmark, author) for author in (organiser, contributor))
    for question in (own, others):
        record(reviewer, "review.submitted", question, score=5)
    record(None, "assignment.lapsed", own, reviewer=reviewer.pk)

    events = [e for e in shown(client, organiser)["events"] if e["kind"] != "question.created"]
    assert [(e["subject"], e["detail"]) for e in events] == [(f"question:{others.pk}", {})]


@pytest.mark.parametrize("who", ["researcher", "outsider", "administrator"])
def test_only_organisers_read_it(client, benchmark, who, request):
    user = request.getfixturevalue(who)
    client.force_login(user)
    assert client.get(reverse("audit-log", args=["exam"])).status_code == 404
    assert Api(user)("GET", "events/").status_code == 404


def test_the_administrator_reads_who_signed_in_and_no_benchmarks_events(
    client, benchmark, organiser, administrator
):
    record(organiser, "roles.set", benchmark)
    sign_in(client, organiser)
    assert client.get(reverse("site-log")).status_code == 404
    client.force_login(administrator)
    [event] = client.get(reverse("site-log")).context["events"]
    assert (event["kind"], event["actor"]) == ("account.signed_in", organiser.name)
