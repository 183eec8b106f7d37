"""The files that a board can be saved as."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from grading.exports.typesetting import Table, as_latex, as_markdown


class BoardFormat(NamedTuple):
    label: str
    ending: str
    media_type: str
    write: Callable[[Any], Iterable[str]]


def table_formats(
    csv: Callable[[Any], Iterable[str]], table: Callable[[Any], Table]
) -> dict[str, BoardFormat]:
    return {
        "csv": BoardFormat("CSV", ".csv", "text/csv", csv),
        "markdown": BoardFormat(
            "Markdown table", ".md", "text/markdown", lambda board: as_markdown(table(board))
        ),
        "latex": BoardFormat(
            "LaTeX table", ".tex", "application/x-tex", lambda board: as_latex(table(board))
        ),
    }
