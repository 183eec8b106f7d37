from typing import Any

from django.core.exceptions import PermissionDenied
from django.urls import path, reverse
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation import access
from curation.actions import questions as actions
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.advice import advice_on
from curation.api.screening import describe_screening
from curation.forms.question import IMAGE_FIELDS, QuestionForm, RevisionForm
from curation.models import Question, State
from curation.views import reading
from stumper.accounts.access import benchmark_view, require_role
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.rest import page_of, valid_form

STEPS = {
    "screen": screen_question,
    "submit": submit_question,
    "withdraw": actions.withdraw_question,
}
# So that what was read can be changed and sent back.
READ_ONLY = (
    *("id", "uid", "state", "author_name", "answer_type", "screening", "advice"),
    *(f"{name}_url" for name in IMAGE_FIELDS),
)


def describe_question(question: Question) -> dict[str, Any]:
    revision = question.current
    plain = (name for name in QuestionForm.base_fields if name not in IMAGE_FIELDS)
    return {
        "id": question.pk,
        "uid": question.uid,
        "state": question.state,
        "author_name": question.author_name,
        "revision": revision.number,
        "answer_type": revision.answer_type,
        **{name: getattr(revision, name) for name in plain},
        **{f"{name}_url": _image_url(question, name) for name in IMAGE_FIELDS},
    }


def _image_url(question: Question, field: str) -> str | None:
    if not getattr(question.current, field):
        return None
    return reverse(f"api-{field}", args=[question.benchmark.slug, question.current_id])


@api_view(["GET", "POST"])
@benchmark_view()
def questions(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        require_role(request.user, benchmark, *access.WRITERS)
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
        if not access.may_write(request.user, found):
            raise PermissionDenied
        form = valid_form(RevisionForm, request, ignored=READ_ONLY, revision=found.current)
        based_on = form.cleaned_data["revision"]
        actions.revise_question(
            actor=request.user, question=found, content=form.content, based_on=based_on
        )
    more = {"screening": describe_screening(found), "advice": advice_on(vars(found.current))}
    return Response(describe_question(found) | more)


@api_view(["POST"])
@benchmark_view()
def advance(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    STEPS[step](actor=request.user, question=found)
    return Response(describe_question(found))


urlpatterns = [
    path("questions/", questions, name="api-questions"),
    path("questions/export/", api_view()(reading.export_questions), name="api-questions-export"),
    path("questions/<int:pk>/", question, name="api-question"),
    *(path(f"questions/<int:pk>/{s}/", advance, {"step": s}, f"api-question-{s}") for s in STEPS),
    *(
        path(
            f"revisions/<int:pk>/{name}/", api_view()(reading.image), {"field": name}, f"api-{name}"
        )
        for name in IMAGE_FIELDS
    ),
]
