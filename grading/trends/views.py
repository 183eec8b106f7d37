"""Both reports slice a release, so they are for those who may read its questions."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.safestring import mark_safe

from curation.access import RELEASE_READERS, releases_for
from curation.models import Revision
from grading.exports import SVG
from grading.exports.typesetting import Table
from grading.trends.charts import drift_plots, saturation_plots
from grading.trends.drift import DriftReport, drift_report
from grading.trends.saturation import saturation_of
from grading.trends.tables import TITLES, arrivals_table, difficulty_lines, drift_tables
from grading.views.choosing import refusal_as_404, requested_board
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.web import download, paginate


def requested_drift(request: SignedInRequest, benchmark: Benchmark) -> DriftReport:
    board = requested_board(request, benchmark)
    return drift_report(board, request.GET.get("period", ""), request.GET.get("metric", ""))


def _sections(tables: Mapping[str, Table], plots: Mapping[str, str]) -> dict[str, Any]:
    return {
        name: {
            "name": name,
            "title": TITLES[name],
            "table": tables.get(name),
            "plot": mark_safe(plots.get(name, "")),
        }
        for name in (*tables, *plots)
    }


@benchmark_view(*RELEASE_READERS)
def drift(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context: dict[str, Any] = {"releases": releases_for(request.user, benchmark)}
    if context["releases"] or "release" in request.GET:
        try:
            report = requested_drift(request, benchmark)
        except InputError as error:
            report = drift_report(requested_board(request, benchmark))
            context["problem"] = error
        sections = _sections(drift_tables(report), drift_plots(report)) if report.models else {}
        context |= {"board": report.board, "report": report, "sections": sections}
    return render(request, "trends/drift.html", context)


@benchmark_view(*RELEASE_READERS)
def saturation(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context: dict[str, Any] = {"releases": releases_for(request.user, benchmark)}
    if context["releases"] or "release" in request.GET:
        found = saturation_of(requested_board(request, benchmark))
        page = paginate(request, found.hardest_first(), 25)
        revisions = Revision.objects.select_related("question").in_bulk(list(page))
        context |= {
            "board": found.board,
            "found": found,
            "counts": found.counts,
            "sections": _sections({"saturation": arrivals_table(found)}, saturation_plots(found)),
            "page": page,
            "questions": [
                (revisions[pk], found.row(pk, revisions[pk].question.uid)) for pk in page
            ],
        }
    return render(request, "trends/saturation.html", context)


@benchmark_view(*RELEASE_READERS)
def difficulty(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    found = saturation_of(requested_board(request, benchmark))
    return download(difficulty_lines(found), f"{benchmark.slug}-difficulty.csv", "text/csv")


@benchmark_view(*RELEASE_READERS)
def plot(request: SignedInRequest, benchmark: Benchmark, name: str) -> HttpResponseBase:
    with refusal_as_404():
        drawn = (
            saturation_plots(saturation_of(requested_board(request, benchmark)))
            if name in ("saturation", "difficulty")
            else drift_plots(requested_drift(request, benchmark))
        )
    if name not in drawn:
        raise Http404
    return download([drawn[name]], f"{benchmark.slug}-{name}.svg", SVG)
