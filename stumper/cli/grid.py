"""`stumper grid`."""

import json
from argparse import Namespace
from collections.abc import Iterator, Sequence

from grading.access import runs_for
from grading.conditions import side_by_side
from grading.exports.typesetting import Table, as_text
from grading.leaderboard import leaderboard_of
from grading.metrics.passes import PassFigures
from grading.tools.grid import Grid, Row, describe_grid, describe_row, grid_of
from grading.tools.signs import legend, sign_of
from stumper.batching import batches
from stumper.cli.finding import find_release
from stumper.cli.output import write
from stumper.errors import InputError


def show(arguments: Namespace) -> None:
    actor, release = find_release(arguments)
    board = leaderboard_of(release, runs_for(actor, release.benchmark), prompt=arguments.prompt)
    if not board.entries:
        prompts = (
            f" Its runs have the prompts: {', '.join(board.prompts)}." if board.prompts else ""
        )
        raise InputError(f"Release {release} has no such run to show.{prompts}")
    grid = grid_of(board, vars(arguments))
    if arguments.json:
        marks = {"marks": [describe_row(grid, r) for r in _rows(grid)]} if arguments.marks else {}
        print(json.dumps(describe_grid(grid) | marks))
        return
    for table in _tables(grid, with_marks=arguments.marks):
        write([*as_text(table), "\n"], None)


def _rows(grid: Grid) -> Iterator[Row]:
    for batch in batches(grid.revisions.tolist(), 1000):
        yield from grid.rows(batch)


def _tables(grid: Grid, *, with_marks: bool) -> Iterator[Table]:
    models = [f"{column.run.job.model} (run {column.run.pk})" for column in grid.columns]

    def table(title: str, rows: list[list[str]], notes: Sequence[str] = ()) -> Table:
        return Table([title, *models], rows, len(models) + 1, notes)

    unranked = [
        f"Run {column.run.pk} is {why}."
        for column in grid.columns
        if (why := column.entry.why_unranked)
    ]
    whole = _figure_rows([column.figures for column in grid.columns])
    yield table(f"{len(grid.revisions):,} questions", whole, [*grid.board.warnings, *unranked])
    for each in grid.by_set(grid.chosen_sets) if len(grid.chosen_sets) > 1 else ():
        yield table(f"{each.labels} ({each.questions:,})", _figure_rows(each.figures))
    yield table("Conditions", [[name, *values] for name, values in grid.conditions.items()])
    if with_marks:
        rows = [
            [revision.question.uid, *(" ".join(sign_of(m)[0] for m in cell) for cell in cells)]
            for revision, cells in _rows(grid)
        ]
        yield table("Question", rows, ["; ".join(map(" ".join, legend(grid)))])


def _figure_rows(figures: Sequence[PassFigures]) -> list[list[str]]:
    by_name = side_by_side([each.in_words for each in figures])
    return [[name, *values] for name, values in by_name.items()]
