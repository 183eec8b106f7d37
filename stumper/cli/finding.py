"""From the ids and names on a command line to what they mean."""

from argparse import Namespace

from curation.models import Release
from grading.models import Run
from stumper.accounts.models import Benchmark, User
from stumper.cli.acting import act_on
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.inference.models import Attempt, ModelConfig


def find_run(pk: int) -> tuple[User, Run]:
    if not (run := Run.objects.filter(pk=pk).first()):
        raise InputError(f"There is no run {pk}. `stumper run list` shows them all.")
    return act_on(run.benchmark.slug)[0], run


def find_attempt(run: Run, pk: int) -> Attempt:
    if not (attempt := run.job.attempts.filter(pk=pk).first()):
        raise InputError(f"Run {run.pk} has no attempt {pk}. See `stumper run attempts {run.pk}`.")
    return attempt


def find_release(arguments: Namespace) -> tuple[User, Release]:
    actor, benchmark = act_on(arguments.benchmark)
    newest_first = benchmark.releases.order_by("is_private", "-pk")
    releases = {release.name: release for release in newest_first}
    if not releases:
        raise InputError(f"{benchmark.slug} has no release yet.")
    if not (release := releases.get(arguments.release or next(iter(releases)))):
        known = ", ".join(releases)
        raise InputError(f"{benchmark.slug} has no release {arguments.release!r}. It has: {known}.")
    return actor, release


def find_approved_model(benchmark: Benchmark, name: str) -> ModelConfig:
    """By its name, its provider's id for it, or its number."""
    approved = list(approved_models(benchmark))
    named = [m for m in approved if name in (m.name, m.model_id, str(m), str(m.pk), f"#{m.pk}")]
    if len(named) != 1:
        known = ", ".join(f"{model} (#{model.pk})" for model in named or approved) or "none"
        raise InputError(f"{name!r} does not name one approved model. Approved: {known}.")
    return named[0]
