from django.shortcuts import get_object_or_404
from rest_framework.decorators import api_view
from rest_framework.response import Response

from grading.retrieval import forms
from grading.retrieval.access import READERS, approved_ids, offered_rankers, runs_of
from grading.retrieval.actions.datasets import CHANGES, choose_first_stage, edit_dataset
from grading.retrieval.actions.rankers import approve_rankers
from grading.retrieval.actions.runs import STEERING
from grading.retrieval.boards import describe_board
from grading.retrieval.exposure import describe_exposure, exposures_of
from grading.retrieval.reports import (
    describe_dataset,
    describe_query,
    describe_ranker,
    describe_run,
)
from grading.retrieval.reranking import describe_rerankers
from grading.retrieval.views.boards import publish_requested, requested_board, requested_rerankers
from grading.retrieval.views.datasets import get_dataset
from grading.retrieval.views.runs import read_results
from stumper.accounts.access import benchmark_view, require_role
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import page_of, valid_form


class MemberRequest(ApiRequest):
    roles: set[str]


@api_view(["GET", "POST"])
@benchmark_view(*READERS)
def datasets(request: MemberRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        listed = benchmark.datasets.all()
        return page_of(request, listed, lambda each: describe_dataset(each, request.roles))
    require_role(request.user, benchmark, Role.ORGANISER)  # Before the files are read.
    imported = valid_form(forms.ImportForm, request).save(request.user, benchmark)
    return Response(describe_dataset(imported, request.roles), status=201)


@api_view(["GET", "PUT"])
@benchmark_view(*READERS)
def dataset(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    if request.method == "PUT":
        values = valid_form(forms.DescriptionForm, request).cleaned_data
        kept = {k: v for k, v in forms.description_of(found).items() if k not in request.data}
        edit_dataset(actor=request.user, dataset=found, **values | kept)
    return Response(describe_dataset(found, request.roles))


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def change(request: MemberRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    CHANGES[command](actor=request.user, dataset=(found := get_dataset(benchmark, pk)))
    return Response(describe_dataset(found, request.roles))


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def first_stage(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    values = valid_form(forms.FirstStageForm, request, dataset=found).cleaned_data
    choose_first_stage(actor=request.user, dataset=found, **values)
    return Response(describe_dataset(found, request.roles))


@api_view()
@benchmark_view(Role.ORGANISER)
def exposures(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    return page_of(request, exposures_of(get_dataset(benchmark, pk)), describe_exposure)


@api_view(["POST"])
@benchmark_view(*READERS)
def upload(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_dataset(benchmark, pk)
    uploaded = valid_form(forms.UploadForm, request).save(request.user, found)
    return Response(describe_run(uploaded, request.roles), status=201)


@api_view(["GET", "PUT"])
@benchmark_view(*READERS)
def models(request: MemberRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        chosen = valid_form(forms.ApprovalForm, request).cleaned_data["models"]
        approve_rankers(actor=request.user, benchmark=benchmark, rankers=chosen)
    approved = approved_ids(benchmark)
    return page_of(request, offered_rankers(), lambda each: describe_ranker(each, approved))


@api_view(["GET", "POST"])
@benchmark_view(*READERS)
def runs(request: MemberRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, runs_of(benchmark), lambda each: describe_run(each, request.roles))
    started = valid_form(forms.StartForm, request, benchmark=benchmark).save(request.user)
    return Response({"runs": [describe_run(each, request.roles) for each in started]}, status=201)


@api_view()
@benchmark_view(*READERS)
def run(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(describe_run(get_object_or_404(runs_of(benchmark), pk=pk), request.roles))


@api_view(["POST"])
@benchmark_view(*READERS)
def steer(request: MemberRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_object_or_404(runs_of(benchmark), pk=pk)
    STEERING[command](actor=request.user, run=found)
    return Response(describe_run(found, request.roles))


@api_view()
@benchmark_view(*READERS)
def queries(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    return page_of(request, read_results(request.user, benchmark, pk)[1], describe_query)


@api_view()
@benchmark_view(*READERS)
def board(request: MemberRequest, benchmark: Benchmark) -> Response:
    return Response(describe_board(requested_board(request, benchmark)))


@api_view()
@benchmark_view(*READERS)
def rerankers(request: MemberRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(describe_rerankers(requested_rerankers(request, benchmark, pk)))


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def publish(request: MemberRequest, benchmark: Benchmark, pk: int = 0) -> Response:
    return Response({"publication": publish_requested(request, benchmark, pk).pk}, status=201)
