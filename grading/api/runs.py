from dataclasses import asdict
from typing import Any

from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for
from curation.models import ModelPolicy
from grading.access import get_run_for, runs_for
from grading.actions.runs import start_run
from grading.api import shapes
from grading.estimates import Estimate, estimate_run
from grading.forms import BudgetForm, JudgingForm, PredictionsForm, RunForm
from grading.groups import DIMENSIONS, describe_groups
from grading.reports import calibration_of, describe_run, report_run
from grading.views.runs import import_upload, judge_on_site, steer_on_site
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.inference.access import approved_models
from stumper.inference.models import ModelConfig
from stumper.rest import Page, form_of, get, page_of, post, route


def describe_model(model: ModelConfig) -> dict[str, Any]:
    return {"id": model.pk, "name": str(model), "sees_images": model.sees_images}


def _conditions(request: ApiRequest, benchmark: Benchmark) -> dict[str, Any]:
    releases, approved = releases_for(request.user, benchmark), approved_models(benchmark)
    return dict(form_of(request, releases=releases, models=approved).cleaned_data)


@route(get("List the approved models", Page[shapes.Model]))
@benchmark_view(*RELEASE_READERS)
def models(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, approved_models(benchmark), describe_model)


@route(
    get("List runs", Page[shapes.Run]),
    post(
        "Start a run",
        RunForm,
        shapes.RunReport,
        status=201,
        notes="The same conditions again give the same run. The judge is the benchmark’s.",
    ),
)
@benchmark_view(*RELEASE_READERS)
def runs(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, runs_for(request.user, benchmark), describe_run)
    judge = ModelPolicy.of(benchmark).judge
    started = start_run(actor=request.user, judge=judge, **_conditions(request, benchmark))
    return Response(report_run(started))


@route(post("Estimate a run’s cost", RunForm, Estimate))
@benchmark_view(*RELEASE_READERS)
def estimate(request: ApiRequest, benchmark: Benchmark) -> Response:
    values = _conditions(request, benchmark)
    del values["budget"]
    return Response(asdict(estimate_run(**values)))


@route(get("Get a run’s progress and figures", shapes.RunReport))
@benchmark_view(*RELEASE_READERS)
def run(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(report_run(get_run_for(request.user, benchmark, pk)))


@route(
    post(
        "{} a run",
        BudgetForm,
        shapes.RunReport,
        notes="For whoever started it, and organisers. Resuming and retrying take a new `budget`.",
    )
)
@benchmark_view(*RELEASE_READERS)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    values = form_of(request).cleaned_data
    steer_on_site(request.user, found, command, values["budget"])
    return Response(report_run(found))


@route(get("Get a run’s calibration"))
@benchmark_view(*RELEASE_READERS)
def calibration(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    report = calibration_of(get_run_for(request.user, benchmark, pk))
    return Response({"calibration": report and asdict(report)})


@route(get("Break a run’s figures down", query={"by": DIMENSIONS}))
@benchmark_view(*RELEASE_READERS)
def breakdown(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    return Response(describe_groups(found, request.GET.get("by", "category")))


@route(post("Judge a run’s replies again", JudgingForm, shapes.RunReport, status=201))
@benchmark_view(*RELEASE_READERS)
def judge(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    form = form_of(request, models=approved_models(benchmark))
    return Response(report_run(judge_on_site(request.user, found, form)))


@route(post("Import predictions as a run", PredictionsForm, shapes.RunReport, status=201))
@benchmark_view(*RELEASE_READERS)
def import_run(request: ApiRequest, benchmark: Benchmark) -> Response:
    releases, approved = releases_for(request.user, benchmark), approved_models(benchmark)
    form = form_of(request, releases=releases, models=approved)
    imported = import_upload(request.user, form)
    return Response({**report_run(imported.run), "unknown_ids": imported.unknown_ids})
