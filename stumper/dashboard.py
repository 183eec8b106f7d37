"""A benchmark's home page: for each role that the person holds, what to do next."""

from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from curation.access import RELEASE_READERS, autosaves_for, questions_for, releases_for, written_by
from curation.call import standing_of
from curation.models import ModelPolicy, State
from curation.models.questions import AUTHORS_MOVE
from curation.models.screening import Dispute
from curation.screening.access import disputes_for
from grading.access import runs_for
from reviewers.access.money import awards_for, totals_of
from reviewers.models import PrizePlan
from reviewers.views.reviewing import workload
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role, User
from stumper.inference.access import approved_models, offered_models

PIPELINE = (State.STUMPED, State.ROUND_1, State.ROUND_2, State.AWAITING_APPROVAL, State.ACCEPTED)
SHOWN = 5


@benchmark_view()
def dashboard(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    user, roles = request.user, request.roles
    context: dict[str, Any] = {"plan": PrizePlan.of(benchmark), "workload": workload(request)}
    if Role.ORGANISER in roles:
        context["organiser"] = _for_organiser(user, benchmark)
    if Role.CONTRIBUTOR in roles:
        context["contributor"] = _for_contributor(user, benchmark)
    if not roles.isdisjoint(RELEASE_READERS):
        context["release"] = releases_for(user, benchmark).first()
        context["runs"] = runs_for(user, benchmark).order_by("-pk")[:SHOWN]
    return render(request, "dashboard/home.html", context)


@benchmark_view()
def guidelines(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context = {"plan": PrizePlan.of(benchmark), "standing": standing_of(request.user, benchmark)}
    return render(request, "dashboard/guidelines.html", context)


def _for_contributor(user: User, benchmark: Benchmark) -> dict[str, Any]:
    mine = questions_for(user, benchmark).filter(written_by(user))
    waiting = mine.filter(author=user, state__in=AUTHORS_MOVE).order_by("-changed_at")
    return {
        "written": mine.count(),
        "accepted": mine.filter(state=State.ACCEPTED).count(),
        "to_do": waiting[: 2 * SHOWN],
        "unfinished": autosaves_for(user, benchmark)[:SHOWN],
        "standing": standing_of(user, benchmark),
        "money": totals_of(awards_for(user, benchmark).filter(person=user)),
    }


def _for_organiser(user: User, benchmark: Benchmark) -> dict[str, Any]:
    questions = questions_for(user, benchmark)
    counts = dict(questions.values_list("state").annotate(Count("pk")))
    held = set(benchmark.memberships.values_list("role", flat=True).distinct())
    steps = {
        "has_models": offered_models().exists(),
        "has_panel": ModelPolicy.of(benchmark).panel.exists(),
        "has_guidelines": bool(benchmark.guidelines),
        "has_people": {Role.CONTRIBUTOR, Role.REVIEWER, Role.SENIOR_REVIEWER} <= held,
    }
    return {
        **steps,
        "is_ready": all(steps.values()),
        "alerts": {m.endpoint for m in approved_models(benchmark).exclude(endpoint__alert="")},
        "disputes": disputes_for(user, benchmark).filter(status=Dispute.Status.OPEN).count(),
        "pipeline": [(state, counts.get(state, 0)) for state in PIPELINE],
        "accepted": counts.get(State.ACCEPTED, 0),
        "to_approve": questions.filter(state=State.AWAITING_APPROVAL).order_by("changed_at")[
            :SHOWN
        ],
        "money": totals_of(awards_for(user, benchmark)),
    }
