from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import get_question_for, may_write
from curation.actions.disputes import decide_dispute, dispute_verdict, may_decide
from curation.actions.pools import screen_pool, steer_pool, submit_imported
from curation.actions.screening import choose_models, set_limits
from curation.forms import screening as forms
from curation.models import ModelPolicy, State
from curation.models.screening import Dispute, Pool
from curation.screening.access import disputes_for, get_attempt_at
from curation.screening.funnel import funnel_of
from curation.screening.pools import (
    OUTCOMES,
    imported_that_passed,
    preview_pool,
    screenings_in,
    tally_of,
)
from curation.screening.results import screening_of
from curation.screening.spending import Spending
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.inference.access import offered_models
from stumper.web import announcing, bind, errors_on, paginate, reload_page


@benchmark_view(Role.ORGANISER)
def models(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(forms.ModelChoiceForm, request, initial=forms.chosen_models(benchmark))
    if form.is_valid():
        with errors_on(form):
            choose_models(actor=request.user, benchmark=benchmark, **form.cleaned_data)
            messages.success(request, "Models saved.")
            return redirect("benchmark-models", benchmark.slug)
    return render(request, "curation/models.html", {"form": form, "offered": offered_models()})


@benchmark_view()
def screening(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if question.state != State.SCREENING:
        return reload_page()
    return render(request, "curation/_screening.html", screening_of(question.current))


@benchmark_view(Role.ORGANISER)
def funnel(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    return render(request, "curation/screening/funnel.html", {"funnel": funnel_of(benchmark)})


@benchmark_view(Role.ORGANISER)
def limits(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(forms.LimitsForm, request, initial=forms.limits_of(benchmark))
    if form.is_valid():
        set_limits(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Limits saved.")
        return redirect("screening-limits", benchmark.slug)
    context = {"form": form, "spending": Spending(ModelPolicy.of(benchmark))}
    return render(request, "curation/screening/limits.html", context)


@benchmark_view()
def new_dispute(
    request: SignedInRequest, benchmark: Benchmark, pk: int, attempt_id: int
) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if not may_write(request.user, question):
        raise Http404
    attempt, form = get_attempt_at(question, attempt_id), bind(forms.DisputeForm, request)
    if form.is_valid():
        with errors_on(form):
            dispute_verdict(
                actor=request.user, question=question, attempt=attempt, **form.cleaned_data
            )
            messages.success(request, "An organiser will look at it, and you will be told.")
            return redirect("question", benchmark.slug, pk)
    context = {"form": form, "attempt": attempt, "revision": question.current}
    return render(request, "curation/screening/dispute.html", context)


@benchmark_view(Role.ORGANISER)
def disputes(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    found, is_decided = disputes_for(request.user, benchmark), "decided" in request.GET
    if is_decided:
        found = found.exclude(status=Dispute.Status.OPEN).order_by("-pk")
    else:
        found = found.filter(status=Dispute.Status.OPEN).order_by("pk")
    context = {"page": paginate(request, found), "is_decided": is_decided}
    return render(request, "curation/screening/disputes.html", context)


@benchmark_view(Role.ORGANISER)
def dispute(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(disputes_for(request.user, benchmark), pk=pk)
    form = bind(forms.RulingForm, request)
    if form.is_valid():
        with errors_on(form):
            decide_dispute(actor=request.user, dispute=found, **form.ruling)
            messages.success(request, f"{found.get_status_display()}.")
            return redirect("screening-disputes", benchmark.slug)
    context = {
        "form": form,
        "dispute": found,
        "attempt": found.attempt,
        "revision": found.screening.revision,
        "may_decide": may_decide(request.user, found),
    }
    return render(request, "curation/screening/dispute.html", context)


@benchmark_view(Role.ORGANISER)
def pools(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    """The form's GET gives the cost, and only the POST from that preview starts anything."""
    asked = request.POST or (request.GET if "pool" in request.GET else None)
    form, preview = forms.PoolForm(benchmark, data=asked, label_suffix=""), None
    if form.is_valid():
        with errors_on(form):
            if request.method == "POST":
                started = screen_pool(actor=request.user, benchmark=benchmark, **form.cleaned_data)
                return redirect("screening-pool", benchmark.slug, started.pk)
            preview = preview_pool(benchmark, **form.cleaned_data)
    page = paginate(request, benchmark.pool_screenings.order_by("-pk"))
    passed = imported_that_passed(benchmark).count()
    context = {"form": form, "preview": preview, "page": page, "passed": passed}
    return render(request, "curation/screening/pools.html", context)


@benchmark_view(Role.ORGANISER)
def pool(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(benchmark.pool_screenings, pk=pk)
    shown = request.GET.get("show", "")
    shown = shown if shown in OUTCOMES else "solved"
    page = paginate(request, screenings_in(found, shown))
    context = {"pool": found, "tally": tally_of(found), "shown": shown, "page": page}
    if found.pool == Pool.IMPORTED:
        context["passed"] = imported_that_passed(benchmark).count()
    return render(request, "curation/screening/pool.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def steer(request: SignedInRequest, benchmark: Benchmark, pk: int, command: str) -> HttpResponse:
    with announcing(request):
        found = get_object_or_404(benchmark.pool_screenings, pk=pk)
        steer_pool(actor=request.user, pool=found, command=command)
    return redirect("screening-pool", benchmark.slug, pk)


@require_POST
@benchmark_view(Role.ORGANISER)
def submit_passed(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    submitted = submit_imported(actor=request.user, benchmark=benchmark)
    messages.success(request, f"{submitted:,} submitted for review.")
    return redirect("screening-pools", benchmark.slug)
