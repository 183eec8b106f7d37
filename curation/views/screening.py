from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.access import get_question_for
from curation.actions.screening import choose_models
from curation.forms.screening import ModelChoiceForm
from curation.models import ModelPolicy, State
from curation.screening.results import screening_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.inference.access import approved_models, offered_models
from stumper.web import bind, errors_on, reload_page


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


@benchmark_view()
def screening(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if question.state != State.SCREENING:
        return reload_page()
    context = {"question": question, **screening_of(question.current)}
    return render(request, "curation/_screening.html", context)
