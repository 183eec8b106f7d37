"""The Corrections page, and its API."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for
from curation.models import Release
from grading.forms import BoardForm
from grading.private.forms import ReleaseForm
from grading.rescoring.asking import Bill, ask_new_questions, bills_of
from grading.rescoring.movement import Movement, describe_bill, describe_movement, movement_of
from grading.views.choosing import release_choices
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.rest import form_of, get, post, route
from stumper.web import announcing


class AskingForm(ReleaseForm):
    run = forms.IntegerField(required=False)


def _following(request: SignedInRequest, benchmark: Benchmark) -> QuerySet[Release]:
    releases = releases_for(request.user, benchmark).exclude(previous=None)
    return releases.select_related("previous").order_by("is_private", "-pk")


def _requested(request: SignedInRequest, benchmark: Benchmark) -> tuple[Movement, list[Bill]]:
    chosen = release_choices(BoardForm(request.GET, releases=_following(request, benchmark)))
    movement = movement_of(request.user, **chosen)
    return movement, bills_of(request.user, movement.release)


@benchmark_view(*RELEASE_READERS)
def corrections(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context: dict[str, Any] = {"releases": _following(request, benchmark)}
    if context["releases"]:
        movement, bills = _requested(request, benchmark)
        ready = [bill for bill in bills if not bill.obstacle]
        costs = [bill.cost for bill in ready]
        context |= {
            "movement": movement,
            "bills": bills,
            "ready": len(ready),
            "cost": None if None in costs else sum(filter(None, costs)),
        }
    return render(request, "rescoring/corrections.html", context)


@require_POST
@benchmark_view(*RELEASE_READERS)
def ask(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    chosen = release_choices(AskingForm(request.POST, releases=_following(request, benchmark)))
    with announcing(request, "The new questions are being asked."):
        ask_new_questions(actor=request.user, **chosen)
    page = reverse("corrections", args=[benchmark.slug])
    return redirect(f"{page}?release={chosen['release'].pk}")


@route(get("See how corrections moved the scores", query=BoardForm))
@benchmark_view(*RELEASE_READERS)
def api_corrections(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_movement(*_requested(request, benchmark)))


@route(post("Ask the models a release’s new questions", AskingForm))
@benchmark_view(*RELEASE_READERS)
def api_ask(request: Any, benchmark: Benchmark) -> Response:
    form = form_of(request, releases=_following(request, benchmark))
    bills = ask_new_questions(actor=request.user, **form.cleaned_data)
    return Response({"asked": [describe_bill(bill) for bill in bills]})
