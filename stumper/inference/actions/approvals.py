from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from stumper.accounts.access import require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.actions.jobs import require_sandbox, stop_jobs
from stumper.inference.models import Approval, Job, ModelConfig


@transaction.atomic
def approve_models(
    *, actor: User, benchmark: Benchmark, models: Collection[ModelConfig], web_search: bool
) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    for model in models:
        if not Approval.objects.get_or_create(benchmark=benchmark, model=model)[1]:
            continue
        if model.searches_web and not web_search:
            raise InputError(
                f"{model} searches the web, which shows questions to a search provider. "
                "Approve web search too, or leave this model out."
            )
        record(actor, "model.approved", benchmark, model=model.pk, web_search=model.searches_web)


@transaction.atomic
def approve_python(*, actor: User, benchmark: Benchmark, models: Collection[ModelConfig]) -> None:
    """Let approved models run the code that they write."""
    require_role(actor, benchmark, Role.ORGANISER)
    for approval in benchmark.approvals.filter(model__in=models, python_tool=False):
        require_sandbox()
        approval.python_tool = True
        approval.save(update_fields=["python_tool"])
        record(actor, "model.approved_for_python", benchmark, model=approval.model_id)


def withdraw_python(actor: User, approvals: QuerySet[Approval]) -> None:
    for approval in approvals.filter(python_tool=True):
        approval.python_tool = False
        approval.save(update_fields=["python_tool"])
        using = approval.benchmark.jobs.filter(model=approval.model).exclude(tools={})
        notice = f"{approval.model} is no longer approved for the Python tool."
        stop_jobs(using, Job.State.CANCELLED, notice)
        record(actor, "model.unapproved_for_python", approval.benchmark, model=approval.model_id)


def withdraw_approvals(actor: User, approvals: QuerySet[Approval], why: str) -> None:
    """From now on the model gets no question of the benchmark, not even a queued one."""
    for approval in approvals.select_related("benchmark", "model__endpoint"):
        approval.delete()
        using = approval.benchmark.jobs.filter(Q(model=approval.model) | Q(judge=approval.model))
        stop_jobs(using, Job.State.CANCELLED, f"{approval.model} is no longer approved: {why}.")
        record(actor, "model.unapproved", approval.benchmark, model=approval.model_id)
