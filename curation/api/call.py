"""The deadline, the terms, and who wrote a question."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import SETTLED, WRITERS, get_question_for
from curation.actions import call as actions
from curation.actions import coauthors
from curation.call import standing_of
from curation.forms.call import CallForm, CoauthorForm, ExtensionForm
from curation.models import CallPolicy
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import Page, delete, form_of, get, page_of, patch, post, route, shaped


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


class Coauthor(TypedDict):
    user_id: int
    name: str
    share: Annotated[int, "Per cent of any prize. The author has the rest."]


class Invited(TypedDict):
    id: int
    email: str
    share: int


class Authors(TypedDict):
    author: str
    coauthors: list[Coauthor]
    invitations: list[Invited]


class CoauthorInvitation(TypedDict):
    id: int
    question_id: int
    author: str
    share: int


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


@route(
    get("Read who wrote a question", Authors),
    post(
        "Invite a co-author, or change their share",
        CoauthorForm,
        Authors,
        notes="For the author until the question is submitted, and then for organisers.",
    ),
)
@benchmark_view()
def authors(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    if request.method == "POST":
        coauthors.set_coauthor(
            actor=request.user, question=question, **form_of(request).cleaned_data
        )
    sharing = question.coauthors.select_related("user").order_by("pk")
    invited = [] if question.state in SETTLED else question.invitations.order_by("pk")
    return Response(
        {
            "author": question.author_name,
            "coauthors": [_with_name(Coauthor, each) for each in sharing],
            "invitations": [shaped(Invited, each) for each in invited],
        }
    )


@route(delete("Remove a co-author", gives=None))
@benchmark_view()
def coauthor(request: ApiRequest, benchmark: Benchmark, pk: int, user_id: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    coauthors.remove_coauthor(actor=request.user, question=question, user_id=user_id)
    return Response()


@route(delete("Withdraw an invitation to a co-author", gives=None))
@benchmark_view()
def invited(request: ApiRequest, benchmark: Benchmark, pk: int, invitation_id: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    coauthors.withdraw_invitation(
        actor=request.user, question=question, invitation_id=invitation_id
    )
    return Response()


@route(get("List your invitations to be a co-author", Page[CoauthorInvitation]))
@benchmark_view(*WRITERS)
def invitations(request: ApiRequest, benchmark: Benchmark) -> Response:
    mine = request.user.coauthor_invitations.filter(question__benchmark=benchmark)
    return page_of(
        request,
        mine.select_related("question__author"),
        lambda each: shaped(CoauthorInvitation, each, author=each.question.author_name),
    )


ANSWERS = {"accept": coauthors.accept_invitation, "decline": coauthors.decline_invitation}


@route(post("{} an invitation to be a co-author", gives=None))
@benchmark_view(*WRITERS)
def answer(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    actor = request.user
    found = get_object_or_404(actor.coauthor_invitations, question__benchmark=benchmark, pk=pk)
    ANSWERS[step](actor=actor, invitation=found)
    return Response()


urlpatterns = [
    path("call/", call),
    path("call/extensions/", extensions),
    path("call/acceptances/", acceptances),
    path("terms/", terms),
    path("questions/<int:pk>/coauthors/", authors),
    path("questions/<int:pk>/coauthors/<int:user_id>/", coauthor),
    path("questions/<int:pk>/invited/<int:invitation_id>/", invited),
    path("coauthor-invitations/", invitations),
    *(path(f"coauthor-invitations/<int:pk>/{step}/", answer, {"step": step}) for step in ANSWERS),
]
