from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.actions.importing import import_questions
from curation.actions.screening import choose_models
from curation.forms.organising import ImportForm, ModelChoiceForm
from curation.models import ModelPolicy
from curation.question_files import read_questions
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.inference.access import approved_models, offered_models
from stumper.web import bind, errors_on, on_disk


@benchmark_view(Role.ORGANISER)
def models(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    policy, approved = ModelPolicy.of(benchmark), list(approved_models(benchmark))
    panel = [model for model in policy.panel.all() if model in approved]
    initial = {
        "panel": panel,
        "judge": policy.judge,
        "for_runs": [model for model in approved if model not in (*panel, policy.judge)],
        "attempts_per_model": policy.attempts_per_model,
        "choice_rule": policy.choice_rule,
    }
    form = bind(ModelChoiceForm, request, initial=initial)
    if form.is_valid():
        with errors_on(form):
            choose_models(actor=request.user, benchmark=benchmark, **form.cleaned_data)
            messages.success(request, "Models saved.")
            return redirect("benchmark-models", benchmark.slug)
    context = {"form": form, "offered": offered_models(), "approved": approved}
    return render(request, "curation/models.html", context)


@benchmark_view(Role.ORGANISER)
def import_file(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ImportForm, request)
    if form.is_valid():
        with errors_on(form), on_disk(form.cleaned_data.pop("file")) as path:
            report = import_questions(
                actor=request.user,
                benchmark=benchmark,
                questions=read_questions(path),
                **form.cleaned_data,
            )
            messages.success(request, f"Imported: {report}.")
            return redirect("questions", benchmark.slug)
    context = {
        "form": form,
        "title": "Import questions",
        "lead": "The file needs a question and an answer column. If a row is bad, none is saved.",
        "button": "Import",
    }
    return render(request, "form_page.html", context)
