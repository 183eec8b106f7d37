from typing import Any

from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from rest_framework.response import Response

from grading.retrieval import forms
from grading.retrieval.access import READERS, approved_ids, offered_rankers, runs_of
from grading.retrieval.actions.datasets import CHANGES, choose_first_stage, edit_dataset
from grading.retrieval.actions.rankers import add_ranker, approve_rankers, retire_ranker
from grading.retrieval.actions.runs import STEERING
from grading.retrieval.boards import describe_board
from grading.retrieval.exports import BOARD_FORMATS, RERANKER_FORMATS
from grading.retrieval.exposure import describe_exposure, exposures_of
from grading.retrieval.models import Ranker
from grading.retrieval.reports import (
    describe_dataset,
    describe_query,
    describe_ranker,
    describe_run,
)
from grading.retrieval.reranking import describe_rerankers
from grading.retrieval.views import boards
from grading.retrieval.views.boards import publish_requested, requested_board, requested_rerankers
from grading.retrieval.views.datasets import get_dataset
from grading.retrieval.views.runs import export, read_results
from stumper.accounts.access import administrator_view, benchmark_view, require_role
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import File, Page, form_of, get, page_of, post, put, route

BOARD = {"group": "A group of sets.", "access": ("open", "private")}
TABLE = {"sort": "The column to sort by."}


@route(
    get("List the retrieval sets", Page[dict]),
    post("Import a retrieval set", forms.ImportForm, status=201, notes="For organisers."),
)
@benchmark_view(*READERS)
def datasets(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        listed = benchmark.datasets.all()
        return page_of(request, listed, lambda each: describe_dataset(each, request.roles))
    require_role(request.user, benchmark, Role.ORGANISER)  # Before the files are read.
    imported = form_of(request).save(request.user, benchmark)
    return Response(describe_dataset(imported, request.roles))


@route(
    get("Read a retrieval set"),
    put(
        "Describe a retrieval set",
        forms.DescriptionForm,
        notes="For organisers. What you leave out stays as it is.",
    ),
)
@benchmark_view(*READERS)
def dataset(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    if request.method == "PUT":
        values = form_of(request).cleaned_data
        kept = {k: v for k, v in forms.description_of(found).items() if k not in request.data}
        edit_dataset(actor=request.user, dataset=found, **values | kept)
    return Response(describe_dataset(found, request.roles))


@route(post("{} a retrieval set"))
@benchmark_view(Role.ORGANISER)
def change(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    CHANGES[command](actor=request.user, dataset=(found := get_dataset(benchmark, pk)))
    return Response(describe_dataset(found, request.roles))


@route(post("Choose the run that rerankers start from", forms.FirstStageForm))
@benchmark_view(Role.ORGANISER)
def first_stage(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    values = form_of(request, dataset=found).cleaned_data
    choose_first_stage(actor=request.user, dataset=found, **values)
    return Response(describe_dataset(found, request.roles))


@route(get("List who has seen a retrieval set", Page[dict]))
@benchmark_view(Role.ORGANISER)
def exposures(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return page_of(request, exposures_of(get_dataset(benchmark, pk)), describe_exposure)


@route(post("Upload a TREC run", forms.UploadForm, status=201))
@benchmark_view(*READERS)
def upload(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    uploaded = form_of(request).save(request.user, found)
    return Response(describe_run(uploaded, request.roles))


@route(
    get("List the retrieval models", Page[dict]),
    put(
        "Approve retrieval models for private sets",
        forms.ApprovalForm,
        Page[dict],
        notes="For organisers.",
    ),
)
@benchmark_view(*READERS)
def models(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        chosen = form_of(request).cleaned_data["models"]
        approve_rankers(actor=request.user, benchmark=benchmark, rankers=chosen)
    approved = approved_ids(benchmark)
    return page_of(request, offered_rankers(), lambda each: describe_ranker(each, approved))


@route(
    get("List retrieval runs", Page[dict]),
    post("Start retrieval runs", forms.StartForm, status=201, notes="`model` is an id, or `bm25`."),
)
@benchmark_view(*READERS)
def runs(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, runs_of(benchmark), lambda each: describe_run(each, request.roles))
    started = form_of(request, benchmark=benchmark).save(request.user)
    return Response({"runs": [describe_run(each, request.roles) for each in started]})


@route(get("Read a retrieval run"))
@benchmark_view(*READERS)
def run(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(describe_run(get_object_or_404(runs_of(benchmark), pk=pk), request.roles))


@route(post("{} a retrieval run"))
@benchmark_view(*READERS)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_object_or_404(runs_of(benchmark), pk=pk)
    STEERING[command](actor=request.user, run=found)
    return Response(describe_run(found, request.roles))


@route(get("List a retrieval run’s queries", Page[dict]))
@benchmark_view(*READERS)
def queries(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return page_of(request, read_results(request.user, benchmark, pk)[1], describe_query)


@route(get("Get the retrieval board", query=BOARD))
@benchmark_view(*READERS)
def board(request: ApiRequest, benchmark: Benchmark) -> Response:
    return Response(describe_board(requested_board(request, benchmark)))


@route(get("Compare rerankers on a set", query=TABLE))
@benchmark_view(*READERS)
def rerankers(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(describe_rerankers(requested_rerankers(request, benchmark, pk)))


@route(post("Publish a retrieval table", query=BOARD | TABLE, status=201))
@benchmark_view(Role.ORGANISER)
def publish(request: ApiRequest, benchmark: Benchmark, pk: int = 0) -> Response:
    return Response({"publication": publish_requested(request, benchmark, pk).pk})


export_board = route(get("Export the retrieval board", File.of(BOARD_FORMATS), query=BOARD))(
    boards.export
)
export_rerankers = route(
    get("Export a table of rerankers", File.of(RERANKER_FORMATS), query=TABLE)
)(boards.export)
export_run = route(get("Export a retrieval run as a TREC file", File("text/plain")))(export)


def _describe_for_site(ranker: Ranker) -> dict[str, Any]:
    return model_to_dict(ranker, ["id", *forms.RankerForm.Meta.fields])


@route(
    get("List the site’s retrieval models", Page[forms.RankerForm]),
    post("Add a retrieval model", forms.RankerForm, forms.RankerForm, status=201),
)
@administrator_view
def rankers(request: ApiRequest) -> Response:
    if request.method == "GET":
        return page_of(request, offered_rankers(), _describe_for_site)
    added = add_ranker(actor=request.user, ranker=form_of(request).instance)
    return Response(_describe_for_site(added))


@route(post("Retire a retrieval model", gives=None))
@administrator_view
def retire(request: ApiRequest, pk: int) -> Response:
    retire_ranker(actor=request.user, ranker=get_object_or_404(offered_rankers(), pk=pk))
    return Response()
