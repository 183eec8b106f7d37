import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from curation.actions.screening import screen_question
from stumper.accounts.access import find_invitation, is_vouched_for, roles_of
from stumper.accounts.actions import members
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.api.conftest import Api
from tests.factories import make_benchmark, make_member, make_question, make_user


def suspend(organiser, benchmark, user):
    members.suspend_member(actor=organiser, benchmark=benchmark, user=user, reason="Copied work.")


def test_a_suspended_person_is_told_why_and_can_do_nothing_there(client, benchmark, organiser):
    user = make_member(benchmark, Role.CONTRIBUTOR, Role.REVIEWER)
    make_benchmark("Elsewhere").memberships.create(user=user, role=Role.CONTRIBUTOR)
    question = make_question(benchmark, user)
    client.force_login(organiser)
    client.post(reverse("person-suspend", args=["exam", user.pk]), {"reason": "Copied work."})
    assert "Copied work." in client.get(reverse("people", args=["exam"])).text

    client.force_login(user)
    for page in (client.get("/b/exam/"), Api(user)("GET", f"questions/{question.pk}/")):
        assert (page.status_code, "Copied work." in page.text) == (403, True)
    assert "Copied work." in client.get("/").text
    assert client.get("/b/elsewhere/").status_code == 200
    with pytest.raises(PermissionDenied):
        screen_question(actor=user, question=question)

    client.force_login(organiser)
    client.post(reverse("person-reinstate", args=["exam", user.pk]))
    assert roles_of(user, benchmark) == {Role.CONTRIBUTOR, Role.REVIEWER}


def test_no_door_lets_a_suspended_person_back_in(benchmark, organiser, contributor):
    suspend(organiser, benchmark, contributor)
    benchmark.is_open = True
    link = {"role": Role.CONTRIBUTOR, "uses": 1, "days": 1}
    token = members.create_invitation(actor=organiser, benchmark=benchmark, **link)
    with pytest.raises(InputError, match="suspended"):
        members.join_benchmark(actor=contributor, benchmark=benchmark)
    with pytest.raises(InputError, match="suspended"):
        members.accept_invitation(actor=contributor, invitation=find_invitation(token))


def test_being_reinstated_is_no_invitation(benchmark, organiser):
    benchmark.is_open, user = True, make_user()
    members.join_benchmark(actor=user, benchmark=benchmark)
    call, path = Api(organiser), f"people/{user.pk}/suspension/"
    assert call("PUT", path, {"reason": "Spam."}).status_code == 204
    assert [each["suspended"] for each in call("GET", "people/").json()["results"]] == [False, True]
    assert [call("DELETE", path).status_code for _ in range(2)] == [204, 400]
    assert roles_of(user, benchmark) == {Role.CONTRIBUTOR}
    assert not is_vouched_for(user, benchmark)


def test_only_an_organiser_suspends_and_never_an_organiser(
    benchmark, organiser, contributor, outsider
):
    with pytest.raises(PermissionDenied):
        suspend(outsider, benchmark, contributor)
    with pytest.raises(InputError, match="organiser cannot"):
        suspend(organiser, benchmark, organiser)
