"""Audits of accepted questions."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.api.shapes import Revision, describe_revision
from reviewers.access import audits as access
from reviewers.actions import audits as actions
from reviewers.disagreement import disagreement
from reviewers.forms.audits import PositionForm, SampleForm
from reviewers.models.quality import AuditCase, QuestionAudit, Stage
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.intervals import Interval
from stumper.rest import Count, Page, form_of, get, page_of, post, query_of, route, shaped


class Audit(TypedDict):
    id: int
    seed: int
    population: int
    at: datetime


class Disagreement(TypedDict):
    sampled: int
    audited: int
    objected: int
    disputed: int
    disagreed: int
    percent: float | None
    interval: Interval | None
    is_final: bool


class AuditInFull(Audit):
    overall: Disagreement
    by_category: dict[str, Disagreement]


class Case(TypedDict):
    id: int
    audit_id: int
    stage: Stage
    due_at: datetime
    is_overdue: bool
    revision: Revision
    objection: str
    rebuttal: str
    is_conceded: bool
    final_word: str


class CaseInFull(Case):
    is_my_turn: bool
    auditor: Annotated[str | None, "Only for organisers who did not write the question."]


class TurnFilter(forms.Form):
    waiting = forms.BooleanField(required=False, label="Only those in which it is your turn")


def describe_audit(audit: QuestionAudit) -> dict[str, Any]:
    overall, by_category = disagreement(audit)
    rates = {name: shaped(Disagreement, rate) for name, rate in by_category.items()}
    return shaped(AuditInFull, audit, overall=shaped(Disagreement, overall), by_category=rates)


def describe_case(benchmark: Benchmark, case: AuditCase) -> dict[str, Any]:
    return shaped(Case, case, revision=describe_revision(benchmark.slug, case.revision))


@route(
    get("List the audits of accepted questions", Page[Audit]),
    post("Draw a sample of accepted questions to audit", SampleForm, AuditInFull, status=201),
)
@benchmark_view(Role.ORGANISER)
def audits(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, access.audits_of(benchmark), lambda each: shaped(Audit, each))
    values = form_of(request).cleaned_data
    return Response(
        describe_audit(actions.start_audit(actor=request.user, benchmark=benchmark, **values))
    )


@route(get("Get an audit’s rate of disagreement", AuditInFull))
@benchmark_view(Role.ORGANISER)
def audit(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(describe_audit(get_object_or_404(access.audits_of(benchmark), pk=pk)))


@route(get("List an audit’s cases", Page[Case]))
@benchmark_view(Role.ORGANISER)
def sample(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(access.audits_of(benchmark), pk=pk)
    drawn = access.cases_for(request.user, benchmark).filter(audit=found)
    return page_of(request, drawn, lambda each: describe_case(benchmark, each))


@route(post("Find auditors for cases that have none or are overdue", gives=Count))
@benchmark_view(Role.ORGANISER)
def find_auditors(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(access.audits_of(benchmark), pk=pk)
    return Response({"count": actions.find_auditors(actor=request.user, audit=found)})


@route(get("List the cases that you audit or answer", Page[Case], query=TurnFilter))
@benchmark_view()
def cases(request: ApiRequest, benchmark: Benchmark) -> Response:
    find = (
        access.cases_waiting_for if query_of(request).cleaned_data["waiting"] else access.own_cases
    )
    return page_of(
        request, find(request.user, benchmark), lambda each: describe_case(benchmark, each)
    )


@route(
    get("Read an audit case", CaseInFull),
    post(
        "Take your turn in an audit case",
        PositionForm,
        CaseInFull,
        notes="`stage` is the one that you read. An auditor agrees with the question, or does not. "
        "An author who agrees concedes to the objection.",
    ),
)
@benchmark_view()
def case(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = request.user
    found = access.get_case_for(user, benchmark, pk)
    if request.method == "POST":
        actions.take_turn(actor=user, case=found, **form_of(request).cleaned_data)
    auditor = access.auditor_shown_to(user, found)
    is_my_turn = access.cases_waiting_for(user, benchmark).filter(pk=pk).exists()
    more = {"is_my_turn": is_my_turn, "auditor": auditor and auditor.name}
    return Response(describe_case(benchmark, found) | more)


@route(post("Pass a case to another auditor", gives=None))
@benchmark_view()
def decline(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(access.cases_audited_by(request.user, benchmark), pk=pk)
    actions.decline_audit(actor=request.user, case=found)
    return Response()


urlpatterns = [
    path("quality/audits/", audits),
    path("quality/audits/<int:pk>/", audit),
    path("quality/audits/<int:pk>/cases/", sample),
    path("quality/audits/<int:pk>/assign/", find_auditors),
    path("quality/cases/", cases),
    path("quality/cases/<int:pk>/", case),
    path("quality/cases/<int:pk>/decline/", decline),
]
