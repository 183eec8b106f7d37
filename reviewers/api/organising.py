"""A question's feedback, and an organiser's routes for deciding and assigning."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import get_question_for
from curation.api.shapes import NearDuplicate, describe_near_duplicates
from curation.models import State
from reviewers import models
from reviewers.access.approvals import Findings, awaiting_decision, findings_on
from reviewers.access.pool import open_assignments
from reviewers.access.reviews import dossier_for
from reviewers.actions import decisions as actions
from reviewers.actions.assigning import assign_in_bulk
from reviewers.actions.discussion import comment_on_question
from reviewers.actions.reviews import set_review_policy
from reviewers.allocation import Allocation
from reviewers.api.dossiers import Dossier, describe_dossier
from reviewers.forms.organising import (
    AllocationForm,
    AssignmentsForm,
    BulkDecisionForm,
    DecisionForm,
    ReversalForm,
)
from reviewers.forms.reviews import CommentForm, ReviewPolicyForm, review_policy_of
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import (
    Count,
    Page,
    form_of,
    get,
    page_of,
    patch,
    post,
    query_of,
    route,
    shaped,
    whole_page_of,
)


class Decision(TypedDict):
    id: int
    before: State
    outcome: State
    message: str
    at: datetime
    reversal: Annotated[str | None, "Why it was reversed, if it was."]


class AtWork(TypedDict):
    reviewer_id: int
    reviewer: str
    round: int
    assigned_at: datetime


class Feedback(Dossier):
    decisions: list[Decision]
    at_work: Annotated[list[AtWork], "Only for organisers who did not write the question."]
    near_duplicates: list[NearDuplicate]


class Waiting(TypedDict):
    question_id: int
    shown: Annotated[str, "The question and its revision, as a decision in bulk takes them."]
    text: str
    round_1: list[int]
    round_2: str
    is_verified: bool
    mismatches: Annotated[int, "Reviewers whose own answer differed from the key."]
    flags: list[str]


class Proposal(TypedDict):
    pair: Annotated[str, "The revision and the reviewer, as assigning takes them."]
    question_id: int
    reviewer_id: int
    is_in_field: bool


class CategoryFilter(forms.Form):
    category = forms.IntegerField(required=False, help_text="The score in round 2.")


def describe_decision(decision: models.Decision) -> dict[str, Any]:
    reversal = getattr(decision, "reversal", None)
    return shaped(Decision, decision, reversal=reversal and reversal.message)


def describe_findings(findings: Findings) -> dict[str, Any]:
    pk, current = findings.question.pk, findings.question.current
    return shaped(
        Waiting, findings, question_id=pk, shown=f"{pk}:{current.number}", text=current.text
    )


@route(
    get(
        "Read a question’s reviews, discussion and decisions",
        Feedback,
        notes="For its authors and organisers. A round in progress is hidden from those in it.",
    )
)
@benchmark_view()
def feedback(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = request.user
    question = get_question_for(user, benchmark, pk)
    decisions = models.Decision.objects.filter(revision__question=question).order_by("-pk")
    at_work = open_assignments(benchmark).filter(revision=question.current_id).order_by("pk")
    if Role.ORGANISER not in request.roles or user.pk in question.author_ids:
        at_work = at_work.none()
    return Response(
        {
            **describe_dossier(dossier_for(user, question)),
            "decisions": [*map(describe_decision, decisions.select_related("reversal"))],
            "at_work": [
                shaped(AtWork, each, reviewer=each.reviewer.name)
                for each in at_work.select_related("reviewer")
            ],
            "near_duplicates": describe_near_duplicates(user, question.current),
        }
    )


@route(post("Comment as an author or an organiser", CommentForm, Dossier, status=201))
@benchmark_view()
def comment(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    comment_on_question(actor=request.user, question=question, **form_of(request).cleaned_data)
    return Response(describe_dossier(dossier_for(request.user, question)))


@route(
    post(
        "Decide on a question",
        DecisionForm,
        Decision,
        status=201,
        notes="`revision` is the number of the one that you read.",
    )
)
@benchmark_view(Role.ORGANISER)
def decide(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    made = actions.decide(actor=request.user, question=question, **form_of(request).cleaned_data)
    return Response(describe_decision(made))


@route(post("Reverse a question’s last decision", ReversalForm, Decision, status=201))
@benchmark_view(Role.ORGANISER)
def reverse_decision(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question, values = get_question_for(request.user, benchmark, pk), form_of(request).cleaned_data
    decision = get_object_or_404(
        models.Decision, revision__question=question, pk=values["decision"]
    )
    actions.reverse_decision(actor=request.user, decision=decision, message=values["reason"])
    return Response(describe_decision(decision))


@route(
    get("List the questions that await your decision", Page[Waiting], query=CategoryFilter),
    post("Decide on several questions, or on none", BulkDecisionForm, Count),
)
@benchmark_view(Role.ORGANISER)
def decisions(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        values = form_of(request).cleaned_data
        return Response(
            {"count": actions.decide_in_bulk(actor=request.user, benchmark=benchmark, **values)}
        )
    waiting = awaiting_decision(request.user, benchmark, **query_of(request).cleaned_data)
    return whole_page_of(request, waiting, lambda page: map(describe_findings, findings_on(page)))


@route(
    get("Propose reviewers for a round’s waiting questions", Page[Proposal], query=AllocationForm),
    post("Make several assignments, or none", AssignmentsForm, Count),
)
@benchmark_view(Role.ORGANISER)
def allocation(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        values = form_of(request).cleaned_data
        count = assign_in_bulk(
            actor=request.user,
            benchmark=benchmark,
            round_number=values["round"],
            pairs=values["pairs"],
        )
        return Response({"count": count})
    limits = query_of(request).cleaned_data
    found = Allocation(request.user, benchmark, limits.pop("round"))
    return page_of(
        request,
        found.propose(**limits),
        lambda match: shaped(
            Proposal,
            match,
            pair=f"{match.revision_id}:{match.reviewer_id}",
            question_id=found.vacancies[match.revision_id].question_id,
        ),
    )


@route(
    get("Read the review policy", ReviewPolicyForm),
    patch("Change the review policy", ReviewPolicyForm, ReviewPolicyForm),
)
@benchmark_view(Role.ORGANISER)
def policy(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PATCH":
        values = form_of(request, review_policy_of(benchmark)).cleaned_data
        set_review_policy(actor=request.user, benchmark=benchmark, **values)
    return Response(review_policy_of(benchmark))


urlpatterns = [
    path("questions/<int:pk>/feedback/", feedback),
    path("questions/<int:pk>/comments/", comment),
    path("questions/<int:pk>/decisions/", decide),
    path("questions/<int:pk>/reversals/", reverse_decision),
    path("decisions/", decisions),
    path("allocation/", allocation),
    path("review-policy/", policy),
]
