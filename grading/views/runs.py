from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from curation.access import RELEASE_READERS, releases_for
from curation.models import ModelPolicy
from grading import access, plots
from grading.actions.predictions import Imported, import_predictions
from grading.actions.runs import STOPPING, judge_again, start_run, steer_run
from grading.attempts import SOURCES
from grading.conditions import conditions_of
from grading.estimates import estimate_run
from grading.exports import FORMATS, SVG
from grading.forms import BudgetForm, JudgingForm, PredictionsForm, RunForm
from grading.groups import DIMENSIONS, groups_of
from grading.leaderboard import panel_of
from grading.models import Run
from grading.prediction_files import read_predictions
from grading.reports import calibration_of, sources_of, tallies_of
from grading.results import result_of
from grading.tools.marks import passes_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.inference.outcomes import FINAL_REASONS, Reason
from stumper.inference.progress import progress_of
from stumper.web import announcing, bind, errors_on, on_disk, paginate, reload_page


@benchmark_view(*RELEASE_READERS)
def runs(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    page = paginate(request, access.runs_for(request.user, benchmark).order_by("-pk"), 25)
    tallies = tallies_of(list(page))
    context = {"page": page, "rows": [(run, tallies[run.pk]) for run in page]}
    return render(request, "grading/runs.html", context)


def _run_form(request: SignedInRequest, benchmark: Benchmark) -> RunForm:
    models, judge = approved_models(benchmark), ModelPolicy.of(benchmark).judge
    not_the_judge = next((model for model in models if model != judge), None)
    return bind(
        RunForm,
        request,
        releases=releases_for(request.user, benchmark),
        models=models,
        initial={"release": request.GET.get("release"), "model": not_the_judge},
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
        del form.cleaned_data["budget"]
        expected = estimate_run(**form.cleaned_data)
    return render(request, "grading/_estimate.html", {"estimate": expected})


@benchmark_view(*RELEASE_READERS)
def run(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    context = {
        "run": found,
        **steering_of(found),
        "may_steer": access.may_steer(request.user, found),
        "conditions": conditions_of(found),
        "on_panel": found.job.model.model_id in panel_of(found.release),
        **(_so_far(found) if found.job.is_running else _results(request, found)),
    }
    return render(request, "grading/run.html", context)


def steering_of(run: Run) -> dict[str, Any]:
    progress = progress_of(run.job)
    unscored = {group.reason: group.count for group in progress.unscored}
    # An imported file's gaps stay gaps, and without a judge the undecided stay undecided.
    lasting = {*FINAL_REASONS, Reason.UNDECIDED, Reason.MISSING}
    return {
        "progress": progress,
        "undecided": unscored.get(Reason.UNDECIDED),
        "can_retry": bool(unscored.keys() - lasting),
    }


def _so_far(run: Run) -> dict[str, Any]:
    return {"so_far": tallies_of([run])[run.pk]}


def _results(request: SignedInRequest, run: Run) -> dict[str, Any]:
    result, calibration, counts = result_of(run), calibration_of(run), sources_of(run)
    by = wanted if (wanted := request.GET.get("by", "")) in DIMENSIONS else "category"
    return {
        "figures": result.figures,
        "passes": passes_of(run),
        "calibration": calibration,
        "diagram": calibration and mark_safe(plots.reliability_diagram(calibration)),
        "risk_plot": calibration and mark_safe(plots.risk_coverage_plot(calibration)),
        "usage": result.usage,
        "sources": [(name, s.label, counts[s]) for name, s in SOURCES.items() if s in counts],
        "dimensions": DIMENSIONS,
        "by": by,
        "dimension": DIMENSIONS[by],
        "page": paginate(request, groups_of(run, by)),
        "formats": {
            name: each
            for name, each in FORMATS.items()
            if (calibration or each.media_type != SVG) and (run.job.tools or name != "traces")
        },
    }


@benchmark_view(*RELEASE_READERS)
def progress(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    if not found.job.is_running:
        return reload_page()
    context = {"run": found, "progress": progress_of(found.job), **_so_far(found)}
    return render(request, "grading/_progress.html", context)


@require_POST
@benchmark_view(*RELEASE_READERS)
def steer(request: SignedInRequest, benchmark: Benchmark, pk: int, command: str) -> HttpResponse:
    found, form = access.get_run_for(request.user, benchmark, pk), bind(BudgetForm, request)
    with announcing(request):
        if not form.is_valid():
            raise InputError("A budget is a number of dollars.")
        steer_on_site(request.user, found, command, form.cleaned_data["budget"])
    return redirect("run", benchmark.slug, pk)


def steer_on_site(actor: User, run: Run, command: str, budget: float | None) -> None:
    if run.is_for_commands and command not in STOPPING:
        raise InputError(f"Only a command holds this run's key. Use: stumper run resume {run.pk}")
    steer_run(actor=actor, run=run, command=command, budget=budget)


@benchmark_view(*RELEASE_READERS)
def judge(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_run_for(request.user, benchmark, pk)
    usual = {"judge": ModelPolicy.of(benchmark).judge_id}
    form = bind(JudgingForm, request, models=approved_models(benchmark), initial=usual)
    if form.is_valid():
        with errors_on(form):
            again = judge_on_site(request.user, found, form)
            if again == found:
                messages.info(request, "This run is marked in that way already.")
            return redirect("run", benchmark.slug, again.pk)
    return render(request, "grading/judge.html", {"run": found, "form": form})


def judge_on_site(actor: User, run: Run, form: JudgingForm) -> Run:
    if run.is_for_commands:
        raise InputError(f"A command made this run. Use: stumper run judge {run.pk} --judge NAME")
    return judge_again(actor=actor, run=run, **form.marking)


@benchmark_view(*RELEASE_READERS)
def import_run(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    releases = releases_for(request.user, benchmark)
    usual = {"judge": ModelPolicy.of(benchmark).judge_id}
    form = bind(
        PredictionsForm,
        request,
        releases=releases,
        models=approved_models(benchmark),
        initial=usual,
    )
    if form.is_valid():
        with errors_on(form):
            imported = import_upload(request.user, form)
            messages.warning(request, imported.warning)
            return redirect("run", benchmark.slug, imported.run.pk)
    return render(request, "grading/import.html", {"form": form, "has_release": releases.exists()})


def import_upload(actor: User, form: PredictionsForm) -> Imported:
    values = form.cleaned_data
    with on_disk(values["file"]) as path:
        predictions = read_predictions(path)
    return import_predictions(
        actor=actor,
        release=values["release"],
        predictions=predictions,
        name=values["name"],
        **form.marking,
    )
