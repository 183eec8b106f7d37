from typing import Any

from django.urls import path, reverse
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation import access
from curation.actions import questions as actions
from curation.actions.screening import screen_question
from curation.forms.question import QuestionForm
from curation.models import Question, Release, State
from curation.views import reading
from curation.views.releases import export_release
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.rest import page_of, valid_form

STEPS = {
    "screen": screen_question,
    "submit": actions.submit_question,
    "withdraw": actions.withdraw_question,
}


def describe_question(question: Question) -> dict[str, Any]:
    revision = question.current
    plain = ("text", "choices", "answer", "alternatives", "tolerance", "rationale", "subject")
    return {
        "id": question.pk,
        "uid": question.uid,
        "state": question.state,
        "author_name": question.author_name,
        "revision": revision.number,
        "answer_type": revision.answer_type,
        "category": revision.category,
        **{name: getattr(revision, name) for name in plain},
        "image": reverse("api-image", args=[question.benchmark.slug, revision.pk])
        if revision.image
        else None,
    }


def describe_screening(question: Question) -> dict[str, Any] | None:
    found = access.screening_of(question.current)
    if not (screening := found["screening"]):
        return None
    attempts = [
        {
            "model": str(attempt.job.model),
            **{
                name: getattr(attempt, name)
                for name in ("status", "answer", "confidence", "reason")
            },
        }
        for attempt in found["attempts"]
    ]
    return {
        "outcome": screening.outcome or None,
        "summary": screening.summary,
        "attempts": attempts,
    }


def describe_release(release: Release) -> dict[str, Any]:
    names = ("id", "name", "size", "content_hash", "sealed_at")
    return {name: getattr(release, name) for name in names}


@api_view(["GET", "POST"])
@benchmark_view()
def questions(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        form = valid_form(QuestionForm, request)
        made = actions.create_question(
            actor=request.user, benchmark=benchmark, content=form.content
        )
        return Response(describe_question(made), status=201)
    listed = access.questions_for(request.user, benchmark)
    if state := request.query_params.get("state"):
        if state not in State.values:
            raise InputError(f"state must be one of: {', '.join(State.values)}.")
        listed = listed.filter(state=state)
    return page_of(request, listed, describe_question)


@api_view(["GET", "PUT"])
@benchmark_view()
def question(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    if request.method == "PUT":
        form = valid_form(QuestionForm, request, revision=found.current)
        if not (based_on := str(form.data.get("revision"))).isdecimal():
            raise InputError("Send revision: the number of the revision that you have changed.")
        actions.revise_question(
            actor=request.user, question=found, content=form.content, based_on=int(based_on)
        )
    return Response({**describe_question(found), "screening": describe_screening(found)})


@api_view(["POST"])
@benchmark_view()
def advance(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    STEPS[step](actor=request.user, question=found)
    return Response(describe_question(found))


@api_view()
@benchmark_view(*access.RELEASE_READERS)
def releases(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, access.releases_for(request.user, benchmark), describe_release)


urlpatterns = [
    path("questions/", questions, name="api-questions"),
    path("questions/export/", api_view()(reading.export_questions), name="api-questions-export"),
    path("questions/<int:pk>/", question, name="api-question"),
    *(path(f"questions/<int:pk>/{s}/", advance, {"step": s}, f"api-question-{s}") for s in STEPS),
    path("revisions/<int:pk>/image/", api_view()(reading.image), {"field": "image"}, "api-image"),
    path("releases/", releases, name="api-releases"),
    path("releases/<int:pk>/export/", api_view()(export_release), name="api-release-export"),
]
