"""Who wrote a question."""

from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import SETTLED, WRITERS, get_question_for
from curation.actions import coauthors
from curation.forms.call import CoauthorForm
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import Page, delete, form_of, get, page_of, post, route, shaped

ANSWERS = {"accept": coauthors.accept_invitation, "decline": coauthors.decline_invitation}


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
            "coauthors": [shaped(Coauthor, each, name=each.user.name) for each in sharing],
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


@route(post("{} an invitation to be a co-author", gives=None))
@benchmark_view(*WRITERS)
def answer(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    actor = request.user
    found = get_object_or_404(actor.coauthor_invitations, question__benchmark=benchmark, pk=pk)
    ANSWERS[step](actor=actor, invitation=found)
    return Response()


urlpatterns = [
    path("questions/<int:pk>/coauthors/", authors),
    path("questions/<int:pk>/coauthors/<int:user_id>/", coauthor),
    path("questions/<int:pk>/invited/<int:invitation_id>/", invited),
    path("coauthor-invitations/", invitations),
    *(path(f"coauthor-invitations/<int:pk>/{step}/", answer, {"step": step}) for step in ANSWERS),
]
