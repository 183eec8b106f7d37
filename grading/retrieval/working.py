"""Carrying a run out, in a worker's child process or in a command."""

import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, transaction

from grading.retrieval import exposure, files
from grading.retrieval.actions.runs import check_destination
from grading.retrieval.leases import Lease
from grading.retrieval.methods.bm25 import bm25
from grading.retrieval.methods.data import Progress, Retrieved
from grading.retrieval.models import Kind, Run
from grading.retrieval.scoring import score_ranking
from stumper.errors import InputError
from stumper.inference.wire.reply import storable

logger = logging.getLogger(__name__)
LONGEST_ERROR = 2000


def carry_out(lease: Lease, on_beat: Callable[[bool], None] = lambda is_held: None) -> None:
    """Finish or fail a run whose lease was taken. If it is interrupted, its caches remain."""
    run = lease.run
    try:
        with lease.beating(on_beat):
            found = _retrieve(run, lease.report)
            lease.report("Scoring")
            scored = score_ranking(run.dataset, found)
        with transaction.atomic():
            if lease.update(**scored.values):
                scored.store_queries(run)
    except KeyboardInterrupt:
        lease.update(state=Run.State.CANCELLED if run.is_for_commands else Run.State.QUEUED)
        raise
    except (DatabaseError, InterfaceError):
        raise  # No fault of the run's. Its lease lapses, and it is taken again.
    except Exception as error:
        if not isinstance(error, InputError):
            logger.exception("Retrieval run %s failed", run.pk)
        why = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        lease.update(state=Run.State.FAILED, error=storable(why)[:LONGEST_ERROR])
    run.refresh_from_db()


def _retrieve(run: Run, progress: Progress) -> Retrieved:
    ranker, dataset = run.ranker, run.dataset
    check_destination(ranker, dataset, for_commands=run.is_for_commands)
    corpus, (queries, _) = files.corpus_of(dataset), files.judged_queries(dataset)
    if ranker.kind == Kind.BM25:
        return bm25(corpus, queries, language=run.language, progress=progress)
    if run.first_stage and not run.first_stage.is_finished:
        raise InputError(f"Its first stage, run {run.first_stage_id}, did not finish.")

    from grading.retrieval.methods.dense import dense
    from grading.retrieval.methods.rerank import rerank

    where = {"model": str(ranker), "address": ranker.place}
    exposure.log_exposure(run.started_by, dataset, exposure.SENT, run=run.pk, **where)
    progress("Loading the model", 0, 0)
    options: dict[str, Any] = {"cache": settings.DATA_DIR / "retrieval-cache", "progress": progress}
    if run.first_stage and run.depth:
        first_stage = files.ranking_of(run.first_stage)
        return rerank(corpus, queries, first_stage, _model(run), depth=run.depth, **options)
    options |= {"query_prefix": ranker.query_prefix, "document_prefix": ranker.document_prefix}
    return dense(corpus, queries, _model(run), **options)


def _model(run: Run) -> Any:
    ranker = run.ranker
    if ranker.endpoint is None:
        from grading.retrieval.methods.local import LocalEmbedder, LocalReranker

        local = LocalReranker if ranker.is_reranker else LocalEmbedder
        return local(ranker.model_id, allow_folder=run.is_for_commands)

    from grading.retrieval.methods.endpoints import EndpointEmbedder, EndpointReranker

    options: dict[str, Any] = {
        "max_characters": ranker.most_characters,
        "revision": ranker.revision,
    }
    if ranker.is_reranker:
        options["wire"] = "tei" if ranker.kind == Kind.RERANK_TEI else "cohere"
        return EndpointReranker(ranker.endpoint, ranker.model_id, **options)
    if ranker.batch_size:
        options["batch_size"] = ranker.batch_size
    return EndpointEmbedder(ranker.endpoint, ranker.model_id, **options)
