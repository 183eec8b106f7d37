from typing import Any

from django.db.models import F
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.trends.drift import describe_drift
from grading.trends.saturation import describe_saturation, saturation_of
from grading.trends.views import requested_drift
from grading.views.rankings import requested_board
from stumper.accounts.access import benchmark_view
from stumper.accounts.models import Benchmark
from stumper.rest import page_of


@api_view()
@benchmark_view(*RELEASE_READERS)
def drift(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_drift(requested_drift(request, benchmark)))


@api_view()
@benchmark_view(*RELEASE_READERS)
def saturation(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_saturation(saturation_of(requested_board(request, benchmark).board)))


@api_view()
@benchmark_view(*RELEASE_READERS)
def difficulty(request: Any, benchmark: Benchmark) -> Response:
    found = saturation_of(requested_board(request, benchmark).board)
    items = found.board.release.items.annotate(uid=F("revision__question__uid"))
    return page_of(request, items, lambda item: found.row(item.revision_id, item.uid))
