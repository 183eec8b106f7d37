from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from rest_framework.response import Response

from curation.access import get_question_for, releases_for
from curation.actions import amendments
from curation.api.shapes import Question, describe_question
from curation.changes import changes_between
from curation.models import Correction
from curation.releases.errata import errata_in
from reviewers.errata import access, actions
from reviewers.errata.amending import send_correction
from reviewers.errata.descriptions import describe_erratum, describe_in_full, describe_report
from reviewers.errata.forms import AnswerForm, CorrectionForm, ReasonForm, ReportForm, RulingForm
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.rest import Page, form_of, get, page_of, post, route


class ApiReportForm(ReportForm):
    """It names the question as exports do."""

    uid = forms.CharField()
    release = forms.IntegerField(required=False)


@route(
    get("List error reports", Page[dict], query={"status": access.FILTERS}),
    post("Report an error in a question", ApiReportForm, status=201),
)
@benchmark_view()
def reports(request: ApiRequest, benchmark: Benchmark) -> Response:
    user = request.user
    if request.method == "POST":
        values = form_of(request).cleaned_data
        named = access.reportable_for(user, benchmark).filter(question__uid=values.pop("uid"))
        if (pk := values.pop("release")) is not None:
            release = get_object_or_404(releases_for(user, benchmark), pk=pk)
            named = named.filter(release_items__release=release)
        revision = get_object_or_404(named.order_by("-number")[:1])
        made = actions.report_error(actor=user, revision=revision, **values)
        return Response(describe_in_full(user, made))
    if (status := request.query_params.get("status", "")) and status not in access.FILTERS:
        raise InputError(f"status must be one of: {', '.join(access.FILTERS)}.")
    listed = access.in_status(access.reports_for(user, benchmark), status)
    return page_of(request, listed, describe_report)


@route(get("Read an error report"))
@benchmark_view()
def report(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    return Response(describe_in_full(request.user, found))


@route(post("Answer an error report as the question’s author", AnswerForm))
@benchmark_view()
def answer(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    actions.answer_report(actor=request.user, report=found, **form_of(request).values)
    return Response(describe_in_full(request.user, found))


@route(post("Rule on an error report", RulingForm))
@benchmark_view()
def rule(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    form = form_of(request, claims=access.dossier_for(request.user, found).claims)
    actions.rule_on_report(actor=request.user, report=found, **form.values)
    return Response(describe_in_full(request.user, found))


@route(post("Decline to rule on an error report", gives=None))
@benchmark_view()
def decline(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    actions.decline_report(actor=request.user, report=found)
    return Response()


@route(post("Award the bounty for an upheld report", notes="For organisers."))
@benchmark_view()
def bounty(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = access.get_report_for(request.user, benchmark, pk)
    actions.award_bounty(actor=request.user, report=found)
    return Response(describe_in_full(request.user, found))


@route(get("List a release’s errata", Page[dict]))
@benchmark_view()
def release_errata(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    release = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    return page_of(request, [*errata_in(release)], lambda each: describe_erratum(*each))


def describe_correction(correction: Correction) -> dict[str, Any]:
    changes = changes_between(correction.based_on, correction.draft)
    return {
        "id": correction.pk,
        "question": correction.question_id,
        "reason": correction.reason,
        "changed": [change.label for change in changes],
        "proposed": correction.values,
    }


@route(
    post(
        "Correct an accepted question",
        CorrectionForm,
        Question,
        others={202: dict},
        needs=["reason"],
        notes="What you leave out stays as it is. Status 202 means that it awaits an organiser.",
    )
)
@benchmark_view()
def correct(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    form = form_of(request, revision=question.current)
    if isinstance(sent := send_correction(request.user, question, form), Correction):
        sent.refresh_from_db()
        return Response(describe_correction(sent), status=202)
    return Response(describe_question(question))


@route(get("List the proposed corrections", Page[dict]))
@benchmark_view()
def corrections(request: ApiRequest, benchmark: Benchmark) -> Response:
    listed = access.corrections_for(request.user, benchmark).select_related("based_on")
    return page_of(request, listed, describe_correction)


@route(post("{} a proposed correction", gives=Question))
@benchmark_view(Role.ORGANISER)
def settle(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    correction = get_object_or_404(access.corrections_for(request.user, benchmark), pk=pk)
    amendments.SETTLEMENTS[step](actor=request.user, correction=correction)
    return Response(describe_question(correction.question))


@route(post("{} a question", ReasonForm, Question))
@benchmark_view(Role.ORGANISER)
def amend(request: ApiRequest, benchmark: Benchmark, pk: int, step: str) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    form = form_of(request)
    amendments.STEPS[step](actor=request.user, question=question, **form.cleaned_data)
    return Response(describe_question(question))
