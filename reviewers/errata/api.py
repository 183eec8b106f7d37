from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import get_question_for, releases_for
from curation.actions import amendments
from curation.api.questions import describe_question
from curation.changes import changes_between
from curation.models import Correction
from reviewers.errata import access, actions
from reviewers.errata.amending import send_correction
from reviewers.errata.descriptions import describe_erratum, describe_in_full, describe_report
from reviewers.errata.forms import AnswerForm, CorrectionForm, ReasonForm, ReportForm, RulingForm
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.rest import page_of, valid_form


class ApiReportForm(ReportForm):
    """It names the question as exports do."""

    uid = forms.CharField()
    release = forms.IntegerField(required=False)


@api_view(["GET", "POST"])
@benchmark_view()
def reports(request: ApiRequest, benchmark: Benchmark) -> Response:
    user = request.user
    if request.method == "POST":
        values = valid_form(ApiReportForm, request).cleaned_data
        named = access.reportable_for(user, benchmark).filter(question__uid=values.pop("uid"))
        if (pk := values.pop("release")) is not None:
            release = get_object_or_404(releases_for(user, benchmark), pk=pk)
            named = named.filter(release_items__release=release)
        revision = get_object_or_404(named.order_by("-number")[:1])
        made = actions.report_error(actor=user, revision=revision, **values)
        return Response(describe_in_full(user, made), status=201)
    if (status := request.query_params.get("status", "")) and status not in access.FILTERS:
        raise InputError(f"status must be one of: {', '.join(access.FILTERS)}.")
    listed = access.in_status(access.reports_for(user, benchmark), status)
    return page_of(request, listed, describe_report)


@api_view()
@benchmark_view()
def report(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    return Response(describe_in_full(request.user, found))


@api_view(["POST"])
@benchmark_view()
def advance(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    actor = request.user
    found = access.get_report_for(actor, benchmark, pk)
    if step == "decline":
        actions.decline_report(actor=actor, report=found)
        return Response(status=204)
    if step == "answer":
        actions.answer_report(actor=actor, report=found, **valid_form(AnswerForm, request).values)
    elif step == "rule":
        form = valid_form(RulingForm, request, claims=access.dossier_for(actor, found).claims)
        actions.rule_on_report(actor=actor, report=found, **form.values)
    else:
        actions.award_bounty(actor=actor, report=found)
    return Response(describe_in_full(actor, found))


@api_view()
@benchmark_view()
def release_errata(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    release = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    return Response({"results": [describe_erratum(*each) for each in access.errata_in(release)]})


def describe_correction(correction: Correction) -> dict[str, Any]:
    changes = changes_between(correction.based_on, correction.draft)
    return {
        "id": correction.pk,
        "question": correction.question_id,
        "reason": correction.reason,
        "changed": [change.label for change in changes],
        "proposed": correction.values,
    }


@api_view(["POST"])
@benchmark_view()
def correct(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    form = valid_form(CorrectionForm, request, revision=question.current)
    if isinstance(sent := send_correction(request.user, question, form), Correction):
        sent.refresh_from_db()
        return Response(describe_correction(sent), status=202)
    return Response(describe_question(question))


@api_view()
@benchmark_view()
def corrections(request: ApiRequest, benchmark: Benchmark) -> Response:
    listed = access.corrections_for(request.user, benchmark).select_related("based_on")
    return page_of(request, listed, describe_correction)


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def settle(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    correction = get_object_or_404(access.corrections_for(request.user, benchmark), pk=pk)
    amendments.SETTLEMENTS[step](actor=request.user, correction=correction)
    return Response(describe_question(correction.question))


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def amend(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    form = valid_form(ReasonForm, request)
    amendments.STEPS[step](actor=request.user, question=question, **form.cleaned_data)
    return Response(describe_question(question))
