from dataclasses import asdict
from typing import Any

from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.private.forms import DeclarationForm, ModelNameForm, PrivateRunForm, QuotaForm
from grading.private.quota import quota_of, set_quota
from grading.private.running import run_privately
from grading.private.totals import describe_totals
from grading.private.training import declare_training_data, describe_declarations
from grading.private.views import private_releases, requested_release
from stumper.accounts.access import benchmark_view
from stumper.accounts.models import Benchmark
from stumper.inference.access import approved_models
from stumper.rest import valid_form


@api_view(["GET", "POST"])
@benchmark_view(*RELEASE_READERS)
def runs(request: Any, benchmark: Benchmark) -> Response:
    releases = private_releases(request, benchmark)
    if request.method == "GET":
        return Response(describe_totals(requested_release(request, releases)))
    form = valid_form(PrivateRunForm, request, releases=releases, models=approved_models(benchmark))
    run = run_privately(actor=request.user, **form.cleaned_data)
    return Response(describe_totals(run.release), status=201)


@api_view(["GET", "PUT"])
@benchmark_view(*RELEASE_READERS)
def quota(request: Any, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        values = valid_form(QuotaForm, request, ignored=("left", "next_at")).cleaned_data
        set_quota(actor=request.user, benchmark=benchmark, **values)
    return Response(asdict(quota_of(request.user, benchmark)))


@api_view(["GET", "POST", "DELETE"])
@benchmark_view(*RELEASE_READERS)
def training_data(request: Any, benchmark: Benchmark) -> Response:
    if request.method in ("POST", "DELETE"):
        form = valid_form(DeclarationForm if request.method == "POST" else ModelNameForm, request)
        values: dict[str, Any] = {"data_sets": None, **form.cleaned_data}
        declare_training_data(actor=request.user, benchmark=benchmark, **values)
    return Response(describe_declarations(benchmark))
