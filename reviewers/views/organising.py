"""An organiser's pages on review: its settings, and assigning and deciding in bulk."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviewers.access.approvals import awaiting_decision, findings_on
from reviewers.actions.assigning import assign_in_bulk
from reviewers.actions.decisions import DECISIONS, check_decision, decide_in_bulk
from reviewers.actions.reviews import set_review_policy
from reviewers.allocation import Allocation
from reviewers.forms.organising import AllocationForm, AssignmentsForm, BulkDecisionForm
from reviewers.forms.reviews import ReviewPolicyForm, review_policy_of
from reviewers.scales import SCALES
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.web import announcing, bind, errors_on, paginate

DECISIONS_A_PAGE = 200


@benchmark_view(Role.ORGANISER)
def policy(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ReviewPolicyForm, request, initial=review_policy_of(benchmark))
    if form.is_valid():
        set_review_policy(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("review-policy", benchmark.slug)
    return render(request, "accounts/settings.html", {"form": form})


@benchmark_view(Role.ORGANISER)
def assign(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    if request.method == "POST":
        agreed = bind(AssignmentsForm, request)
        with announcing(request):
            if not agreed.is_valid():
                raise InputError("Nothing was assigned: the preview could not be read.")
            number, pairs = agreed.cleaned_data["round"], agreed.cleaned_data["pairs"]
            assign_in_bulk(
                actor=request.user, benchmark=benchmark, round_number=number, pairs=pairs
            )
            messages.success(request, f"Reviews assigned: {len(pairs):,}.")
            return redirect(request.path)
        return redirect(request.get_full_path())
    form = AllocationForm(request.GET or None, label_suffix="")
    preview = _proposal(request, **form.cleaned_data) if form.is_valid() else None
    return render(request, "reviewers/assign.html", {"form": form, "preview": preview})


def _proposal(request: SignedInRequest, round: int, **limits: Any) -> dict[str, Any]:
    allocation = Allocation(request.user, request.benchmark, round)
    matches = allocation.propose(**limits)
    given = defaultdict(list)
    for match in matches:
        given[match.reviewer_id].append(
            (allocation.vacancies[match.revision_id], match.is_in_field)
        )
    return {
        "round": round,
        "pairs": " ".join(f"{match.revision_id}:{match.reviewer_id}" for match in matches),
        "count": len(matches),
        "outside": sum(not match.is_in_field for match in matches),
        "unfilled": sum(vacancy.places for vacancy in allocation.vacancies.values()),
        "rows": [
            (reviewer, given[reviewer.pk], allocation.loads[reviewer.pk])
            for reviewer in allocation.reviewers
            if reviewer.pk in given
        ],
    }


@benchmark_view(Role.ORGANISER)
def decide(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    waiting = awaiting_decision(request.user, benchmark)
    form = bind(BulkDecisionForm, request)
    if form.is_valid() and "back" not in request.POST:
        chosen = form.cleaned_data
        with errors_on(form):
            if "confirmed" in request.POST:
                count = decide_in_bulk(actor=request.user, benchmark=benchmark, **chosen)
                messages.success(request, f"Questions decided: {count}.")
                return redirect(request.get_full_path())
            check_decision(chosen["outcome"], chosen["message"])
            ticked = waiting.filter(pk__in=[pk for pk, _ in chosen["shown"]])
            still = [each for each in ticked if (each.pk, each.current.number) in chosen["shown"]]
            if len(still) < len(chosen["shown"]):
                raise InputError("Some of those questions have moved on. Check the list again.")
            context = {"rows": findings_on(still), "verb": DECISIONS[chosen["outcome"]], **chosen}
            return render(request, "reviewers/decide_preview.html", context)
    categories = {str(score): label for score, (label, _) in reversed(SCALES[2].items()) if score}
    if (category := request.GET.get("category", "")) in categories:
        waiting = awaiting_decision(request.user, benchmark, int(category))
    page = paginate(request, waiting, DECISIONS_A_PAGE)
    context = {
        "form": form,
        "page": page,
        "rows": findings_on(page),
        "categories": categories.items(),
        "ticked": {pk for pk, _ in getattr(form, "cleaned_data", {}).get("shown", [])},
    }
    return render(request, "reviewers/decide.html", context)
