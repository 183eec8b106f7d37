"""A person's profile and benchmarks."""

from typing import Annotated, TypedDict, cast

from django import forms
from django.db.models import Prefetch
from django.forms import model_to_dict
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from stumper.accounts import access
from stumper.accounts import forms as pages
from stumper.accounts.access import administrator_view, benchmark_view, require_role
from stumper.accounts.actions import members
from stumper.accounts.actions.benchmarks import create_benchmark, update_benchmark
from stumper.accounts.actions.profile import update_profile
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import ApiToken, Benchmark, Role, User
from stumper.rest import Page, form_of, get, page_of, patch, post, route, shaped


class Profile(TypedDict):
    id: int
    email: str
    name: str
    affiliation: str
    subjects: str
    is_administrator: bool


class Listed(TypedDict):
    slug: str
    name: str
    roles: Annotated[list[Role], "Yours."]


class Settings(Listed):
    description: str
    guidelines: str
    is_open: bool
    requires_second_factor: bool


class Open(TypedDict):
    slug: str
    name: str
    description: str


class LinkForm(forms.Form):
    token = forms.CharField(max_length=200, help_text="The last part of the invitation’s link.")


def _settings(user: User, benchmark: Benchmark) -> Response:
    return Response(shaped(Settings, benchmark, roles=sorted(access.roles_of(user, benchmark))))


@route(
    get("Read your profile", Profile),
    patch(
        "Change your profile",
        pages.ProfileForm,
        Profile,
        ignored=["id", "email", "is_administrator"],
    ),
)
def profile(request: ApiRequest) -> Response:
    values = shaped(Profile, request.user)
    if request.method == "PATCH":
        changed = form_of(request, values).cleaned_data
        update_profile(actor=request.user, **changed)
        values |= changed
    return Response(values)


@route(get("List your benchmarks", Page[Listed]))
def benchmarks(request: ApiRequest) -> Response:
    held = Prefetch("memberships", request.user.memberships.order_by("role"))
    reached = access.benchmarks_for(request.user).prefetch_related(held)
    if only := cast(ApiToken, request.auth).benchmark_id:
        reached = reached.filter(pk=only)
    return page_of(
        request, reached, lambda b: shaped(Listed, b, roles=[m.role for m in b.memberships.all()])
    )


@route(post("Create a benchmark", pages.NameForm, Settings, status=201))
@administrator_view
def new_benchmark(request: ApiRequest) -> Response:
    return _settings(
        request.user, create_benchmark(actor=request.user, **form_of(request).cleaned_data)
    )


@route(
    get("Read a benchmark’s guidelines and settings", Settings),
    patch(
        "Change a benchmark’s settings",
        pages.BenchmarkForm,
        Settings,
        ignored=["slug", "roles"],
        notes="For organisers.",
    ),
)
@benchmark_view()
def settings(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PATCH":
        require_role(request.user, benchmark, Role.ORGANISER)
        values = form_of(request, model_to_dict(benchmark), instance=benchmark).cleaned_data
        update_benchmark(actor=request.user, benchmark=benchmark, **values)
    return _settings(request.user, benchmark)


@route(get("List the benchmarks that you may join", Page[Open]))
def to_join(request: ApiRequest) -> Response:
    return page_of(request, access.benchmarks_to_join(request.user), lambda b: shaped(Open, b))


@route(post("Join an open benchmark", gives=None))
def join(request: ApiRequest, slug: str) -> Response:
    benchmark = get_object_or_404(access.benchmarks_to_join(request.user), slug=slug)
    members.join_benchmark(actor=request.user, benchmark=benchmark)
    return Response()


@route(post("Accept an invitation to a benchmark", LinkForm, Open))
def accept(request: ApiRequest) -> Response:
    if not (found := access.find_invitation(form_of(request).cleaned_data["token"])):
        raise Http404
    members.accept_invitation(actor=request.user, invitation=found)
    return Response(shaped(Open, found.benchmark))


urlpatterns = [
    path("account/", profile),
    path("account/open-benchmarks/", to_join),
    path("account/invitations/", accept),
    path("site/benchmarks/", new_benchmark),
    path("benchmarks/", benchmarks, name="api-benchmarks"),
    path("benchmarks/<slug:slug>/", settings),
    path("benchmarks/<slug:slug>/join/", join),
]
