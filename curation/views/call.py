"""The deadline and the terms."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.actions import call as actions
from curation.forms.call import CallForm, ExtensionForm
from curation.models import CallPolicy
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing, bind, errors_on, paginate


@benchmark_view(Role.ORGANISER)
def call_settings(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    policy = CallPolicy.of(benchmark)
    form = bind(CallForm, request, initial={"deadline": policy.deadline, "terms": policy.terms})
    if form.is_valid():
        actions.set_call(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("call-settings", benchmark.slug)
    context = {
        "form": form,
        "policy": policy,
        "extensions": benchmark.extensions.select_related("user").order_by("until"),
        "page": paginate(request, benchmark.acceptances.select_related("user").order_by("-pk"), 10),
    }
    return render(request, "curation/call_settings.html", context)


@benchmark_view(Role.ORGANISER)
def extend(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ExtensionForm, request)
    if form.is_valid():
        with errors_on(form):
            actions.extend_deadline(actor=request.user, benchmark=benchmark, **form.cleaned_data)
            return redirect("call-settings", benchmark.slug)
    context = {"form": form, "title": "Extend someone’s deadline", "button": "Extend"}
    return render(request, "form_page.html", context)


@require_POST
@benchmark_view()
def accept_terms(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request, "Thank you. Your acceptance is recorded."):
        shown = request.POST.get("terms", "")
        actions.accept_terms(actor=request.user, benchmark=benchmark, shown=shown)
    return redirect("guidelines", benchmark.slug)
