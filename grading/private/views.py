from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.access import RELEASE_READERS, runnable_releases_for
from curation.models import Release
from grading.private.forms import DeclarationForm, ModelNameForm, PrivateRunForm, QuotaForm
from grading.private.quota import quota_of, set_quota
from grading.private.running import run_privately
from grading.private.totals import STAND_IN_NOTE, Status, totals_of
from grading.private.training import declarations_of, declare_training_data
from grading.views.choosing import requested_release
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.web import announcing, bind, errors_on


def private_releases(request: SignedInRequest, benchmark: Benchmark) -> QuerySet[Release]:
    return runnable_releases_for(request.user, benchmark).filter(is_private=True)


@benchmark_view(*RELEASE_READERS)
def private_sets(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    releases, quota = private_releases(request, benchmark), quota_of(request.user, benchmark)
    limits = QuotaForm(initial={"runs": quota.runs, "days": quota.days}, label_suffix="")
    context: dict[str, Any] = {"releases": releases, "quota": quota, "quota_form": limits}
    if releases:
        release, models = requested_release(request, releases), approved_models(benchmark)
        initial = {"release": release}
        form = bind(PrivateRunForm, request, releases=releases, models=models, initial=initial)
        if form.is_valid():
            with errors_on(form):
                run = run_privately(actor=request.user, **form.cleaned_data)
                return redirect(f"{request.path}?release={run.release_id}")
        totals = totals_of(release)
        context |= {
            "release": release,
            "form": form if models.exists() else None,
            "totals": totals,
            "is_running": any(total.status == Status.RUNNING for total in totals),
            "stand_in_note": any(total.is_stand_in for total in totals) and STAND_IN_NOTE,
        }
    return render(request, "private/sets.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def quota(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(QuotaForm, request)
    with announcing(request, "The quota is saved."):
        if not form.is_valid():
            raise InputError(" ".join(f"{form[n].label}: {e[0]}" for n, e in form.errors.items()))
        set_quota(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    return redirect("private-sets", benchmark.slug)


@benchmark_view(*RELEASE_READERS)
def training_data(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    declarations, name = declarations_of(benchmark), request.GET.get("model", "")
    initial = {"model_name": name, "data_sets": "\n".join(declarations.data_sets_of(name) or ())}
    form = bind(DeclarationForm, request, initial=initial)
    if form.is_valid():
        with errors_on(form):
            declare_training_data(actor=request.user, benchmark=benchmark, **form.cleaned_data)
            return redirect("training-data", benchmark.slug)
    models = benchmark.runs.values_list("job__model__model_id", flat=True)
    context = {
        "form": form,
        "declarations": [declarations[key] for key in sorted(declarations)],
        "models": models.order_by("job__model__model_id").distinct(),
    }
    return render(request, "private/training_data.html", context)


@require_POST
@benchmark_view(*RELEASE_READERS)
def retract(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ModelNameForm, request)
    if not form.is_valid():
        raise Http404
    with announcing(request, "The declaration is taken back."):
        declare_training_data(
            actor=request.user, benchmark=benchmark, data_sets=None, **form.cleaned_data
        )
    return redirect("training-data", benchmark.slug)
