from django.db.models import Count, Q
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from curation.access import RELEASE_READERS, releases_for
from curation.models import ModelPolicy
from grading import access, plots
from grading.actions.runs import start_run, steer_run
from grading.estimates import estimate_run
from grading.exports import FORMATS
from grading.forms import BudgetForm, RunForm
from grading.metrics import calibration_report, headline
from grading.reports import outcomes_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.inference.outcomes import Stage
from stumper.inference.progress import progress_of
from stumper.web import announcing, bind, download, errors_on, paginate, reload_page

STATUS_FILTERS = {
    "right": Q(correct=True),
    "wrong": Q(correct=False),
    "unscored": Q(correct=None, stage=Stage.DONE),
}


@benchmark_view(*RELEASE_READERS)
def runs(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    listed = access.runs_for(request.user, benchmark).order_by("-pk")
    page = paginate(request, listed, 25)
    tallies = (
        listed.filter(pk__in=[run.pk for run in page])
        .values("pk")
        .annotate(
            attempts=Count("job__attempts"),
            unscored=Count("job__attempts", filter=Q(job__attempts__correct=None)),
            right=Count("job__attempts", filter=Q(job__attempts__correct=True)),
        )
    )
    by_run = {tally["pk"]: tally for tally in tallies}
    context = {"page": page, "rows": [(run, by_run[run.pk]) for run in page]}
    return render(request, "grading/runs.html", context)


def _run_form(request: SignedInRequest, benchmark: Benchmark) -> RunForm:
    return bind(
        RunForm,
        request,
        releases=releases_for(request.user, benchmark),
        models=approved_models(benchmark),
        initial={"release": request.GET.get("release")},
    )


@benchmark_view(*RELEASE_READERS)
def new_run(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form, judge = _run_form(request, benchmark), ModelPolicy.of(benchmark).judge
    if form.is_valid():
        with errors_on(form):
            started = start_run(actor=request.user, judge=judge, **form.cleaned_data)
            return redirect("run", benchmark.slug, started.pk)
    context = {
        "form": form,
        "judge": judge,
        "has_release": benchmark.releases.exists(),
        "has_model": approved_models(benchmark).exists(),
    }
    return render(request, "grading/new_run.html", context)


@require_POST
@benchmark_view(*RELEASE_READERS)
def estimate(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form, expected = _run_form(request, benchmark), None
    if form.is_valid():
        expected = estimate_run(*(form.cleaned_data[n] for n in ("release", "model", "repeats")))
    return render(request, "grading/_estimate.html", {"estimate": expected})


@benchmark_view(*RELEASE_READERS)
def run(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    outcomes = outcomes_of(found)
    calibration = calibration_report(outcomes)
    context = {
        "run": found,
        "progress": progress_of(found.job),
        "may_steer": access.may_steer(request.user, found),
        "figures": headline(outcomes),
        "calibration": calibration,
        "diagram": calibration and mark_safe(plots.reliability_diagram(calibration)),
        "formats": FORMATS,
    }
    return render(request, "grading/run.html", context)


@benchmark_view(*RELEASE_READERS)
def progress(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    if not found.job.is_running:
        return reload_page()
    context = {"run": found, "progress": progress_of(found.job)}
    return render(request, "grading/_progress.html", context)


@require_POST
@benchmark_view(*RELEASE_READERS)
def steer(request: SignedInRequest, benchmark: Benchmark, pk: int, command: str) -> HttpResponse:
    found, form = access.get_run_for(request.user, benchmark, pk), bind(BudgetForm, request)
    with announcing(request):
        if not form.is_valid():
            raise InputError("A budget is a number of dollars.")
        steer_run(actor=request.user, run=found, command=command, **form.cleaned_data)
    return redirect("run", benchmark.slug, pk)


@benchmark_view(*RELEASE_READERS)
def attempts(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    listed = found.job.attempts.filter(STATUS_FILTERS.get(request.GET.get("status", ""), Q()))
    page = paginate(request, listed.select_related("problem").order_by("pk"))
    context = {"run": found, "page": page, "statuses": STATUS_FILTERS}
    return render(request, "grading/attempts.html", context)


@benchmark_view(*RELEASE_READERS)
def attempt(
    request: SignedInRequest, benchmark: Benchmark, pk: int, attempt_pk: int
) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    shown = get_object_or_404(found.job.attempts, pk=attempt_pk)
    context = {
        "run": found,
        "attempt": shown,
        "revision": shown.problem.revision,
        "calls": shown.calls.select_related("model__endpoint").order_by("pk"),
    }
    return render(request, "grading/attempt.html", context)


@benchmark_view(*RELEASE_READERS)
def export(request: SignedInRequest, benchmark: Benchmark, pk: int, name: str) -> HttpResponseBase:
    found = access.get_run_for(request.user, benchmark, pk)
    if not (chosen := FORMATS.get(name)):
        raise Http404
    return download(chosen.write(found), f"run-{pk}{chosen.ending}", chosen.media_type)
