from django import forms
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation import access
from curation.actions import questions as actions
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.advice import advice_on
from curation.api.screening import describe_screening
from curation.api.shapes import (
    Question,
    QuestionInFull,
    Revision,
    describe_question,
    describe_revision,
)
from curation.content import IMAGE_FIELDS
from curation.forms.question import QuestionForm, RevisionForm
from curation.models import State
from curation.search import matching
from curation.views import reading
from stumper.accounts.access import benchmark_view, require_role
from stumper.accounts.api import ApiRequest, Search
from stumper.accounts.models import Benchmark
from stumper.rest import File, Page, form_of, get, page_of, post, put, query_of, route

STEPS = {
    "screen": screen_question,
    "submit": submit_question,
    "withdraw": actions.withdraw_question,
}
WHO_SEES_A_REVISION = "For its authors and organisers, its reviewers, and its release’s readers."
# So that what was read can be changed and sent back.
READ_ONLY = (
    *("id", "uid", "state", "author_name", "answer_type", "screening", "advice"),
    *(f"{name}_url" for name in IMAGE_FIELDS),
)


class QuestionFilter(Search):
    state = forms.ChoiceField(choices=State.choices, required=False)


@route(
    get(
        "List questions",
        Page[Question],
        query=QuestionFilter,
        notes="Members see their own, and organisers all.",
    ),
    post(
        "Create a draft",
        QuestionForm,
        Question,
        status=201,
        notes="For contributors and organisers.",
    ),
)
@benchmark_view()
def questions(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "POST":
        require_role(request.user, benchmark, *access.WRITERS)
        form = form_of(request)
        made = actions.create_question(
            actor=request.user, benchmark=benchmark, content=form.content
        )
        return Response(describe_question(made))
    listed = access.questions_for(request.user, benchmark)
    wanted = query_of(request).cleaned_data
    if wanted["state"]:
        listed = listed.filter(state=wanted["state"])
    if wanted["q"]:
        listed = matching(listed, wanted["q"])
    return page_of(request, listed, describe_question)


@route(
    get(
        "Read a question, with advice and its latest screening",
        QuestionInFull,
        notes="For its authors and organisers.",
    ),
    put(
        "Add a revision",
        RevisionForm,
        QuestionInFull,
        ignored=READ_ONLY,
        notes="For its author. It is refused if someone has saved a newer `revision`. "
        "Images stay unless you send new ones or remove them.",
    ),
)
@benchmark_view()
def question(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    if request.method == "PUT":
        if not access.may_write(request.user, found):
            raise PermissionDenied
        form = form_of(request, revision=found.current)
        based_on = form.cleaned_data["revision"]
        actions.revise_question(
            actor=request.user, question=found, content=form.content, based_on=based_on
        )
    more = {
        "screening": describe_screening(found.current),
        "advice": advice_on(vars(found.current)),
    }
    return Response(describe_question(found) | more)


@route(
    post(
        "{} a question",
        gives=Question,
        notes="For its author. Organisers act as the author of imported questions.",
    )
)
@benchmark_view()
def advance(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    STEPS[step](actor=request.user, question=found)
    return Response(describe_question(found))


@route(get("List a question’s revisions", Page[Revision], notes="For its authors and organisers."))
@benchmark_view()
def revisions(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_question_for(request.user, benchmark, pk)
    return page_of(request, found.revisions.all(), lambda r: describe_revision(benchmark.slug, r))


@route(get("Read a revision", Revision, notes=WHO_SEES_A_REVISION))
@benchmark_view()
def revision(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(access.revisions_for(request.user, benchmark), pk=pk)
    return Response(describe_revision(benchmark.slug, found))


export = route(get("Export questions in HLE’s columns", File("application/jsonl")))(
    reading.export_questions
)
image = route(get("Get a revision’s {}", File("image/*"), notes=WHO_SEES_A_REVISION))(reading.image)

urlpatterns = [
    path("questions/", questions, name="api-questions"),
    path("questions/export/", export, name="api-questions-export"),
    path("questions/<int:pk>/", question, name="api-question"),
    *(path(f"questions/<int:pk>/{s}/", advance, {"step": s}, f"api-question-{s}") for s in STEPS),
    path("questions/<int:pk>/revisions/", revisions),
    path("revisions/<int:pk>/", revision),
    *(path(f"revisions/<int:pk>/{f}/", image, {"field": f}, f"api-{f}") for f in IMAGE_FIELDS),
]
