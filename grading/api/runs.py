from dataclasses import asdict
from typing import Any

from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for
from curation.models import ModelPolicy
from grading.access import get_run_for, runs_for
from grading.actions.runs import start_run
from grading.estimates import estimate_run
from grading.forms import BudgetForm, JudgingForm, PredictionsForm, RunForm
from grading.groups import describe_groups
from grading.metrics import calibration_report
from grading.reports import describe_run, outcomes_of, report_run
from grading.views.runs import import_upload, judge_on_site, steer_on_site
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.inference.access import approved_models
from stumper.inference.models import ModelConfig
from stumper.rest import page_of, valid_form


def describe_model(model: ModelConfig) -> dict[str, Any]:
    return {"id": model.pk, "name": str(model), "sees_images": model.sees_images}


def _conditions(request: ApiRequest, benchmark: Benchmark) -> dict[str, Any]:
    releases, approved = releases_for(request.user, benchmark), approved_models(benchmark)
    return valid_form(RunForm, request, releases=releases, models=approved).cleaned_data


@api_view()
@benchmark_view(*RELEASE_READERS)
def models(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, approved_models(benchmark), describe_model)


@api_view(["GET", "POST"])
@benchmark_view(*RELEASE_READERS)
def runs(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, runs_for(request.user, benchmark), describe_run)
    judge = ModelPolicy.of(benchmark).judge
    started = start_run(actor=request.user, judge=judge, **_conditions(request, benchmark))
    return Response(report_run(started), status=201)


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def estimate(request: ApiRequest, benchmark: Benchmark) -> Response:
    values = _conditions(request, benchmark)
    del values["budget"]
    return Response(asdict(estimate_run(**values)))


@api_view()
@benchmark_view(*RELEASE_READERS)
def run(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(report_run(get_run_for(request.user, benchmark, pk)))


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    values = valid_form(BudgetForm, request).cleaned_data
    steer_on_site(request.user, found, command, values["budget"])
    return Response(report_run(found))


@api_view()
@benchmark_view(*RELEASE_READERS)
def calibration(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    report = calibration_report(outcomes_of(get_run_for(request.user, benchmark, pk)))
    return Response({"calibration": report and asdict(report)})


@api_view()
@benchmark_view(*RELEASE_READERS)
def breakdown(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    return Response(describe_groups(found, request.GET.get("by", "category")))


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def judge(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    form = valid_form(JudgingForm, request, models=approved_models(benchmark))
    return Response(report_run(judge_on_site(request.user, found, form)), status=201)


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def import_run(request: ApiRequest, benchmark: Benchmark) -> Response:
    releases, approved = releases_for(request.user, benchmark), approved_models(benchmark)
    form = valid_form(PredictionsForm, request, releases=releases, models=approved)
    imported = import_upload(request.user, form)
    return Response({**report_run(imported.run), "unknown_ids": imported.unknown_ids}, status=201)
