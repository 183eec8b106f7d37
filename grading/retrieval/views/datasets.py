"""Data sets, and what organisers decide about them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading.retrieval import forms
from grading.retrieval.access import (
    READERS,
    approved_ids,
    current_runs_of,
    datasets_of,
    may_read_inside,
)
from grading.retrieval.actions import datasets as actions
from grading.retrieval.actions.rankers import approve_rankers
from grading.retrieval.exposure import describe_exposure, exposures_of
from grading.retrieval.models import Dataset
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import bind, errors_on, paginate


def form_page(request: SignedInRequest, form: object, title: str, **more: str) -> HttpResponse:
    return render(request, "form_page.html", {"form": form, "title": title, **more})


def get_dataset(benchmark: Benchmark, pk: int) -> Dataset:
    return get_object_or_404(benchmark.datasets, pk=pk)


@benchmark_view(*READERS)
def datasets(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    page = paginate(request, datasets_of(benchmark).defer("samples", "description", "warnings"))
    return render(request, "retrieval/datasets.html", {"page": page})


@benchmark_view(*READERS)
def dataset(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_dataset(benchmark, pk)
    runs = current_runs_of(benchmark).filter(dataset=found, first_stage=None)
    newest = {run.ranker_id: run for run in runs}.values()
    context = {
        "dataset": found,
        "may_read": may_read_inside(request.roles, found),
        "runs": sorted(newest, key=lambda run: -run.figures["ndcg_at_10"]),
    }
    return render(request, "retrieval/dataset.html", context)


@benchmark_view(Role.ORGANISER)
def import_dataset(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(forms.ImportForm, request)
    if form.is_valid():
        with errors_on(form):
            imported = form.save(request.user, benchmark)
            messages.success(request, "Data set imported.")
            return redirect("retrieval-dataset", benchmark.slug, imported.pk)
    return form_page(request, form, "Import a data set", button="Import")


@benchmark_view(Role.ORGANISER)
def edit(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_dataset(benchmark, pk)
    title = f"Edit {found}"
    form = bind(forms.DescriptionForm, request, initial=forms.description_of(found))
    if form.is_valid():
        with errors_on(form):
            actions.edit_dataset(actor=request.user, dataset=found, **form.cleaned_data)
            return redirect("retrieval-dataset", benchmark.slug, pk)
    return form_page(request, form, title)


@require_POST
@benchmark_view(Role.ORGANISER)
def change(request: SignedInRequest, benchmark: Benchmark, pk: int, command: str) -> HttpResponse:
    actions.CHANGES[command](actor=request.user, dataset=get_dataset(benchmark, pk))
    return redirect("retrieval-dataset", benchmark.slug, pk)


@benchmark_view(Role.ORGANISER)
def first_stage(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_dataset(benchmark, pk)
    form = bind(forms.FirstStageForm, request, dataset=found)
    if form.is_valid():
        with errors_on(form):
            actions.choose_first_stage(actor=request.user, dataset=found, **form.cleaned_data)
            return redirect("retrieval-rerankers", benchmark.slug, pk)
    lead = (
        "Every reranker gets the best results of this one complete run. After a change, a "
        "reranker is back in the table when it has run again."
    )
    return form_page(request, form, f"First stage of {found}", lead=lead)


@benchmark_view(Role.ORGANISER)
def exposures(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_dataset(benchmark, pk)
    page = paginate(request, exposures_of(found))
    context = {"dataset": found, "page": page, "rows": [describe_exposure(row) for row in page]}
    return render(request, "retrieval/exposures.html", context)


@benchmark_view(Role.ORGANISER)
def approvals(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(forms.ApprovalForm, request, initial={"models": [*approved_ids(benchmark)]})
    if form.is_valid():
        approve_rankers(
            actor=request.user, benchmark=benchmark, rankers=form.cleaned_data["models"]
        )
        messages.success(request, "Approvals saved.")
        return redirect("retrieval-approvals", benchmark.slug)
    return render(request, "retrieval/approvals.html", {"form": form})
