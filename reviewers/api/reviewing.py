"""A reviewer's routes."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.http import Http404
from django.urls import path, reverse
from rest_framework.response import Response

from curation import models
from curation.access import REVIEWERS, rounds_of
from curation.api.screening import describe_screening
from curation.api.shapes import (
    Asked,
    Key,
    NearDuplicate,
    Screening,
    describe_near_duplicates,
    image_urls,
)
from reviewers.access.pool import get_assignment_for, queue_of
from reviewers.access.reviews import dossier_beside
from reviewers.actions import reviews as actions
from reviewers.actions.discussion import comment_as_reviewer
from reviewers.api.dossiers import Dossier, describe_dossier
from reviewers.forms.reviews import CommentForm, ReviewForm, SolutionForm
from reviewers.views import reviewing as pages
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import File, Page, form_of, get, page_of, post, put, query_of, route, shaped

Status = models.Assignment.Status


class Assignment(TypedDict):
    id: int
    round: int
    status: Status
    assigned_at: datetime
    question: Asked
    key: Annotated[Key | None, "Null until you have answered, if reviewers solve first."]
    draft: dict[str, Any]


class AssignmentInFull(Assignment, Dossier):
    screening: Screening | None
    near_duplicates: list[NearDuplicate]


class Workload(TypedDict):
    round: int
    open: int
    waiting: int
    awaits_confirmation: bool


class Solved(Assignment):
    matches: Annotated[bool | None, "Null if you gave up, or if no rule can tell."]


class SavedReview(TypedDict):
    assignment_id: int
    score: int | None
    label: str
    at: datetime


class StatusFilter(forms.Form):
    status = forms.ChoiceField(choices=Status.choices, required=False)


class RoundForm(forms.Form):
    round = forms.IntegerField(
        required=False, min_value=1, max_value=2, help_text="By default, the first that is yours."
    )


class AnswerForm(SolutionForm):
    give_up = forms.BooleanField(required=False, label="See the key without answering")

    def gives_up(self) -> bool:
        return bool(self["give_up"].value())


def describe_assignment(benchmark: Benchmark, assignment: models.Assignment) -> dict[str, Any]:
    revision, image_url = assignment.revision, None
    if revision.image:
        image_url = reverse("api-assignment-image", args=[benchmark.slug, assignment.pk])
    key = shaped(Key, revision, **image_urls(benchmark.slug, revision))
    return shaped(
        *(Assignment, assignment),
        question=shaped(Asked, revision, image_url=image_url),
        key=None if assignment.is_key_hidden else key,
    )


@route(get("List your assignments", Page[Assignment], query=StatusFilter))
@benchmark_view(*REVIEWERS)
def assignments(request: ApiRequest, benchmark: Benchmark) -> Response:
    mine = queue_of(request.user, benchmark).select_related("revision")
    if status := query_of(request).cleaned_data["status"]:
        mine = mine.filter(status=status)
    return page_of(request, mine, lambda each: describe_assignment(benchmark, each))


@route(get("Count what waits for you in each round", Page[Workload]))
@benchmark_view(*REVIEWERS)
def workload(request: Any, benchmark: Benchmark) -> Response:
    return page_of(request, pages.workload(request), dict)


@route(
    post(
        *("Take the next question to review", RoundForm, Assignment),
        others={204: None},
        notes="It is your unfinished assignment, if you have one. The answer is empty, with "
        "status 204, if no question waits for you.",
    )
)
@benchmark_view(*REVIEWERS)
def take_next(request: ApiRequest, benchmark: Benchmark) -> Response:
    rounds = rounds_of(request.roles)
    if (number := form_of(request).cleaned_data["round"] or rounds[0]) not in rounds:
        raise Http404
    taken = actions.take_next_question(actor=request.user, benchmark=benchmark, round_number=number)
    return Response(describe_assignment(benchmark, taken)) if taken else Response(status=204)


@route(
    get(
        *("Read an assignment", AssignmentInFull),
        notes="Other reviews and comments of your round appear once your own review is in.",
    )
)
@benchmark_view(*REVIEWERS)
def assignment(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    more: dict[str, Any] = {"screening": None, "near_duplicates": []}
    if not found.is_key_hidden:
        more["screening"] = describe_screening(found.revision)
        more["near_duplicates"] = describe_near_duplicates(request.user, found.revision)
    dossier = describe_dossier(dossier_beside(found))
    return Response(describe_assignment(benchmark, found) | dossier | more)


@route(post("Give your own answer, and see the key", AnswerForm, Solved))
@benchmark_view(*REVIEWERS)
def solve(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    answer = form_of(request, revision=found.revision).cleaned_data["answer"]
    solution = actions.solve_first(actor=request.user, assignment=found, answer=answer)
    return Response(describe_assignment(benchmark, found) | {"matches": solution.matches})


@route(
    post(
        *("Submit your review", ReviewForm, SavedReview),
        status=201,
        notes="`score` is 0 to 5 or `unsure` in round 1, and 0 to 6 in round 2.",
    )
)
@benchmark_view(*REVIEWERS)
def review(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    values = form_of(request, round_number=found.round).review()
    saved = actions.submit_review(actor=request.user, assignment=found, **values)
    return Response(shaped(SavedReview, saved))


@route(put("Save a draft of your review", ReviewForm, None, needs=()))
@benchmark_view(*REVIEWERS)
def draft(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    values = form_of(request, round_number=found.round, is_draft=True).cleaned_data
    actions.save_draft(actor=request.user, assignment=found, values=values)
    return Response()


@route(post("Decline an assignment", gives=None))
@benchmark_view(*REVIEWERS)
def decline(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    actions.decline_assignment(actor=request.user, assignment=found)
    return Response()


@route(post("Comment as a reviewer", CommentForm, Dossier, status=201))
@benchmark_view(*REVIEWERS)
def comment(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_assignment_for(request.user, benchmark, pk)
    comment_as_reviewer(actor=request.user, assignment=found, **form_of(request).cleaned_data)
    return Response(describe_dossier(dossier_beside(found)))


image = route(get("Get an assigned question’s image", File("image/*")))(pages.image)

urlpatterns = [
    path("assignments/", assignments),
    path("assignments/workload/", workload),
    path("assignments/next/", take_next),
    path("assignments/<int:pk>/", assignment),
    path("assignments/<int:pk>/image/", image, name="api-assignment-image"),
    path("assignments/<int:pk>/solve/", solve),
    path("assignments/<int:pk>/draft/", draft),
    path("assignments/<int:pk>/review/", review),
    path("assignments/<int:pk>/decline/", decline),
    path("assignments/<int:pk>/comments/", comment),
]
