"""Organisers see everything. Of a private set, researchers see its outline and its totals."""

from django.db.models import F, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from grading.retrieval.models import Approval, Dataset, Kind, Ranker, Run
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User

READERS = (Role.RESEARCHER, Role.ORGANISER)


def datasets_of(benchmark: Benchmark) -> QuerySet[Dataset]:
    return benchmark.datasets.order_by("name")


def live_datasets_of(benchmark: Benchmark) -> QuerySet[Dataset]:
    return datasets_of(benchmark).filter(is_retired=False)


def runs_of(benchmark: Benchmark) -> QuerySet[Run]:
    runs = Run.objects.filter(dataset__benchmark=benchmark)
    return runs.select_related("dataset", "ranker", "started_by").defer("dataset__samples")


def current_runs_of(benchmark: Benchmark) -> QuerySet[Run]:
    """The finished ones that were made under their data set's present settings, oldest first."""
    same_stage = Q(first_stage=F("dataset__first_stage"), depth=F("dataset__depth"))
    return (
        runs_of(benchmark)
        .filter(Q(language="") | Q(language=F("dataset__language")), state=Run.State.FINISHED)
        .filter(Q(first_stage=None) | same_stage)
        .order_by("pk")
    )


def may_read_inside(roles: set[str], dataset: Dataset) -> bool:
    """Its texts and ids, messages that may quote them, and the figures of single queries."""
    return not dataset.is_private or Role.ORGANISER in roles


def get_readable_run_for(user: User, benchmark: Benchmark, pk: int) -> Run:
    run = get_object_or_404(runs_of(benchmark).exclude(ranking_hash=""), pk=pk)
    if not may_read_inside(roles_of(user, benchmark), run.dataset):
        raise Http404
    return run


def may_steer(user: User, run: Run) -> bool:
    roles = roles_of(user, run.dataset.benchmark)
    return Role.ORGANISER in roles or (Role.RESEARCHER in roles and run.started_by_id == user.pk)


def offered_rankers() -> QuerySet[Ranker]:
    """Those that the administrator has set up for the site's workers."""
    offered = Ranker.objects.filter(is_offered=True).exclude(kind__in=[Kind.BM25, Kind.UPLOADED])
    return offered.select_related("endpoint").order_by("kind", "model_id", "pk")


def approved_ids(benchmark: Benchmark) -> set[int]:
    return set(Approval.objects.filter(benchmark=benchmark).values_list("ranker", flat=True))


def may_receive(ranker: Ranker, dataset: Dataset) -> bool:
    """BM25 is part of Stumper, so nothing leaves."""
    if not dataset.is_private or ranker.kind == Kind.BM25:
        return True
    return ranker.approvals.filter(benchmark=dataset.benchmark_id).exists()
