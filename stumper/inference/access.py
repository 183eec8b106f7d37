"""Which models a benchmark's questions may go to."""

from django.db.models import QuerySet

from stumper.accounts.models import Benchmark
from stumper.inference.models import Endpoint, Job, ModelConfig


def offered_endpoints() -> QuerySet[Endpoint]:
    """Those that the site's workers can call. Imported predictions have one with no address."""
    return Endpoint.objects.filter(is_for_commands=False).exclude(base_url="")


def offered_models() -> QuerySet[ModelConfig]:
    models = ModelConfig.objects.filter(endpoint__in=offered_endpoints())
    return models.select_related("endpoint").order_by("endpoint__name", "model_id", "pk")


def approved_models(benchmark: Benchmark) -> QuerySet[ModelConfig]:
    return offered_models().filter(approvals__benchmark=benchmark)


def jobs_for_workers() -> QuerySet[Job]:
    return Job.objects.filter(model__endpoint__is_for_commands=False)
