from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for
from grading.access import runs_for
from grading.forms import BoardForm
from grading.leaderboard import leaderboard_of
from grading.tools.grid import Grid, Mark, describe_grid, describe_row, grid_of
from grading.tools.sets import FACETS, labelled_items
from grading.tools.signs import legend, sign_of
from grading.views.choosing import refusal_as_404, release_choices
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.rest import Page, get, route, whole_page_of
from stumper.web import paginate

SETS_ON_A_PAGE = 10


class GridQuery(BoardForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        del self.fields["text_only"]
        self.fields |= {facet: forms.CharField(required=False) for facet in FACETS}


def _requested_grid(request: Any, benchmark: Benchmark) -> Grid:
    chosen = release_choices(GridQuery(request.GET, releases=releases_for(request.user, benchmark)))
    board = leaderboard_of(
        chosen["release"], runs_for(request.user, benchmark), prompt=chosen["prompt"]
    )
    return grid_of(board, request.GET)


@benchmark_view(*RELEASE_READERS)
def page(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    if not (releases := releases_for(request.user, benchmark)):
        return render(request, "grading/grid.html")
    with refusal_as_404():
        grid = _requested_grid(request, benchmark)
    questions = paginate(request, grid.revisions, grid.page_size)
    sets = Paginator(grid.chosen_sets, SETS_ON_A_PAGE).get_page(request.GET.get("sets"))
    lists = [reverse("run-attempts", args=[benchmark.slug, c.run.pk]) for c in grid.columns]
    facets = ((facet, grid.sets.values_of(facet), grid.wanted.get(facet)) for facet in FACETS)
    context = {
        "releases": releases,
        "grid": grid,
        "facets": [facet for facet in facets if len(facet[1]) > 1],
        "sets": sets,
        "by_set": grid.by_set(list(sets)) if len(grid.chosen_sets) > 1 else [],
        "page": questions,
        "rows": [
            (row.revision, list(map(_cell, lists, row.cells))) for row in grid.rows(list(questions))
        ],
        "legend": legend(grid),
    }
    return render(request, "grading/grid.html", context)


def _cell(attempts_url: str, marks: list[Mark]) -> SafeString:
    """Too many for a template to draw quickly. None of this is a user's or a model's text."""
    links = []
    for mark in marks:
        sign, words = sign_of(mark)
        label = f"Attempt {mark.repeat}: {words}"
        links.append(
            f'<a class="mark {mark.state}" href="{attempts_url}{mark.attempt}/" '
            f'title="{label}" aria-label="{label}">{sign}</a>'
        )
    return mark_safe("".join(links))


@route(get("Get the grid’s figures for each model", query=GridQuery))
@benchmark_view(*RELEASE_READERS)
def figures(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_grid(_requested_grid(request, benchmark)))


@route(get("List the grid’s rows", Page[dict], query=GridQuery))
@benchmark_view(*RELEASE_READERS)
def questions(request: Any, benchmark: Benchmark) -> Response:
    grid = _requested_grid(request, benchmark)
    items = labelled_items(grid.board.release).filter(**grid.wanted)

    def describe(page: list[Any]) -> list[Any]:
        return [describe_row(grid, row) for row in grid.rows([item.revision_id for item in page])]

    return whole_page_of(request, items, describe)
