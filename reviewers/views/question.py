"""A question's own page. It is here because it shows reviews and takes decisions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.access import get_question_for, may_write
from curation.screening.results import screening_of
from curation.transitions import TRANSITIONS
from reviewers.access.reviews import reviews_for
from reviewers.actions.decisions import decide, open_decisions
from reviewers.forms.reviews import DecisionForm
from reviewers.models import Decision
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import bind, errors_on


@benchmark_view()
def question(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_question_for(request.user, benchmark, pk)
    form = bind(DecisionForm, request)
    if form.is_valid():
        with errors_on(form):
            decision = decide(actor=request.user, question=found, **form.cleaned_data)
            messages.success(request, f"{decision.get_outcome_display()}.")
            return redirect("question", benchmark.slug, pk)
    # An organiser who wrote the question is only its author here.
    is_deciding = Role.ORGANISER in request.roles and found.author_id != request.user.pk
    context = {
        "question": found,
        "revision": found.current,
        "steps": TRANSITIONS[found.state] if may_write(request.user, found) else set(),
        "is_deciding": is_deciding,
        "options": open_decisions(found) if is_deciding else [],
        "form": form,
        "reviews": reviews_for(request.user, found),
        "decisions": Decision.objects.filter(revision__question=found).order_by("-pk"),
        "earlier": found.revisions.exclude(pk=found.current_id).order_by("-number"),
        **screening_of(found.current),
    }
    return render(request, "reviewers/question.html", context)
