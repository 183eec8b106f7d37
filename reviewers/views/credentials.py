from collections import Counter, defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import REVIEWERS, assignments_for
from curation.impartiality import confirmed_credentials
from reviewers.access.pool import open_assignments
from reviewers.actions import credentials as actions
from reviewers.forms.reviews import ConflictForm, CredentialsForm
from reviewers.views.reviewing import OPEN
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role, User
from stumper.web import announcing, bind_if, errors_on, paginate, search_term


@benchmark_view(*REVIEWERS)
def mine(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    user = request.user
    stated = benchmark.credentials.filter(user=user).first()
    initial = {
        "degree": stated and stated.degree,
        "subjects": user.subjects,
        "affiliation": user.affiliation,
    }
    form = bind_if("degree", CredentialsForm, request, initial=initial)
    if form.is_valid():
        actions.state_credentials(actor=user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(request.path)
    conflict = bind_if("party", ConflictForm, request)
    if conflict.is_valid():
        with errors_on(conflict):
            actions.declare_conflict(actor=user, benchmark=benchmark, **conflict.cleaned_data)
            messages.success(request, "Conflict declared.")
            return redirect(request.path)
    context = {
        "form": form,
        "conflict": conflict,
        "is_stated": bool(stated),
        "is_confirmed": confirmed_credentials(benchmark).filter(user=user).exists(),
        "conflicts": benchmark.conflicts.filter(reviewer=user).order_by("party"),
        "unfinished": assignments_for(user, benchmark).filter(status=OPEN).count(),
    }
    return render(request, "reviewers/credentials.html", context)


@benchmark_view(Role.ORGANISER)
def reviewers(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    rows = roster(benchmark, search_term(request))
    return render(request, "reviewers/reviewers.html", {"page": paginate(request, rows)})


def roster(benchmark: Benchmark, term: str) -> list[dict[str, Any]]:
    """The reviewers, with those who await confirmation first."""
    members = benchmark.memberships.filter(role__in=REVIEWERS)
    people = User.objects.filter(pk__in=members.values("user")).order_by("name", "pk")
    if term:
        people = people.filter(Q(name__icontains=term) | Q(subjects__icontains=term))
    stated = {each.user_id: each for each in benchmark.credentials.select_related("user")}
    confirmed = set(confirmed_credentials(benchmark).values_list("user", flat=True))
    loads = Counter(open_assignments(benchmark).values_list("reviewer", flat=True))
    conflicts = defaultdict(list)
    for conflict in benchmark.conflicts.order_by("party"):
        conflicts[conflict.reviewer_id].append(conflict)
    return [
        {
            "person": person,
            "credentials": stated.get(person.pk),
            "statement": person.pk in stated and actions.statement_of(stated[person.pk]),
            "is_confirmed": person.pk in confirmed,
            "open": loads[person.pk],
            "conflicts": conflicts[person.pk],
        }
        for person in sorted(people, key=lambda p: p.pk in confirmed or p.pk not in stated)
    ]


@require_POST
@benchmark_view(Role.ORGANISER)
def confirm(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    credentials = get_object_or_404(benchmark.credentials, pk=pk)
    if "withdraw" in request.POST:
        with announcing(request, f"{credentials.user} is no longer confirmed."):
            actions.withdraw_confirmation(actor=request.user, credentials=credentials)
    else:
        with announcing(request, f"{credentials.user} is confirmed."):
            shown = request.POST.get("shown", "")
            actions.confirm_credentials(actor=request.user, credentials=credentials, shown=shown)
    return redirect("reviewers", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def remove(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    conflict = get_object_or_404(benchmark.conflicts, pk=pk)
    with announcing(request, "Conflict removed."):
        actions.remove_conflict(actor=request.user, conflict=conflict)
    return redirect("reviewers", benchmark.slug)
