"""A benchmark's members and invitations."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from rest_framework.response import Response

from stumper.accounts import access
from stumper.accounts.access import benchmark_view
from stumper.accounts.actions import members
from stumper.accounts.api import ApiRequest
from stumper.accounts.forms import InvitationForm, RolesForm, SuspensionForm
from stumper.accounts.models import Benchmark, Role, User
from stumper.rest import Page, delete, form_of, get, page_of, post, put, route, shaped


class Person(TypedDict):
    id: int
    name: str
    email: str
    affiliation: str
    roles: list[Role]
    suspended: bool


class Invitation(TypedDict):
    id: int
    role: Role
    uses_left: int
    expires_at: datetime


class Link(TypedDict):
    link: Annotated[str, "It is shown only once."]


class NewRolesForm(RolesForm):
    def clean_roles(self) -> Any:
        """An empty body must not remove the person."""
        if self.data.get("roles") is None:
            raise forms.ValidationError("Give their roles, or an empty list to remove them.")
        return self.cleaned_data["roles"]


@route(get("List the members, and those who are suspended", Page[Person]))
@benchmark_view(Role.ORGANISER)
def people(request: ApiRequest, benchmark: Benchmark) -> Response:
    suspended = set(benchmark.suspensions.values_list("user", flat=True))
    held = Prefetch("memberships", benchmark.memberships.order_by("role"))

    def describe(user: User) -> dict[str, Any]:
        roles = [membership.role for membership in user.memberships.all()]
        return shaped(Person, user, roles=roles, suspended=user.pk in suspended)

    return page_of(request, access.people_of(benchmark).prefetch_related(held), describe)


@route(put("Set a member’s roles", NewRolesForm, None))
@benchmark_view(Role.ORGANISER)
def roles(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = get_object_or_404(access.members_of(benchmark), pk=pk)
    members.set_roles(
        actor=request.user, benchmark=benchmark, user=user, **form_of(request).cleaned_data
    )
    return Response()


@route(put("Suspend a member", SuspensionForm, None), delete("Reinstate a member", gives=None))
@benchmark_view(Role.ORGANISER)
def suspension(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = get_object_or_404(access.people_of(benchmark), pk=pk)
    if request.method == "PUT":
        values = form_of(request).cleaned_data
        members.suspend_member(actor=request.user, benchmark=benchmark, user=user, **values)
    else:
        members.reinstate_member(actor=request.user, benchmark=benchmark, user=user)
    return Response()


@route(
    get("List the invitations that still work", Page[Invitation]),
    post("Make an invitation link", InvitationForm, Link, status=201),
)
@benchmark_view(Role.ORGANISER)
def invitations(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        live = access.live_invitations().filter(benchmark=benchmark)
        return page_of(request, live, lambda each: shaped(Invitation, each))
    token = members.create_invitation(
        actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data
    )
    return Response({"link": request.build_absolute_uri(reverse("invitation", args=[token]))})


@route(delete("Revoke an invitation", gives=None))
@benchmark_view(Role.ORGANISER)
def invitation(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(benchmark.invitations, pk=pk)
    members.revoke_invitation(actor=request.user, invitation=found)
    return Response()


urlpatterns = [
    path("people/", people),
    path("people/<int:pk>/roles/", roles),
    path("people/<int:pk>/suspension/", suspension),
    path("invitations/", invitations),
    path("invitations/<int:pk>/", invitation),
]
