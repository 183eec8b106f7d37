"""A leaderboard's runs against its questions, with a mark for each attempt."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from curation.models import Revision
from grading.conditions import conditions_of, side_by_side
from grading.keeping import key_for
from grading.leaderboard import Entry, Leaderboard
from grading.metrics.outcomes import Integers
from grading.metrics.passes import Marks, PassFigures, State
from grading.models import Run
from grading.tools.marks import figures_of, marks_of
from grading.tools.sets import FACETS, Labels, QuestionSets, sets_of
from stumper.errors import InputError
from stumper.keeping import kept

MOST_QUESTIONS, MOST_MARKS = 50, 1500  # On one page.
UNSHOWN_CONDITIONS = ("Model", "Release", "Release hash")


class Mark(NamedTuple):
    attempt: int
    repeat: int  # From 1.
    state: str
    called_python: bool | None  # None without the tool, or without a reply.
    ran_python: bool | None


class Row(NamedTuple):
    revision: Revision
    cells: list[list[Mark]]  # For each column.


class SetFigures(NamedTuple):
    labels: Labels
    questions: int
    figures: list[PassFigures]  # For each column.


@dataclass(frozen=True, eq=False)
class Column:
    entry: Entry
    marks: Marks

    @property
    def run(self) -> Run:
        return self.entry.run

    @cached_property
    def figures(self) -> PassFigures:
        return figures_of(self.run, self.marks)

    def cells(self, revisions: Sequence[int]) -> list[list[Mark]]:
        asked = np.ascontiguousarray(self.marks["question"])
        starts, ends = asked.searchsorted(revisions), asked.searchsorted(revisions, "right")
        return [
            [self._mark(*mark) for mark in self.marks[start:end].tolist()]
            for start, end in zip(starts, ends, strict=True)
        ]

    def _mark(self, *mark: Any) -> Mark:
        _, repeat, attempt, state, replied, _, called, ran, _ = mark
        python = (called, ran) if replied and self.run.job.tools else (None, None)
        return Mark(attempt, repeat + 1, State(state).name.lower(), *python)


@dataclass(frozen=True, eq=False)
class Grid:
    board: Leaderboard
    sets: QuestionSets
    wanted: Mapping[str, str]
    chosen_sets: list[int]
    revisions: Integers
    columns: list[Column]

    @property
    def page_size(self) -> int:
        width = sum(column.run.repeats for column in self.columns)
        return max(1, min(MOST_QUESTIONS, MOST_MARKS // max(width, 1)))

    @property
    def has_tool(self) -> bool:
        return any(column.run.job.tools for column in self.columns)

    def rows(self, revisions: Sequence[int]) -> list[Row]:
        ids = [int(pk) for pk in revisions]
        found = Revision.objects.select_related("question").only("text", "question__uid")
        by_id, cells = found.in_bulk(ids), [column.cells(ids) for column in self.columns]
        return [Row(by_id[pk], [each[at] for each in cells]) for at, pk in enumerate(ids)]

    def by_set(self, positions: Sequence[int]) -> list[SetFigures]:
        ids = self.sets.revisions
        set_by_id = np.zeros(np.ptp(ids) + 1, np.intp)
        set_by_id[ids - ids.min()] = self.sets.set_of
        sizes = np.bincount(self.sets.set_of)
        of_marks = [set_by_id[column.marks["question"] - ids.min()] for column in self.columns]
        return [
            SetFigures(
                self.sets.labels[position],
                int(sizes[position]),
                [
                    figures_of(column.run, column.marks.compress(sets == position))
                    for column, sets in zip(self.columns, of_marks, strict=True)
                ],
            )
            for position in positions
        ]

    @property
    def conditions(self) -> dict[str, list[str]]:
        """For each condition, its value in each column."""
        every = side_by_side([conditions_of(column.run) for column in self.columns])
        return {name: values for name, values in every.items() if name not in UNSHOWN_CONDITIONS}


def grid_of(board: Leaderboard, asked: Mapping[str, Any]) -> Grid:
    """`asked` may name an exam, a year, a subject and a language, and then only those count."""
    sets, wanted = sets_of(board.release), {f: asked[f] for f in FACETS if asked.get(f)}
    for facet, value in wanted.items():
        if value not in (known := sets.values_of(facet)):
            raise InputError(f"No question has that {facet}. They have: {', '.join(known[:20])}.")
    chosen = sets.matching(wanted)
    revisions = sets.revisions[np.isin(sets.set_of, chosen)]
    marks = marks_of([entry.run for entry in board.entries])
    if wanted:
        marks = {pk: m.compress(np.isin(m["question"], revisions)) for pk, m in marks.items()}
    columns = [Column(entry, marks[entry.run.pk]) for entry in board.entries]
    return Grid(board, sets, wanted, chosen, revisions, columns)


def describe_grid(grid: Grid) -> dict[str, Any]:
    runs = [column.run.pk for column in grid.columns]

    def describe_sets() -> list[dict[str, Any]]:
        return [
            {
                **labels._asdict(),
                "questions": size,
                "runs": [{"run": pk, **vars(f)} for pk, f in zip(runs, figures, strict=True)],
            }
            for labels, size, figures in grid.by_set(grid.chosen_sets)
        ]

    scope = ("by set", grid.board.release.pk, grid.board.release.sealed_at, grid.wanted)
    key = key_for(scope, *(column.entry.result.key for column in grid.columns))
    return {
        "release": grid.board.release.name,
        "content_hash": grid.board.release.content_hash,
        "filters": dict(grid.wanted),
        "questions": len(grid.revisions),
        "warnings": grid.board.warnings,
        "runs": [
            {
                "run": column.run.pk,
                "model": str(column.run.job.model),
                "why_unranked": column.entry.why_unranked or None,
                **asdict(column.figures),
                "conditions": conditions_of(column.run),
            }
            for column in grid.columns
        ],
        "sets": kept(key, describe_sets),
    }


def describe_row(grid: Grid, row: Row) -> dict[str, Any]:
    return {
        "question_id": row.revision.question.uid,
        "runs": [
            {"run": column.run.pk, "attempts": [mark._asdict() for mark in cell]}
            for column, cell in zip(grid.columns, row.cells, strict=True)
        ],
    }
