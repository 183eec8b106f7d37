"""The board and the reranker tables, with their files. The API shares most of it."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST

from grading.models import Publication
from grading.retrieval import exports
from grading.retrieval.access import READERS, live_datasets_of
from grading.retrieval.boards import Board, Entry, board_of
from grading.retrieval.reranking import COLUMNS, TIMES, Rerankers, quality_plot, rerankers_of
from grading.retrieval.views.datasets import get_dataset
from grading.views.choosing import refusal_as_404
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing, download

EitherRequest = SignedInRequest | ApiRequest


def requested_board(request: EitherRequest, benchmark: Benchmark) -> Board:
    with refusal_as_404():
        return board_of(benchmark, request.GET.get("group", ""), request.GET.get("access", ""))


def requested_rerankers(request: EitherRequest, benchmark: Benchmark, pk: int) -> Rerankers:
    with refusal_as_404():
        return rerankers_of(get_dataset(benchmark, pk), request.GET.get("sort", ""))


@benchmark_view(*READERS)
def board(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    found = requested_board(request, benchmark)
    runs_url = reverse("retrieval-runs", args=[benchmark.slug])
    context = {
        "board": found,
        "rows": [(entry, _score_cells(entry, found, runs_url)) for entry in found.entries],
        "formats": exports.BOARD_FORMATS,
        "note": exports.BOARD_NOTE,
        "flag_note": exports.FLAG_NOTE,
    }
    return render(request, "retrieval/board.html", context)


def _score_cells(entry: Entry, board: Board, runs_url: str) -> SafeString:
    """There may be thousands, and a template takes ten times as long over them."""
    scores = (entry.scores.get(dataset.pk) for dataset in board.datasets)
    cells = (
        f'<a href="{runs_url}{score.run_id}/">{score.value:.3f}</a>' if score else "–"
        for score in scores
    )
    return mark_safe("".join(f'<td class="number">{cell}</td>' for cell in cells))


@benchmark_view(*READERS)
def rerankers(request: SignedInRequest, benchmark: Benchmark, pk: int = 0) -> HttpResponse:
    datasets = live_datasets_of(benchmark).only("name", "benchmark", "first_stage")
    if not pk:
        if first := datasets.exclude(first_stage=None).first() or datasets.first():
            return redirect("retrieval-rerankers", benchmark.slug, first.pk)
        return render(request, "retrieval/rerankers.html")
    table = requested_rerankers(request, benchmark, pk)
    context = {
        "datasets": datasets,
        "table": table,
        "columns": COLUMNS,
        "direction": "ascending" if table.sort in TIMES else "descending",
        "rows": [(*row, exports.reranker_cells(row[1])) for row in exports.reranker_rows(table)],
        "plot": mark_safe(quality_plot(table)),
        "formats": exports.RERANKER_FORMATS,
        "note": exports.RERANKER_NOTE,
    }
    return render(request, "retrieval/rerankers.html", context)


@benchmark_view(*READERS)
def export(
    request: SignedInRequest, benchmark: Benchmark, name: str, pk: int = 0
) -> HttpResponseBase:
    if not (chosen := (exports.RERANKER_FORMATS if pk else exports.BOARD_FORMATS).get(name)):
        raise Http404("There is no such format.")
    found = (
        requested_rerankers(request, benchmark, pk) if pk else requested_board(request, benchmark)
    )
    stem = "rerankers" if pk else "retrievers"
    return download(chosen.write(found), stem + chosen.ending, chosen.media_type)


def publish_requested(request: EitherRequest, benchmark: Benchmark, pk: int) -> Publication:
    if pk:
        table = requested_rerankers(request, benchmark, pk)
        return exports.publish(request.user, benchmark, table.title, exports.reranker_table(table))
    found = requested_board(request, benchmark)
    return exports.publish(request.user, benchmark, found.title, exports.board_table(found))


@require_POST
@benchmark_view(Role.ORGANISER)
def publish(request: SignedInRequest, benchmark: Benchmark, pk: int = 0) -> HttpResponse:
    with announcing(request, "Published."):
        publish_requested(request, benchmark, pk)
    return redirect("publications", benchmark.slug)
