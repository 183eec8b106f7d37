"""Which models a benchmark's questions may go to."""

from django.db.models import QuerySet

from stumper.accounts.models import Benchmark
from stumper.inference.models import Job, ModelConfig


def offered_models() -> QuerySet[ModelConfig]:
    """Those that the site's workers can call."""
    models = ModelConfig.objects.filter(endpoint__is_for_commands=False)
    return models.select_related("endpoint").order_by("endpoint__name", "model_id", "pk")


def approved_models(benchmark: Benchmark) -> QuerySet[ModelConfig]:
    return offered_models().filter(approvals__benchmark=benchmark)


def jobs_for_workers() -> QuerySet[Job]:
    return Job.objects.filter(model__endpoint__is_for_commands=False)
