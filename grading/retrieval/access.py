"""Organisers see everything. Of a private set, researchers see its outline and its totals."""

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from grading.retrieval.models import Approval, Dataset, Kind, Ranker, Run
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User

READERS = (Role.RESEARCHER, Role.ORGANISER)
HIDDEN_ERROR = "An organiser can see why. The message might quote this private data set."


def is_organiser(user: User, benchmark: Benchmark) -> bool:
    return Role.ORGANISER in roles_of(user, benchmark)


def datasets_of(benchmark: Benchmark) -> QuerySet[Dataset]:
    return benchmark.datasets.order_by("name")


def runs_of(benchmark: Benchmark) -> QuerySet[Run]:
    runs = Run.objects.filter(dataset__benchmark=benchmark)
    return runs.select_related("dataset", "ranker", "started_by").defer("dataset__samples")


def may_read_inside(user: User, dataset: Dataset) -> bool:
    """Its queries, documents and ids, and whatever is measured on a single query."""
    return not dataset.is_private or is_organiser(user, dataset.benchmark)


def get_readable_run_for(user: User, benchmark: Benchmark, pk: int) -> Run:
    run = get_object_or_404(runs_of(benchmark).exclude(ranking_file=""), pk=pk)
    if not may_read_inside(user, run.dataset):
        raise Http404
    return run


def error_for(run: Run, roles: set[str]) -> str:
    is_hidden = run.dataset.is_private and Role.ORGANISER not in roles
    return HIDDEN_ERROR if run.error and is_hidden else run.error


def may_steer(user: User, run: Run) -> bool:
    roles = roles_of(user, run.dataset.benchmark)
    return Role.ORGANISER in roles or (Role.RESEARCHER in roles and run.started_by_id == user.pk)


def offered_rankers() -> QuerySet[Ranker]:
    """Those that the administrator has set up for the site's workers."""
    offered = Ranker.objects.filter(is_offered=True).exclude(kind__in=[Kind.BM25, Kind.UPLOADED])
    return offered.select_related("endpoint").order_by("kind", "model_id", "pk")


def rankers_of(benchmark: Benchmark) -> QuerySet[Ranker]:
    """Those on offer, and any other that has run here."""
    known = Q(pk__in=offered_rankers()) | Q(pk__in=runs_of(benchmark).values("ranker"))
    return Ranker.objects.filter(known).select_related("endpoint").order_by("model_id", "pk")


def approved_ids(benchmark: Benchmark) -> set[int]:
    return set(Approval.objects.filter(benchmark=benchmark).values_list("ranker", flat=True))


def may_receive(ranker: Ranker, dataset: Dataset) -> bool:
    """BM25 is part of Stumper, so nothing leaves."""
    if not dataset.is_private or ranker.kind == Kind.BM25:
        return True
    return ranker.approvals.filter(benchmark=dataset.benchmark_id).exists()
