from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from curation.access import WRITERS, get_question_for
from curation.actions import questions as actions
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.web import announcing


@require_POST
@benchmark_view(*WRITERS)
def advance(request: SignedInRequest, benchmark: Benchmark, pk: int, step: str) -> HttpResponse:
    action, success = {
        "screen": (screen_question, ""),
        "submit": (submit_question, "Submitted. Feedback will appear on this page."),
        "withdraw": (actions.withdraw_question, "Withdrawn."),
    }[step]
    with announcing(request, success):
        action(actor=request.user, question=get_question_for(request.user, benchmark, pk))
    return redirect("question", benchmark.slug, pk)
