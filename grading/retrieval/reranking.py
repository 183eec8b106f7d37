"""A data set's rerankers side by side. They get no ranks, since speed and quality trade off."""

from dataclasses import dataclass
from typing import Any

from grading.plots import scatter_plot
from grading.retrieval.access import current_runs_of
from grading.retrieval.boards import distinct_names
from grading.retrieval.methods.figures import CUT_OFFS, LABELS, MAIN
from grading.retrieval.models import Dataset, Run
from stumper.errors import InputError

QUALITIES = (MAIN, *(f"{name}_at_{k}" for name in ("accuracy", "f1") for k in CUT_OFFS))
TIMES = {"total_seconds": "Total seconds", "seconds_per_query": "Seconds per query"}
COLUMNS = {name: LABELS[name] for name in QUALITIES} | TIMES


@dataclass(frozen=True)
class Rerankers:
    dataset: Dataset
    first_stage: Run | None
    rows: list[tuple[str, Run]]
    sort: str

    @property
    def title(self) -> str:
        return f"Rerankers on {self.dataset}"

    @property
    def quality(self) -> str:
        """The figure to plot."""
        return self.sort if self.sort in QUALITIES else MAIN


def rerankers_of(dataset: Dataset, sort: str = "") -> Rerankers:
    """By name, or with the best of a column first."""
    if sort and sort not in COLUMNS:
        raise InputError(f"Sort by one of: {', '.join(COLUMNS)}.")
    runs = current_runs_of(dataset.benchmark).filter(dataset=dataset).exclude(first_stage=None)
    names = distinct_names(run.ranker for run in runs)
    rows = sorted(((names[run.ranker_id], run) for run in runs), key=lambda row: row[0].casefold())
    if sort:
        rows.sort(key=lambda row: row[1].figures[sort], reverse=sort not in TIMES)
    return Rerankers(dataset, dataset.first_stage if rows else None, rows, sort)


def quality_plot(table: Rerankers) -> str:
    points = [
        (name, 1000 * run.figures["seconds_per_query"], run.figures[table.quality])
        for name, run in table.rows
    ]
    if table.first_stage:
        points.append(("No reranking", 0, table.first_stage.figures[table.quality]))
    return scatter_plot(points, "Milliseconds per query", LABELS[table.quality])


def describe_rerankers(table: Rerankers) -> dict[str, Any]:
    def describe(name: str, run: Run) -> dict[str, Any]:
        return {"model": name, "run": run.pk, **run.figures}

    first = table.first_stage
    return {
        "dataset": table.dataset.name,
        "first_stage": first and describe(str(first.ranker), first),
        "depth": table.dataset.depth,
        "entries": [describe(*row) for row in table.rows],
    }
