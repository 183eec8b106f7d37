"""Exports, for the pages and the API alike."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import Http404, HttpResponseBase, StreamingHttpResponse

from curation.access import RELEASE_READERS
from grading.access import get_run_for
from grading.exports import FORMATS, PARQUET
from grading.exports.boards import BOARD_FORMATS
from grading.private.board import standings_of
from grading.views.choosing import refusal_as_404, requested_board
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.web import download


@benchmark_view(*RELEASE_READERS)
def run(request: SignedInRequest, benchmark: Benchmark, pk: int, name: str) -> HttpResponseBase:
    found = get_run_for(request.user, benchmark, pk)
    return _file(FORMATS.get(name), lambda chosen: chosen.export(request.user, found), f"run-{pk}")


@benchmark_view(*RELEASE_READERS)
def leaderboard(request: SignedInRequest, benchmark: Benchmark, name: str) -> HttpResponseBase:
    board = standings_of(requested_board(request, benchmark))
    return _file(BOARD_FORMATS.get(name), lambda chosen: chosen.write(board), "leaderboard")


def _file(chosen: Any, write: Callable[[Any], Iterable[Any]], stem: str) -> StreamingHttpResponse:
    if chosen is None:
        raise Http404("There is no such format.")
    with refusal_as_404():
        parts = write(chosen)
    if chosen.media_type != PARQUET:
        return download(parts, stem + chosen.ending, chosen.media_type)
    disposition = {"Content-Disposition": f'attachment; filename="{stem}{chosen.ending}"'}
    return StreamingHttpResponse(parts, content_type=PARQUET, headers=disposition)
