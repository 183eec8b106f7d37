"""The exposure log names reviewers and authors, so it is for organisers."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from rest_framework.response import Response

from curation.models import Release
from grading.exposure.log import describe_exposure, exposure_csv, witnesses_of
from grading.views.choosing import refusal_as_404, requested_release
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.rest import File, get, route
from stumper.web import download, paginate, search_term

QUERY = {"release": "Its id.", "q": "A question’s id in exports, for that question alone."}


def _releases(benchmark: Benchmark) -> QuerySet[Release]:
    releases: QuerySet[Release] = benchmark.releases.order_by("-is_private", "-pk")
    return releases


@benchmark_view(Role.ORGANISER)
def exposure(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context: dict[str, Any] = {"releases": _releases(benchmark), "uid": search_term(request)}
    if context["releases"]:
        context["release"] = release = requested_release(request, context["releases"])
        try:
            context["page"] = paginate(request, witnesses_of(release, context["uid"], request.user))
        except InputError as error:
            context["error"] = str(error)
    return render(request, "exposure/log.html", context)


@benchmark_view(Role.ORGANISER)
def export(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    with refusal_as_404():
        lines = exposure_csv(
            requested_release(request, _releases(benchmark)), search_term(request), request.user
        )
    return download(lines, "exposure.csv", "text/csv")


@route(get("List who has seen a release’s questions", query=QUERY))
@benchmark_view(Role.ORGANISER)
def api_exposure(request: Any, benchmark: Benchmark) -> Response:
    release = requested_release(request, _releases(benchmark))
    return Response(describe_exposure(release, search_term(request), request.user))


api_export = route(get("Export the exposure log", File("text/csv"), query=QUERY))(export)
