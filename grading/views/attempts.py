from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.access import RELEASE_READERS
from grading import access
from grading.actions.marking import mark_attempt
from grading.attempts import AttemptFilter, calls_for, next_undecided, verdicts_on
from grading.forms import VerdictForm
from grading.views.runs import steering_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.inference.actions.verdicts import attempts_sharing
from stumper.inference.traces import traces_of
from stumper.web import bind, errors_on, paginate

STATUS_CHIPS = ("right", "wrong", "unscored", "held")


@benchmark_view(*RELEASE_READERS)
def attempts(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    run, wanted = access.get_run_for(request.user, benchmark, pk), AttemptFilter(request.GET)
    listed = wanted.attempts_of(run) if wanted.is_valid() else []
    context = {
        "run": run,
        "page": paginate(request, listed),
        "statuses": STATUS_CHIPS,
        "wanted": wanted,
        "chips": wanted.chips(without=STATUS_CHIPS),
    }
    if request.GET.get("status") == "held" and access.may_steer(request.user, run):
        context |= steering_of(run)
    return render(request, "grading/attempts.html", context)


@benchmark_view(*RELEASE_READERS)
def attempt(
    request: SignedInRequest, benchmark: Benchmark, pk: int, attempt_pk: int
) -> HttpResponse:
    run = access.get_run_for(request.user, benchmark, pk)
    shown, form = access.get_attempt_of(run, attempt_pk), bind(VerdictForm, request)
    if form.is_valid():
        with errors_on(form):
            was_unscored = shown.correct is None
            mark_attempt(actor=request.user, run=run, attempt=shown, **form.cleaned_data)
            following = next_undecided(run, shown) if was_unscored else shown
            moved_on = " Here is the next undecided attempt." if was_unscored and following else ""
            messages.success(request, f"Marked {shown.status}.{moved_on}")
            if following:
                return redirect("run-attempt", benchmark.slug, pk, following.pk)
            return redirect("run", benchmark.slug, pk)
    sharing = attempts_sharing(shown).exclude(job=run.job_id).values("job")
    context = {
        "run": run,
        "attempt": shown,
        "revision": shown.problem.revision,
        "verdicts": verdicts_on(shown),
        "calls": calls_for(shown),
        "traces": traces_of(shown) if run.job.tools else (),
        "other_runs": shown.reply
        and access.runs_for(request.user, benchmark).filter(job__in=sharing),
        "form": form,
        "may_mark": shown.reply and not shown.reply.failure and access.may_steer(request.user, run),
    }
    return render(request, "grading/attempt.html", context)
