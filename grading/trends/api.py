from typing import Any

from django import forms
from django.db.models import F
from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.forms import BoardForm
from grading.trends import views
from grading.trends.drift import describe_drift
from grading.trends.saturation import describe_saturation, saturation_of
from grading.trends.tables import TITLES
from grading.trends.views import requested_drift
from grading.views.choosing import requested_board
from stumper.accounts.access import benchmark_view
from stumper.accounts.models import Benchmark
from stumper.rest import File, Page, get, page_of, route


class DriftQuery(BoardForm):
    period = forms.CharField(required=False, help_text="Such as `year` or `month`.")
    metric = forms.CharField(required=False, help_text="`accuracy`, or `macro_f1` for label tasks.")


@route(get("Get scores over time", query=DriftQuery))
@benchmark_view(*RELEASE_READERS)
def drift(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_drift(requested_drift(request, benchmark)))


@route(get("Get a release’s saturation", query=BoardForm))
@benchmark_view(*RELEASE_READERS)
def saturation(request: Any, benchmark: Benchmark) -> Response:
    return Response(describe_saturation(saturation_of(requested_board(request, benchmark))))


@route(get("List each question’s difficulty", Page[dict], query=BoardForm))
@benchmark_view(*RELEASE_READERS)
def difficulty(request: Any, benchmark: Benchmark) -> Response:
    found = saturation_of(requested_board(request, benchmark))
    items = found.board.release.items.annotate(uid=F("revision__question__uid"))
    return page_of(request, items, lambda item: found.row(item.revision_id, item.uid))


plot = route(
    get(
        "Get a plot of saturation or drift",
        File("image/svg+xml", names=TITLES),
        query=DriftQuery,
    )
)(views.plot)
