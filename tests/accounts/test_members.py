from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from stumper.accounts.access import benchmarks_for, benchmarks_to_join, find_invitation, roles_of
from stumper.accounts.actions.benchmarks import update_benchmark
from stumper.accounts.actions.members import (
    accept_invitation,
    create_invitation,
    join_benchmark,
    revoke_invitation,
    set_roles,
)
from stumper.accounts.audit import events_of
from stumper.accounts.models import Invitation, Role
from stumper.errors import InputError
from tests.factories import make_member, make_user
from tests.racing import race, successes

BELOW_ORGANISER = [role for role in Role if role != Role.ORGANISER]


def invite(organiser, benchmark, role=Role.REVIEWER, uses=1):
    token = create_invitation(actor=organiser, benchmark=benchmark, role=role, uses=uses, days=7)
    return token, find_invitation(token)


def test_a_person_gets_exactly_the_roles_given_and_it_is_logged(benchmark, organiser, contributor):
    roles = [Role.REVIEWER, Role.RESEARCHER]
    set_roles(actor=organiser, benchmark=benchmark, user=contributor, roles=roles)
    assert roles_of(contributor, benchmark) == {"reviewer", "researcher"}
    [event] = events_of(benchmark)
    assert (event.actor, event.detail["roles"]) == (organiser, ["researcher", "reviewer"])

    set_roles(actor=organiser, benchmark=benchmark, user=contributor, roles=[])
    assert not benchmarks_for(contributor)


def test_an_unknown_role_is_refused(benchmark, organiser, contributor):
    with pytest.raises(InputError, match="'owner'"):
        set_roles(actor=organiser, benchmark=benchmark, user=contributor, roles=["owner"])
    with pytest.raises(InputError, match="'owner'"):
        invite(organiser, benchmark, "owner")
    assert roles_of(contributor, benchmark) == {"contributor"}


def test_only_its_own_organisers_manage_a_benchmark(benchmark, organiser, outsider, administrator):
    _, invitation = invite(organiser, benchmark)
    for actor in (make_member(benchmark, *BELOW_ORGANISER), outsider, administrator):
        for action in (
            partial(set_roles, benchmark=benchmark, user=actor, roles=[Role.ORGANISER]),
            partial(create_invitation, benchmark=benchmark, role=Role.ORGANISER, uses=1, days=1),
            partial(revoke_invitation, invitation=invitation),
            partial(update_benchmark, benchmark=benchmark, is_open=True),
        ):
            with pytest.raises(PermissionDenied):
                action(actor=actor)


def test_the_last_organiser_cannot_step_down(benchmark, organiser):
    step_down = partial(set_roles, actor=organiser, benchmark=benchmark, user=organiser, roles=[])
    with pytest.raises(InputError, match="needs an organiser"):
        step_down()
    assert roles_of(organiser, benchmark) == {"organiser"}

    make_member(benchmark, Role.ORGANISER)
    step_down()
    assert not roles_of(organiser, benchmark)


@pytest.mark.django_db(transaction=True)
def test_organisers_who_all_step_down_at_once_leave_one(benchmark):
    people = [make_member(benchmark, Role.ORGANISER) for _ in range(4)]
    race(*(partial(set_roles, actor=p, benchmark=benchmark, user=p, roles=[]) for p in people))
    assert benchmark.memberships.count() == 1


def test_only_an_open_benchmark_can_be_joined_and_only_as_a_contributor(benchmark, organiser):
    stranger = make_user()
    assert not benchmarks_to_join(stranger)
    with pytest.raises(PermissionDenied):
        join_benchmark(actor=stranger, benchmark=benchmark)

    update_benchmark(actor=organiser, benchmark=benchmark, is_open=True)
    [offered] = benchmarks_to_join(stranger)
    join_benchmark(actor=stranger, benchmark=offered)
    assert roles_of(stranger, benchmark) == {"contributor"}


def test_the_administrator_joins_as_an_organiser_and_leaves_a_trace(benchmark, administrator):
    assert not benchmarks_for(administrator)
    join_benchmark(actor=administrator, benchmark=benchmark)
    assert roles_of(administrator, benchmark) == {"organiser"}
    assert events_of(benchmark).get().actor == administrator


def test_an_invitation_gives_its_role_until_it_is_used_up(benchmark, organiser):
    token, invitation = invite(organiser, benchmark, uses=2)
    first, second, third = (make_user() for _ in range(3))
    for person in (first, first, second):
        accept_invitation(actor=person, invitation=invitation)
    with pytest.raises(InputError, match="used up"):
        accept_invitation(actor=third, invitation=invitation)

    held = [roles_of(person, benchmark) for person in (first, second, third)]
    assert held == [{"reviewer"}, {"reviewer"}, set()]
    assert find_invitation(token) is None
    assert token not in str([*Invitation.objects.values(), *benchmark.events.values()])


@pytest.mark.parametrize("end", ["expired", "revoked", "its maker stepped down"])
def test_an_invitation_that_has_ended_lets_nobody_in(benchmark, organiser, end):
    token, invitation = invite(organiser, benchmark)
    if end == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif end == "revoked":
        revoke_invitation(actor=organiser, invitation=invitation)
    else:
        other = make_member(benchmark, Role.ORGANISER)
        set_roles(actor=other, benchmark=benchmark, user=organiser, roles=[Role.CONTRIBUTOR])

    assert find_invitation(token) is None
    with pytest.raises(InputError):
        accept_invitation(actor=make_user(), invitation=invitation)


def test_a_removed_member_cannot_return_by_the_link_that_they_used(benchmark, organiser):
    _, invitation = invite(organiser, benchmark, uses=50)
    person = make_user()
    accept_invitation(actor=person, invitation=invitation)
    set_roles(actor=organiser, benchmark=benchmark, user=person, roles=[])

    with pytest.raises(InputError, match="used this invitation before"):
        accept_invitation(actor=person, invitation=invitation)
    assert not roles_of(person, benchmark)

    accept_invitation(actor=person, invitation=invite(organiser, benchmark)[1])
    assert roles_of(person, benchmark) == {"reviewer"}


@pytest.mark.django_db(transaction=True)
def test_a_rush_on_an_invitation_never_exceeds_its_uses(benchmark, organiser):
    _, invitation = invite(organiser, benchmark, uses=2)
    accept = partial(accept_invitation, invitation=invitation)
    assert len(successes(race(*(partial(accept, actor=make_user()) for _ in range(6))))) == 2
    assert benchmark.memberships.filter(role=Role.REVIEWER).count() == 2


@pytest.mark.django_db(transaction=True)
def test_links_to_one_role_opened_at_once_give_it_once(benchmark, organiser):
    accept = partial(accept_invitation, actor=make_user())
    race(*(partial(accept, invitation=invite(organiser, benchmark)[1]) for _ in range(4)))
    assert Invitation.objects.filter(uses_left=0).count() == 1
