from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.access import runs_for
from grading.api import shapes
from grading.forms import BoardForm, PairForm
from grading.pairs import describe_pair, pair_up
from grading.private.board import describe_standings, standings_of
from grading.views.choosing import requested_board
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import get, route


@route(get("Get the leaderboard", shapes.Leaderboard, query=BoardForm))
@benchmark_view(*RELEASE_READERS)
def leaderboard(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_standings(standings_of(requested_board(request, benchmark))))


@route(get("Compare two runs", query=PairForm))
@benchmark_view(*RELEASE_READERS)
def compare(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = PairForm(request.GET, runs=runs_for(request.user, benchmark))
    if not form.is_valid():
        raise NotFound("Give the ids of two of this benchmark's runs as a and b.")
    return Response(describe_pair(pair_up(**form.cleaned_data)))
