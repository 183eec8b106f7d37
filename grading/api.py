from dataclasses import asdict
from typing import Any

from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for
from curation.models import ModelPolicy
from grading.access import get_run_for, runs_for
from grading.actions.runs import COMMANDS, start_run, steer_run
from grading.estimates import estimate_run
from grading.forms import BudgetForm, RunForm
from grading.reports import describe_run, report_run
from grading.views.runs import export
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
    return Response(asdict(estimate_run(values["release"], values["model"], values["repeats"])))


@api_view()
@benchmark_view(*RELEASE_READERS)
def run(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(report_run(get_run_for(request.user, benchmark, pk)))


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_run_for(request.user, benchmark, pk)
    values = valid_form(BudgetForm, request).cleaned_data
    steer_run(actor=request.user, run=found, command=command, **values)
    return Response(report_run(found))


urlpatterns = [
    path("models/", models, name="api-models"),
    path("runs/", runs, name="api-runs"),
    path("runs/estimate/", estimate, name="api-run-estimate"),
    path("runs/<int:pk>/", run, name="api-run"),
    *(path(f"runs/<int:pk>/{c}/", steer, {"command": c}, f"api-run-{c}") for c in COMMANDS),
    path("runs/<int:pk>/export/<slug:name>/", api_view()(export), name="api-run-export"),
]
