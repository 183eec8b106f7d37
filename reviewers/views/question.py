"""A question's own page. It is here because it shows reviews and takes decisions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.access import get_question_for, may_write
from curation.models import State
from curation.screening.results import screening_of
from curation.transitions import TRANSITIONS
from reviewers.access.pool import STATE_OF_ROUND, open_assignments
from reviewers.access.reviews import dossier_for
from reviewers.actions import decisions as actions
from reviewers.actions.discussion import comment_on_question
from reviewers.forms.organising import DecisionForm, ReversalForm
from reviewers.forms.reviews import CommentForm
from reviewers.models import Decision
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import bind_if, errors_on

DISCUSSED = {*STATE_OF_ROUND.values(), State.AWAITING_APPROVAL, State.RETIRED, *actions.DECISIONS}


@benchmark_view()
def question(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    actor = request.user
    found = get_question_for(actor, benchmark, pk)
    decisions = Decision.objects.filter(revision__question=found).select_related("reversal")
    form = bind_if("outcome", DecisionForm, request)
    if form.is_valid():
        with errors_on(form):
            decision = actions.decide(actor=actor, question=found, **form.cleaned_data)
            messages.success(request, f"{decision.get_outcome_display()}.")
            return redirect(request.path)
    reversal = bind_if("decision", ReversalForm, request)
    if reversal.is_valid():
        decision = get_object_or_404(decisions, pk=reversal.cleaned_data["decision"])
        with errors_on(reversal):
            reason = reversal.cleaned_data["reason"]
            actions.reverse_decision(actor=actor, decision=decision, message=reason)
            messages.success(request, "Decision reversed.")
            return redirect(request.path)
    comment = bind_if("text", CommentForm, request)
    if comment.is_valid():
        with errors_on(comment):
            comment_on_question(actor=actor, question=found, **comment.cleaned_data)
            return redirect(f"{request.path}#discussion")

    revision, dossier = found.current, dossier_for(actor, found)
    earlier = list(found.revisions.exclude(pk=revision.pk).order_by("-number"))
    is_author = actor.pk in found.author_ids
    context = {
        "question": found,
        "revision": revision,
        "steps": TRANSITIONS[found.state] if may_write(actor, found) else set(),
        "is_author": is_author,
        "form": form,
        "reversal": reversal,
        "comment": comment,
        "dossier": dossier,
        "is_discussed": dossier.reviews or dossier.comments or found.state in DISCUSSED,
        "decisions": decisions.order_by("-pk"),
        "earlier": earlier,
        **screening_of(revision),
    }
    # An organiser who wrote the question is only its author here.
    if Role.ORGANISER in request.roles and not is_author:
        at_work = open_assignments(benchmark).filter(revision=revision).select_related("reviewer")
        standing = actions.standing_decision(found)
        context |= {
            "is_deciding": True,
            "options": actions.open_decisions(found),
            "at_work": at_work.order_by("pk"),
            "standing": standing,
            "obstacle": standing and actions.obstacle_to_reversal(found),
        }
    return render(request, "reviewers/question.html", context)
