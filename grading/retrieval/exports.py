"""The board and the reranker table as tables and files, and a ranking as a TREC run file."""

from collections.abc import Iterable, Iterator

from grading.exports import SVG
from grading.exports.formats import BoardFormat, table_formats
from grading.exports.typesetting import Table
from grading.models import Publication
from grading.publishing.actions import publish_table
from grading.retrieval import exposure, files
from grading.retrieval.boards import Board, Entry, Score, describe_board
from grading.retrieval.methods.figures import MAIN
from grading.retrieval.methods.trec import run_lines
from grading.retrieval.models import Run
from grading.retrieval.reranking import COLUMNS, QUALITIES, TIMES, Rerankers, quality_plot
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.filters import UNKNOWN
from stumper.tables import csv_lines

BOARD_NOTE = (
    "Scores are NDCG@10, from 0 to 1. Ranks follow the mean over data sets, whose 95% interval is "
    "over queries. Borda counts the models beaten on each data set. A model that lacks a data set "
    "has no rank. Zero-shot is the share of the data sets not declared as training data."
)
FLAG_NOTE = (
    "Possible overfitting: its open score exceeds its private one by far more than other models’."
)
RERANKER_NOTE = (
    "The table has no ranks, since speed and quality trade off. Accuracy@k is the share of queries "
    "with a relevant document in the top k. Times leave out model loading, and compare only on "
    "like machines."
)


def figure(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.4f}"


def between(bounds: Iterable[float] | None) -> str:
    return " to ".join(f"{bound:.3f}" for bound in bounds) if bounds else UNKNOWN


def seconds(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.1f}" if value >= 10 else f"{value:.3g}"


def board_table(board: Board) -> Table:
    def shown(score: Score | None) -> str:
        return figure(score.value if score else None)

    def cells(entry: Entry) -> list[str]:
        is_flagged = bool(entry.gap and entry.gap.stands_out)
        return [
            str(entry.standing.rank) if entry.standing else UNKNOWN,
            entry.name + " †" * is_flagged,
            shown(entry.mean),
            between(entry.mean.interval if entry.mean else None),
            str(entry.standing.borda_rank) if entry.standing else UNKNOWN,
            *[shown(entry.open), shown(entry.private)] * board.is_mixed,
            "unknown" if entry.zero_shot is None else f"{entry.zero_shot:.0f}%",
        ]

    header = ["Rank", "Model", "Mean", "95% interval", "Borda rank"]
    header += [*["Open", "Private"] * board.is_mixed, "Zero-shot"]
    listed = ", ".join(f"{dataset} ({dataset.access})" for dataset in board.datasets)
    notes = [f"Data sets: {listed or 'none'}.", BOARD_NOTE]
    if any(entry.gap and entry.gap.stands_out for entry in board.entries):
        notes.append(f"† {FLAG_NOTE}")
    return Table(header, [cells(entry) for entry in board.entries], 2, notes)


def board_csv(board: Board) -> Iterator[str]:
    plain = ("rank", "borda_rank", "model", "mean", "open", "private", "zero_shot")
    names = [dataset.name for dataset in board.datasets]
    rows = (
        [
            *(entry[name] for name in plain),
            *(entry["mean_ci"] or (None, None)),
            entry["overfitting"] and entry["overfitting"]["stands_out"],
            *map(entry["scores"].get, names),
        ]
        for entry in describe_board(board)["entries"]
    )
    scores = (f"{MAIN}: {name}" for name in names)
    return csv_lines([*plain, "mean_low", "mean_high", "overfitting", *scores], rows)


def reranker_cells(run: Run) -> list[str]:
    """A first stage's own time is no reranker's, so it is left out."""
    times = (run.figures[name] if run.first_stage_id else None for name in TIMES)
    return [*(figure(run.figures[name]) for name in QUALITIES), *map(seconds, times)]


def reranker_rows(table: Rerankers) -> list[tuple[str, Run]]:
    first = table.first_stage
    return [*table.rows, (f"No reranking ({first.ranker})", first)] if first else []


def reranker_table(table: Rerankers) -> Table:
    rows = [[name, *reranker_cells(run)] for name, run in reranker_rows(table)]
    given = f"Each reranker got the same {table.dataset.depth} best documents for each query"
    return Table(
        ["Model", *COLUMNS.values()], rows, 1, [f"{given} of {table.dataset}.", RERANKER_NOTE]
    )


def reranker_csv(table: Rerankers) -> Iterator[str]:
    rows = (
        [
            name,
            *(run.figures[each] for each in QUALITIES),
            *(run.figures[each] if run.first_stage_id else None for each in TIMES),
            *run.figures[f"{MAIN}_ci"],
        ]
        for name, run in reranker_rows(table)
    )
    return csv_lines(["model", *COLUMNS, f"{MAIN}_low", f"{MAIN}_high"], rows)


BOARD_FORMATS = table_formats(board_csv, board_table)
RERANKER_FORMATS = table_formats(reranker_csv, reranker_table) | {
    "plot": BoardFormat("Plot SVG", ".svg", SVG, lambda table: [quality_plot(table)])
}


def publish(actor: User, benchmark: Benchmark, title: str, table: Table) -> Publication:
    if not table.rows:
        raise InputError("There is nothing to publish yet.")
    return publish_table(actor=actor, benchmark=benchmark, title=title, table=table)


def trec_lines(actor: User, run: Run) -> Iterator[str]:
    ranking = files.ranking_of(run)
    exposure.log_exposure(actor, run.dataset, exposure.EXPORTED, run=run.pk)
    return run_lines(ranking, str(run.ranker))
