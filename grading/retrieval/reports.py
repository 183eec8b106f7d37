"""Data sets, models and runs as the API and the commands describe them."""

from typing import Any

from grading.retrieval.access import may_read_inside
from grading.retrieval.models import Dataset, QueryResult, Ranker, Run
from grading.retrieval.scoring import DOCUMENT_KEYS

HIDDEN_ERROR = "An organiser can see why. The message might quote this private data set."


def describe_dataset(dataset: Dataset, roles: set[str]) -> dict[str, Any]:
    return {
        "id": dataset.pk,
        "name": dataset.name,
        "access": dataset.access,
        "retired": dataset.is_retired,
        "groups": dataset.groups,
        "language": dataset.language,
        "description": dataset.description,
        "statistics": dataset.statistics,
        "samples": dataset.samples,
        "first_stage": dataset.first_stage_id,
        "depth": dataset.depth,
        "warnings": dataset.warnings if may_read_inside(roles, dataset) else [],
    }


def describe_ranker(ranker: Ranker, approved: set[int]) -> dict[str, Any]:
    return {
        "id": ranker.pk,
        "name": str(ranker),
        "kind": ranker.kind,
        "approved": ranker.pk in approved,
    }


def describe_run(run: Run, roles: set[str]) -> dict[str, Any]:
    may_read = may_read_inside(roles, run.dataset)
    progress = {"step": run.step, "done": run.done, "total": run.total}
    return {
        "run": run.pk,
        "dataset": run.dataset.name,
        "model": str(run.ranker),
        "state": run.state,
        "progress": progress if run.state == Run.State.RUNNING else None,
        "error": (run.error if may_read else HIDDEN_ERROR) if run.error else None,
        "notes": run.notes if may_read else [],
        "first_stage": run.first_stage_id,
        "depth": run.depth,
        "ndcg_at_10": None,
        **run.figures,
    }


def describe_query(result: QueryResult) -> dict[str, Any]:
    return {
        "id": result.query_id,
        "text": result.text,
        "ndcg_at_10": result.ndcg_at_10,
        "documents": [dict(zip(DOCUMENT_KEYS, row, strict=True)) for row in result.documents],
    }
