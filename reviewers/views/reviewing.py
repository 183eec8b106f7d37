from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import ROLE_OF_ROUND, assignments_for, rounds_of
from curation.models import Assignment
from curation.screening.results import screening_of
from reviewers.access import reviews as access
from reviewers.actions import reviews as actions
from reviewers.forms.reviews import ReviewForm, ReviewPolicyForm
from reviewers.models import ReviewPolicy
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing, bind, errors_on, paginate

REVIEWERS = tuple(ROLE_OF_ROUND.values())


def workload(request: SignedInRequest) -> list[dict[str, int]]:
    mine = assignments_for(request.user, request.benchmark).filter(status=Assignment.Status.OPEN)
    return [
        {
            "round": number,
            "open": mine.filter(round=number).count(),
            "waiting": access.waiting_for(request.user, request.benchmark, number).count(),
        }
        for number in rounds_of(request.roles)
    ]


@benchmark_view(*REVIEWERS)
def queue(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    mine = assignments_for(request.user, benchmark).select_related("revision", "review")
    context = {"workload": workload(request), "page": paginate(request, mine.order_by("-pk"))}
    return render(request, "reviewers/queue.html", context)


@require_POST
@benchmark_view(*REVIEWERS)
def take_next(request: SignedInRequest, benchmark: Benchmark, round_number: int) -> HttpResponse:
    if round_number not in rounds_of(request.roles):
        raise Http404
    return _go_to_next(request, round_number)


def _go_to_next(request: SignedInRequest, round_number: int) -> HttpResponse:
    benchmark = request.benchmark
    if assignment := actions.take_next_question(
        actor=request.user, benchmark=benchmark, round_number=round_number
    ):
        return redirect("review", benchmark.slug, assignment.pk)
    messages.info(request, f"No other question is waiting for you in round {round_number}.")
    return redirect("review-queue", benchmark.slug)


@benchmark_view(*REVIEWERS)
def review(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    assignment = get_object_or_404(assignments_for(request.user, benchmark), pk=pk)
    form = bind(ReviewForm, request, round_number=assignment.round)
    if form.is_valid():
        with errors_on(form):
            actions.submit_review(actor=request.user, assignment=assignment, **form.cleaned_data)
            messages.success(request, "Review saved.")
            if "next" in request.POST:
                return _go_to_next(request, assignment.round)
            return redirect("review-queue", benchmark.slug)
    context = {
        "assignment": assignment,
        "revision": assignment.revision,
        "form": form,
        "reviews": access.reviews_beside(assignment),
        **screening_of(assignment.revision),
    }
    return render(request, "reviewers/review.html", context)


@require_POST
@benchmark_view(*REVIEWERS)
def decline(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    assignment = get_object_or_404(assignments_for(request.user, benchmark), pk=pk)
    with announcing(request, "Declined. It will go to someone else."):
        actions.decline_assignment(actor=request.user, assignment=assignment)
    return redirect("review-queue", benchmark.slug)


@benchmark_view(Role.ORGANISER)
def policy(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    initial = {"round_1_reviews": ReviewPolicy.of(benchmark).round_1_reviews}
    form = bind(ReviewPolicyForm, request, initial=initial)
    if form.is_valid():
        actions.set_review_policy(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("review-policy", benchmark.slug)
    return render(request, "accounts/settings.html", {"form": form})
