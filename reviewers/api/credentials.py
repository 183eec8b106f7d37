"""Reviewers' credentials, conflicts and records."""

from typing import Annotated, Any, TypedDict

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import REVIEWERS
from curation.impartiality import confirmed_credentials
from reviewers import quality
from reviewers.actions import credentials as actions
from reviewers.actions.promotions import promote_reviewer
from reviewers.forms.reviews import ConflictForm, CredentialsForm
from reviewers.views.credentials import roster
from stumper.accounts.access import benchmark_view, members_of
from stumper.accounts.api import ApiRequest, Search
from stumper.accounts.models import Benchmark, Role
from stumper.rest import (
    Page,
    delete,
    form_of,
    get,
    page_of,
    patch,
    post,
    put,
    query_of,
    route,
    shaped,
)


class Credentials(TypedDict):
    degree: str | None
    subjects: str
    affiliation: str
    is_confirmed: bool


class Conflict(TypedDict):
    id: int
    party: str


class Reviewer(Credentials):
    id: int
    name: str
    statement: Annotated[str | None, "Names what they claim. Confirming takes it as `shown`."]
    open: int
    conflicts: list[Conflict]


class Record(TypedDict):
    """A reviewer's work. Scores and agreement are of round 1."""

    id: int
    name: str
    reviews: int
    open: int
    overdue: int
    declined: int
    median_wait: Annotated[float | None, "Seconds from assignment to review."]
    mean_score: float | None
    lean: float | None
    alpha: float | None
    upheld_percent: float | None
    deserves_promotion: bool


class ConfirmationForm(forms.Form):
    shown = forms.CharField(help_text="The `statement` that you read in the list of reviewers.")


def describe_reviewer(row: dict[str, Any]) -> dict[str, Any]:
    values = {
        "degree": row["credentials"] and row["credentials"].degree,
        "statement": row["statement"] or None,
        "conflicts": [shaped(Conflict, each) for each in row["conflicts"]],
    }
    return shaped(Reviewer, row["person"], **row | values)


def describe_record(record: quality.Record) -> dict[str, Any]:
    return shaped(
        Record, record, id=record.user.pk, name=record.user.name, reviews=len(record.waits)
    )


@route(
    get("Read your credentials", Credentials),
    patch("State your credentials", CredentialsForm, Credentials, ignored=["is_confirmed"]),
)
@benchmark_view(*REVIEWERS)
def mine(request: ApiRequest, benchmark: Benchmark) -> Response:
    user = request.user
    stated = benchmark.credentials.filter(user=user).first()
    values = shaped(Credentials, user, degree=stated and stated.degree, is_confirmed=False)
    if request.method == "PATCH":
        values = form_of(request, values).cleaned_data
        actions.state_credentials(actor=user, benchmark=benchmark, **values)
    is_confirmed = confirmed_credentials(benchmark).filter(user=user).exists()
    return Response(values | {"is_confirmed": is_confirmed})


@route(
    get("List your conflicts", Page[Conflict]),
    post(
        "Declare a conflict", ConflictForm, None, notes="You give up all your unfinished reviews."
    ),
)
@benchmark_view(*REVIEWERS)
def conflicts(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        actions.declare_conflict(
            actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data
        )
        return Response()
    declared = benchmark.conflicts.filter(reviewer=request.user)
    return page_of(request, declared, lambda each: shaped(Conflict, each))


@route(delete("Remove a reviewer’s conflict", gives=None))
@benchmark_view(Role.ORGANISER)
def conflict(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    actions.remove_conflict(
        actor=request.user, conflict=get_object_or_404(benchmark.conflicts, pk=pk)
    )
    return Response()


@route(get("List the reviewers", Page[Reviewer], query=Search))
@benchmark_view(Role.ORGANISER)
def reviewers(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(
        request, roster(benchmark, query_of(request).cleaned_data["q"]), describe_reviewer
    )


@route(
    put("Confirm a reviewer’s credentials", ConfirmationForm, None),
    delete("Withdraw a confirmation", gives=None),
)
@benchmark_view(Role.ORGANISER)
def confirmation(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    stated = get_object_or_404(benchmark.credentials, user=pk)
    if request.method == "PUT":
        actions.confirm_credentials(
            actor=request.user, credentials=stated, **form_of(request).cleaned_data
        )
    else:
        actions.withdraw_confirmation(actor=request.user, credentials=stated)
    return Response()


@route(post("Make a reviewer a senior reviewer", gives=None))
@benchmark_view(Role.ORGANISER)
def promote(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = get_object_or_404(members_of(benchmark), pk=pk)
    promote_reviewer(actor=request.user, benchmark=benchmark, user=user)
    return Response()


@route(get("Get the reviewers’ agreement and pace"))
@benchmark_view(Role.ORGANISER)
def overall(request: ApiRequest, benchmark: Benchmark) -> Response:
    found = quality.review_quality(benchmark)
    return Response({**found.overall, "alpha": found.alpha, "paired": found.paired})


@route(get("List each reviewer’s record, the busiest first", Page[Record]))
@benchmark_view(Role.ORGANISER)
def records(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, quality.review_quality(benchmark).records, describe_record)


urlpatterns = [
    path("credentials/", mine),
    path("conflicts/", conflicts),
    path("conflicts/<int:pk>/", conflict),
    path("reviewers/", reviewers),
    path("reviewers/<int:pk>/confirmation/", confirmation),
    path("reviewers/<int:pk>/promote/", promote),
    path("quality/", overall),
    path("quality/reviewers/", records),
]
