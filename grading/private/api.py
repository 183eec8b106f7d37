from dataclasses import asdict
from typing import Any

from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.private.forms import DeclarationForm, ModelNameForm, PrivateRunForm, QuotaForm
from grading.private.quota import quota_of, set_quota
from grading.private.running import run_privately
from grading.private.totals import describe_totals
from grading.private.training import declare_training_data, describe_declarations
from grading.private.views import private_releases
from grading.views.choosing import requested_release
from stumper.accounts.access import benchmark_view
from stumper.accounts.models import Benchmark
from stumper.inference.access import approved_models
from stumper.rest import delete, form_of, get, post, put, route


@route(
    get("Get the totals on a private release", query={"release": "Its id."}),
    post("Run a model on a private release", PrivateRunForm, status=201),
)
@benchmark_view(*RELEASE_READERS)
def runs(request: Any, benchmark: Benchmark) -> Response:
    releases = private_releases(request, benchmark)
    if request.method == "GET":
        return Response(describe_totals(requested_release(request, releases)))
    form = form_of(request, releases=releases, models=approved_models(benchmark))
    run = run_privately(actor=request.user, **form.cleaned_data)
    return Response(describe_totals(run.release))


@route(
    get("Read your quota of private runs"),
    put(
        "Set the quota of private runs",
        QuotaForm,
        ignored=("left", "next_at"),
        notes="For organisers.",
    ),
)
@benchmark_view(*RELEASE_READERS)
def quota(request: Any, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        values = form_of(request).cleaned_data
        set_quota(actor=request.user, benchmark=benchmark, **values)
    return Response(asdict(quota_of(request.user, benchmark)))


@route(
    get("Read what models were trained on"),
    post("Declare a model’s training data", DeclarationForm),
    delete("Retract a declaration", ModelNameForm),
)
@benchmark_view(*RELEASE_READERS)
def training_data(request: Any, benchmark: Benchmark) -> Response:
    if request.method in ("POST", "DELETE"):
        form = form_of(request)
        values: dict[str, Any] = {"data_sets": None, **form.cleaned_data}
        declare_training_data(actor=request.user, benchmark=benchmark, **values)
    return Response(describe_declarations(benchmark))
