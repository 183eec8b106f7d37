"""Runs show a release's questions and keys, so they are for those who may read releases."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from curation.access import releases_for
from grading.models import Run
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User


def runs_for(user: User, benchmark: Benchmark) -> QuerySet[Run]:
    runs = benchmark.runs.filter(release__in=releases_for(user, benchmark))
    return runs.select_related("release", "job__model__endpoint", "job__judge__endpoint")


def get_run_for(user: User, benchmark: Benchmark, pk: int) -> Run:
    return get_object_or_404(runs_for(user, benchmark), pk=pk)


def may_steer(user: User, run: Run) -> bool:
    roles = roles_of(user, run.benchmark)
    return Role.ORGANISER in roles or (Role.RESEARCHER in roles and run.started_by_id == user.pk)
