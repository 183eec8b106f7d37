"""Runs show a release's questions and keys, so they are for those who may read releases."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from curation.access import releases_for
from curation.models import Release
from grading.models import Audit, Run
from stumper.accounts.access import roles_of
from stumper.accounts.models import Benchmark, Role, User
from stumper.inference.models import Attempt


def may_read(user: User, release: Release) -> bool:
    return releases_for(user, release.benchmark).filter(pk=release.pk).exists()


def require_reader(actor: User, release: Release) -> None:
    if not may_read(actor, release):
        raise PermissionDenied


def runs_for(user: User, benchmark: Benchmark) -> QuerySet[Run]:
    runs = benchmark.runs.filter(release__in=releases_for(user, benchmark))
    return runs.select_related("release", "job__model__endpoint", "job__judge__endpoint")


def get_run_for(user: User, benchmark: Benchmark, pk: int) -> Run:
    return get_object_or_404(runs_for(user, benchmark), pk=pk)


def get_attempt_of(run: Run, pk: int) -> Attempt:
    related = ("problem__revision__question", "reply", "verdict")
    return get_object_or_404(run.job.attempts.select_related(*related), pk=pk)


def get_audit_for(user: User, benchmark: Benchmark, pk: int) -> Audit:
    return get_object_or_404(Audit, run__in=runs_for(user, benchmark), pk=pk)


def may_steer(user: User, run: Run) -> bool:
    """Pause, resume and cancel it, and mark its attempts."""
    roles = roles_of(user, run.benchmark)
    if Role.ORGANISER in roles:
        return True
    # To stop a private run part of the way would be to choose a slice of it.
    return Role.RESEARCHER in roles and run.started_by_id == user.pk and not run.release.is_private
