"""A reviewer's pages."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from curation.access import REVIEWERS, rounds_of
from curation.models import Assignment
from curation.models.assignments import ReviewPolicy
from curation.screening.results import screening_of
from curation.views.reading import image_response
from reviewers.access.pool import awaits_confirmation, get_assignment_for, queue_of, waiting_for
from reviewers.access.reviews import dossier_beside
from reviewers.actions import reviews as actions
from reviewers.actions.discussion import comment_as_reviewer
from reviewers.forms.reviews import CommentForm, ReviewForm, SolutionForm
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.web import announcing, bind, bind_if, errors_on, paginate

OPEN = Assignment.Status.OPEN
SHOWN_BEFORE_SOLVING = ("text", "lettered_choices", "image", "image_description", "language")


def workload(request: SignedInRequest) -> list[dict[str, int]]:
    if not (rounds := rounds_of(request.roles)):
        return []
    user, policy = request.user, ReviewPolicy.of(request.benchmark)
    mine = queue_of(user, request.benchmark).filter(status=OPEN)
    return [
        {
            "round": number,
            "open": mine.filter(round=number).count(),
            "waiting": waiting_for(user, policy, number).count(),
            "awaits_confirmation": awaits_confirmation(user, policy),
        }
        for number in rounds
    ]


@benchmark_view(*REVIEWERS, Role.ORGANISER)
def queue(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    if not rounds_of(request.roles):
        return redirect("review-decide", benchmark.slug)
    mine = queue_of(request.user, benchmark).select_related("revision", "review")
    page = paginate(request, mine.alias(is_done=~Q(status=OPEN)).order_by("is_done", "-pk"))
    allowed = timedelta(days=ReviewPolicy.of(benchmark).days_to_review)
    rows = [(each, each.assigned_at + allowed) for each in page]
    context = {"workload": workload(request), "page": page, "rows": rows}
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
    actor = request.user
    if "reviewing" in request.POST and not queue_of(actor, benchmark).filter(pk=pk).exists():
        return _give_back_text(request, pk)
    assignment = get_assignment_for(request.user, benchmark, pk)
    if assignment.is_key_hidden:
        return _solve_first(request, assignment)

    options = {"round_number": assignment.round, "initial": assignment.draft}
    form = bind_if("reviewing", ReviewForm, request, **options)
    if form.is_valid():
        with errors_on(form):
            actions.submit_review(actor=actor, assignment=assignment, **form.review())
            messages.success(request, "Review saved.")
            if "next" in request.POST:
                return _go_to_next(request, assignment.round)
            return redirect("review", benchmark.slug, pk)
    comment = bind_if("text", CommentForm, request)
    if comment.is_valid():
        with errors_on(comment):
            comment_as_reviewer(actor=actor, assignment=assignment, **comment.cleaned_data)
            return redirect(f"{request.path}#discussion")

    revision, dossier = assignment.revision, dossier_beside(assignment)
    earlier = (each.revision for each in dossier.reviews if each.revision != revision)
    context = {
        "assignment": assignment,
        "revision": revision,
        "last_reviewed": next(earlier, None),
        "dossier": dossier,
        "form": form,
        "comment": comment,
        **screening_of(revision),
    }
    return render(request, "reviewers/review.html", context)


def _give_back_text(request: SignedInRequest, pk: int) -> HttpResponse:
    """The assignment ended while its reviewer was writing."""
    get_object_or_404(
        request.user.assignments, pk=pk, revision__question__benchmark=request.benchmark
    )
    typed = [text for name in ("feedback", "note") if (text := request.POST.get(name))]
    return render(request, "reviewers/review_ended.html", {"typed": typed})


def _solve_first(request: SignedInRequest, assignment: Assignment) -> HttpResponse:
    """The page is handed the question alone, so that it has nothing to give away."""
    revision = assignment.revision
    form = bind(SolutionForm, request, revision=revision)
    if form.is_valid():
        with announcing(request):
            actions.solve_first(actor=request.user, assignment=assignment, **form.cleaned_data)
        return redirect(request.path)
    context: dict[str, Any] = {
        "pk": assignment.pk,
        "round": assignment.round,
        "question_id": revision.question_id,
        "asked": {
            **{name: getattr(revision, name) for name in SHOWN_BEFORE_SOLVING},
            "image_url": reverse("review-image", args=[request.benchmark.slug, assignment.pk]),
        },
        "form": form,
    }
    return render(request, "reviewers/solve.html", context)


@benchmark_view(*REVIEWERS)
def image(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponseBase:
    """The question's image, for a reviewer to whom the rest of the revision is still closed."""
    return image_response(get_assignment_for(request.user, benchmark, pk).revision.image)


@require_POST
@benchmark_view(*REVIEWERS)
def draft(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    assignment = get_assignment_for(request.user, benchmark, pk)
    form = bind(ReviewForm, request, round_number=assignment.round, is_draft=True)
    status = "Draft not saved: the text is too long, or holds a character that cannot be stored."
    if form.is_valid():
        try:
            actions.save_draft(actor=request.user, assignment=assignment, values=form.cleaned_data)
            status = "Draft saved."
        except InputError as error:
            status = str(error)
    return HttpResponse(format_html("<span data-draft>{}</span>", status))


@require_POST
@benchmark_view(*REVIEWERS)
def decline(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    assignment = get_assignment_for(request.user, benchmark, pk)
    with announcing(request, "Declined. It will go to someone else."):
        actions.decline_assignment(actor=request.user, assignment=assignment)
    return redirect("review-queue", benchmark.slug)
