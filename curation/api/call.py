"""The deadline and the terms."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.urls import path
from rest_framework.response import Response

from curation.actions import call as actions
from curation.call import standing_of
from curation.forms.call import CallForm, ExtensionForm
from curation.models import CallPolicy
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import Page, form_of, get, page_of, patch, post, route, shaped


class Terms(TypedDict):
    deadline: datetime | None
    terms: str


class Standing(Terms):
    is_extended: bool
    is_late: bool
    must_accept: bool
    accepted_at: datetime | None
    fingerprint: Annotated[str, "Names these terms. Accepting takes it as `shown`."]


class Extension(TypedDict):
    user_id: int
    name: str
    until: datetime


class Acceptance(TypedDict):
    user_id: int
    name: str
    terms: str
    at: datetime


class TermsForm(forms.Form):
    shown = forms.CharField(help_text="The `fingerprint` of the terms that you read.")


def _with_name(shape: type, row: Any) -> dict[str, Any]:
    return shaped(shape, row, name=row.user.name)


@route(
    get("Read the deadline and the terms", Terms),
    patch("Change the deadline or the terms", CallForm, Terms),
)
@benchmark_view(Role.ORGANISER)
def call(request: ApiRequest, benchmark: Benchmark) -> Response:
    values = shaped(Terms, CallPolicy.of(benchmark))
    if request.method == "PATCH":
        values = form_of(request, values).cleaned_data
        actions.set_call(actor=request.user, benchmark=benchmark, **values)
    return Response(values)


@route(
    get("List the extensions", Page[Extension]),
    post("Extend someone’s deadline", ExtensionForm, None),
)
@benchmark_view(Role.ORGANISER)
def extensions(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        given = benchmark.extensions.select_related("user")
        return page_of(request, given, lambda each: _with_name(Extension, each))
    actions.extend_deadline(
        actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data
    )
    return Response()


@route(get("List who accepted which terms", Page[Acceptance]))
@benchmark_view(Role.ORGANISER)
def acceptances(request: ApiRequest, benchmark: Benchmark) -> Response:
    given = benchmark.acceptances.select_related("user")
    return page_of(request, given, lambda each: _with_name(Acceptance, each))


@route(
    get("Read your deadline and the terms", Standing), post("Accept the terms", TermsForm, Standing)
)
@benchmark_view()
def terms(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        actions.accept_terms(
            actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data
        )
    return Response(shaped(Standing, standing_of(request.user, benchmark)))


urlpatterns = [
    path("call/", call),
    path("call/extensions/", extensions),
    path("call/acceptances/", acceptances),
    path("terms/", terms),
]
