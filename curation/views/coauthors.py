"""Who wrote a question."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import WRITERS, get_question_for, may_set_coauthors
from curation.actions import call as actions
from curation.actions import coauthors
from curation.call import standing_of
from curation.forms.call import CoauthorForm
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.web import announcing, bind, errors_on


@benchmark_view()
def invite(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if not may_set_coauthors(request.user, question):
        raise Http404
    form = bind(CoauthorForm, request)
    if form.is_valid():
        with errors_on(form):
            coauthors.set_coauthor(actor=request.user, question=question, **form.cleaned_data)
            return redirect("question", benchmark.slug, pk)
    context = {
        "form": form,
        "title": f"A co-author for question {pk}",
        "lead": "Name someone again to change their share. Once the question is submitted, "
        "only an organiser can change these.",
        "button": "Invite",
    }
    return render(request, "form_page.html", context)


@require_POST
@benchmark_view()
def remove(request: SignedInRequest, benchmark: Benchmark, pk: int, user_id: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    coauthors.remove_coauthor(actor=request.user, question=question, user_id=user_id)
    return redirect("question", benchmark.slug, pk)


@require_POST
@benchmark_view()
def uninvite(
    request: SignedInRequest, benchmark: Benchmark, pk: int, invitation_id: int
) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    coauthors.withdraw_invitation(
        actor=request.user, question=question, invitation_id=invitation_id
    )
    return redirect("question", benchmark.slug, pk)


@benchmark_view(*WRITERS)
def invitation(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    actor = request.user
    found = get_object_or_404(actor.coauthor_invitations, question__benchmark=benchmark, pk=pk)
    if request.method == "POST":
        with announcing(request):
            if "accept" not in request.POST:
                coauthors.decline_invitation(actor=actor, invitation=found)
                return redirect("questions", benchmark.slug)
            if shown := request.POST.get("terms"):
                actions.accept_terms(actor=actor, benchmark=benchmark, shown=shown)
            coauthors.accept_invitation(actor=actor, invitation=found)
            return redirect("question", benchmark.slug, found.question_id)
    context = {"invitation": found, "standing": standing_of(actor, benchmark)}
    return render(request, "curation/coauthor_invitation.html", context)
