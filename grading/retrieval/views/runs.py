"""Starting and following runs, and reading their results."""

from django.db.models import Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading.private.quota import quota_of
from grading.retrieval import forms
from grading.retrieval.access import (
    READERS,
    get_readable_run_for,
    may_read_inside,
    may_steer,
    runs_of,
)
from grading.retrieval.actions.runs import STEERING
from grading.retrieval.exports import trec_lines
from grading.retrieval.exposure import READ, log_exposure
from grading.retrieval.methods.figures import LABELS
from grading.retrieval.models import QueryResult, Run
from grading.retrieval.reports import describe_query, describe_run
from grading.retrieval.views.datasets import form_page, get_dataset
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, User
from stumper.web import announcing, bind, download, errors_on, paginate, reload_page, search_term

ORDERS = {"worst": "ndcg_at_10", "best": "-ndcg_at_10"}


@benchmark_view(*READERS)
def runs(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    page = paginate(request, runs_of(benchmark).order_by("-pk"))
    context = {"page": page, "is_busy": any(run.is_active for run in page)}
    return render(request, "retrieval/runs.html", context)


@benchmark_view(*READERS)
def start(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    chosen = request.GET.getlist("dataset") or [
        str(d.pk) for d in benchmark.datasets.only("benchmark")
    ]
    form = bind(forms.StartForm, request, benchmark=benchmark, initial={"datasets": chosen})
    if form.is_valid():
        with errors_on(form):
            first, *others = form.save(request.user)
            if others:
                return redirect("retrieval-runs", benchmark.slug)
            return redirect("retrieval-run", benchmark.slug, first.pk)
    left = quota_of(request.user, benchmark).left
    has_quota = left is not None and benchmark.datasets.filter(is_private=True).exists()
    lead = f"Private runs left to you: {left}. Sets that you start together count once."
    return form_page(request, form, "New retrieval run", button="Start", lead=lead * has_quota)


@benchmark_view(*READERS)
def upload(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    dataset, form = get_dataset(benchmark, pk), bind(forms.UploadForm, request)
    if form.is_valid():
        with errors_on(form):
            return redirect("retrieval-run", benchmark.slug, form.save(request.user, dataset).pk)
    return form_page(request, form, f"Upload a run on {dataset}", button="Upload and score")


@benchmark_view(*READERS)
def run(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(runs_of(benchmark), pk=pk)
    if "HX-Request" in request.headers:
        if not found.is_active:
            return reload_page()
        return render(request, "retrieval/_progress.html", {"run": found})
    report = describe_run(found, request.roles)
    context = {
        "run": found,
        "report": report,
        "figures": [(text, report.get(n), report.get(f"{n}_ci")) for n, text in LABELS.items()],
        "may_read": may_read_inside(request.roles, found.dataset),
        "may_steer": may_steer(request.user, found),
    }
    return render(request, "retrieval/run.html", context)


@require_POST
@benchmark_view(*READERS)
def steer(request: SignedInRequest, benchmark: Benchmark, pk: int, command: str) -> HttpResponse:
    with announcing(request):
        STEERING[command](actor=request.user, run=get_object_or_404(runs_of(benchmark), pk=pk))
    return redirect("retrieval-run", benchmark.slug, pk)


def read_results(user: User, benchmark: Benchmark, pk: int) -> tuple[Run, QuerySet[QueryResult]]:
    found = get_readable_run_for(user, benchmark, pk)
    log_exposure(user, found.dataset, READ, run=pk)
    return found, found.query_results.all()


@benchmark_view(*READERS)
def queries(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found, results = read_results(request.user, benchmark, pk)
    if term := search_term(request):
        results = results.filter(Q(text__icontains=term) | Q(query_id=term))
    order = ORDERS.get(request.GET.get("order", ""), "pk")
    page = paginate(request, results.order_by(order, "pk"), 10)
    context = {"run": found, "page": page, "term": term, "order": order}
    return render(request, "retrieval/queries.html", context | {"rows": map(describe_query, page)})


@benchmark_view(*READERS)
def export(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponseBase:
    found = get_readable_run_for(request.user, benchmark, pk)
    return download(trec_lines(request.user, found), f"run-{pk}.trec", "text/plain")
