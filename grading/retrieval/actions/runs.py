"""Starting, steering and uploading runs."""

from collections.abc import Sequence
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.db import transaction

from grading.metrics.overfitting import name_key
from grading.private.quota import use_quota
from grading.retrieval import files
from grading.retrieval.access import READERS, may_read_inside, may_receive, may_steer
from grading.retrieval.actions.datasets import clean_name, set_first_stage
from grading.retrieval.actions.rankers import built_in_bm25
from grading.retrieval.methods.data import Retrieved
from grading.retrieval.methods.trec import read_run
from grading.retrieval.models import Dataset, Kind, Ranker, Run
from grading.retrieval.scoring import score_ranking
from stumper.accounts.access import require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Role, User
from stumper.errors import InputError
from stumper.inference.wake import wake_workers

STOPPED = (Run.State.FAILED, Run.State.CANCELLED)


@transaction.atomic
def start_runs(
    *, actor: User, datasets: Sequence[Dataset], ranker: Ranker, for_commands: bool = False
) -> list[Run]:
    """A model has one run under a data set's settings. Asking again resumes it or returns it.

    They count once against the quota, since each private set gives only one new total.
    """
    (benchmark,) = {dataset.benchmark for dataset in datasets}
    require_role(actor, benchmark, *READERS)
    lock_benchmark(benchmark)
    runs, tells_secrets = [], False
    for dataset in datasets:
        dataset.refresh_from_db()
        check_destination(ranker, dataset, for_commands=for_commands)
        if ranker.is_reranker and not dataset.first_stage:
            first, _ = _run_of(actor, dataset, built_in_bm25(actor), for_commands)
            set_first_stage(actor, dataset, first, dataset.depth)
        run, is_new = _run_of(actor, dataset, ranker, for_commands)
        tells_secrets |= is_new and dataset.is_private
        _queue(actor, run, for_commands)
        runs.append(run)
    if tells_secrets:
        use_quota(actor=actor, benchmark=benchmark)
    return runs


def check_destination(ranker: Ranker, dataset: Dataset, *, for_commands: bool) -> None:
    _refuse_retired(dataset)
    if ranker.kind == Kind.UPLOADED:
        raise InputError(f"{ranker} is made elsewhere. Upload its run file.")
    if not (ranker.is_offered or for_commands):
        raise InputError(f"The site’s workers do not run {ranker}. Ask the administrator.")
    if ranker.has_moved:
        raise InputError(
            f"The endpoint of {ranker} has a new address. The administrator must add it again."
        )
    if not may_receive(ranker, dataset):
        raise InputError(f"{dataset} is private, and no organiser has approved {ranker} for it.")


@transaction.atomic
def resume_run(*, actor: User, run: Run) -> None:
    _lock(actor, run)
    check_destination(run.ranker, run.dataset, for_commands=False)
    _queue(actor, run, for_commands=False)


@transaction.atomic
def cancel_run(*, actor: User, run: Run) -> None:
    _lock(actor, run)
    if Run.objects.filter(pk=run.pk, state__in=Run.ACTIVE).update(state=Run.State.CANCELLED):
        record(actor, "retrieval.cancelled", run.dataset, run=run.pk)
    run.refresh_from_db()


STEERING = {"resume": resume_run, "cancel": cancel_run}


def upload_run(*, actor: User, dataset: Dataset, name: str, path: Path) -> Run:
    """Score a TREC run file. On the board it replaces an earlier one of the same name."""
    require_role(actor, dataset.benchmark, *READERS)
    roles = roles_of(actor, dataset.benchmark)
    if not may_read_inside(roles, dataset):
        # A hand-made ranking's score, or a message about its ids, would give judgements away.
        raise InputError(f"{dataset} is private, so only an organiser can upload a run on it.")
    _refuse_retired(dataset)
    name = clean_name(name)
    documents = {document.id for document in files.corpus_of(dataset).read()}
    read = read_run(path, files.judged_queries(dataset)[0], documents)
    scored = score_ranking(dataset, Retrieved(read.ranking, notes=read.warnings), is_timed=False)
    with transaction.atomic():
        lock_benchmark(dataset.benchmark)
        uploaded = Ranker.objects.filter(kind=Kind.UPLOADED, benchmark=dataset.benchmark)
        ranker = next(
            (each for each in uploaded if name_key(each.model_id) == name_key(name)), None
        )
        if ranker and ranker.added_by != actor and Role.ORGANISER not in roles:
            raise InputError(f"{ranker.added_by} uploads runs as {name}. Choose another name.")
        ranker = ranker or Ranker.objects.create(
            kind=Kind.UPLOADED, model_id=name, benchmark=dataset.benchmark, added_by=actor
        )
        run = dataset.runs.create(ranker=ranker, started_by=actor, **scored.values)
        scored.store_queries(run)
        record(actor, "retrieval.uploaded", dataset, run=run.pk)
    return run


def _refuse_retired(dataset: Dataset) -> None:
    if dataset.is_retired:
        raise InputError(f"{dataset} is retired. An organiser can restore it.")


def _run_of(actor: User, dataset: Dataset, ranker: Ranker, for_commands: bool) -> tuple[Run, bool]:
    return dataset.runs.get_or_create(
        ranker=ranker,
        first_stage=dataset.first_stage if ranker.is_reranker else None,
        depth=dataset.depth if ranker.is_reranker else None,
        language=dataset.language if ranker.kind == Kind.BM25 else "",
        defaults={"started_by": actor, "is_for_commands": for_commands},
    )


def _lock(actor: User, run: Run) -> None:
    if not may_steer(actor, run):
        raise PermissionDenied
    lock_benchmark(run.dataset.benchmark)


def _queue(actor: User, run: Run, for_commands: bool) -> None:
    both = Run.objects.filter(pk__in=[run.pk, run.first_stage_id or run.pk])
    both.filter(state__in=STOPPED).update(
        state=Run.State.QUEUED, error="", deaths=0, is_for_commands=for_commands
    )
    if not for_commands:
        wake_workers()
    run.refresh_from_db()
    if not run.is_finished:
        record(actor, "retrieval.started", run.dataset, run=run.pk)
