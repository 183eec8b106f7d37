"""Pages that set runs against each other."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from curation.access import RELEASE_READERS, releases_for
from grading.access import runs_for
from grading.exports.boards import BOARD_FORMATS, accuracy_plot
from grading.forms import PairForm
from grading.pairs import differences, pair_up
from grading.private.board import standings_of
from grading.private.totals import STAND_IN_NOTE
from grading.views.choosing import requested_board
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.web import paginate


@benchmark_view(*RELEASE_READERS)
def leaderboard(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context: dict[str, Any] = {"releases": releases_for(request.user, benchmark)}
    if context["releases"]:
        standings = standings_of(requested_board(request, benchmark))
        board = standings.board
        drawn = {
            "tokens": accuracy_plot(board, "completion_tokens"),
            "cost": accuracy_plot(board, "cost_per_reply"),
        }
        context |= {
            "board": board,
            "standings": standings,
            "stand_in_note": STAND_IN_NOTE,
            "scope": "&image=Text+only" if board.text_only else "",
            "plots": {name: mark_safe(plot) for name, plot in drawn.items() if plot},
            "formats": {n: f for n, f in BOARD_FORMATS.items() if drawn.get(n, True)},
        }
    return render(request, "grading/leaderboard.html", context)


@benchmark_view(*RELEASE_READERS)
def compare(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    runs = runs_for(request.user, benchmark)
    releases = {
        str(pk): release for pk, release in runs.order_by("-pk").values_list("pk", "release")
    }
    if len(releases) < 2:
        return render(request, "grading/compare.html")

    def partner_of(run: str) -> str:
        """The newest other run, on the same release if there is one."""
        others = (other for other in releases if other != run)
        return min(others, key=lambda other: releases[other] != releases.get(run))

    newest = next(iter(releases))
    a = request.GET.get("a") or partner_of(request.GET.get("b", newest))
    b = request.GET.get("b") or (partner_of(a) if "a" in request.GET else newest)
    form = PairForm({"a": a, "b": b}, runs=runs, label_suffix="")
    if not form.is_valid():
        raise Http404
    pair = pair_up(**form.cleaned_data)
    context: dict[str, Any] = {"form": form, "pair": pair}
    if comparison := pair.comparison:
        sides = {"a": comparison.a_better, "b": comparison.b_better}
        listed = sides.get(request.GET.get("better", ""), sides["a"] + sides["b"])
        page = paginate(request, listed, 25)
        context |= {"page": page, "differences": differences(pair, list(page))}
    return render(request, "grading/compare.html", context)
