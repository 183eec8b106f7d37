"""Queue depth and provider errors, in Prometheus's text format."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from stumper.inference.access import jobs_for_workers, offered_endpoints
from stumper.inference.models import Attempt, Call, Job
from stumper.inference.outcomes import Stage
from stumper.notices.models import Notice
from stumper.operations.heartbeats import recent_heartbeats


def metrics_text() -> bytes:
    return generate_latest(Site())


class Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield _queue_depth()
        yield _provider_errors()
        for name, meaning, rows in (
            ("paused_jobs", "Jobs that wait for a person", _jobs(Job.State.PAUSED)),
            ("stopped_endpoints", "Endpoints with an alert", offered_endpoints().exclude(alert="")),
            ("worker_machines", "Machines heard from lately", recent_heartbeats()),
            ("unsent_mail", "Notices still to mail", Notice.objects.exclude(mail_due_at=None)),
        ):
            yield GaugeMetricFamily(f"stumper_{name}", meaning, rows.count())


def _jobs(state: Job.State) -> QuerySet[Job]:
    return jobs_for_workers().filter(state=state)


def _queue_depth() -> Metric:
    owed = Attempt.objects.filter(job__in=_jobs(Job.State.RUNNING), stage__lt=Stage.DONE)
    rows = owed.values_list("job__purpose", "stage").annotate(Count("pk"))
    counts = {(purpose, stage): count for purpose, stage, count in rows}
    metric = GaugeMetricFamily(
        "stumper_queue_depth", "Attempts that running jobs still owe", labels=["purpose", "stage"]
    )
    for purpose in Job.Purpose:
        for stage in (Stage.ASK, Stage.RUN_CODE, Stage.CHECK, Stage.JUDGE):
            labels = [purpose.name.lower(), stage.name.lower()]
            metric.add_metric(labels, counts.get((purpose, stage), 0))
    return metric


def _provider_errors() -> Metric:
    metric = CounterMetricFamily(
        "stumper_provider_errors", "Calls that failed", labels=["endpoint", "reason"]
    )
    failed = Call.objects.filter(failure__gt="").values_list("model__endpoint__name", "failure")
    for endpoint, reason, count in failed.annotate(Count("pk")):
        metric.add_metric([endpoint, reason], count)
    return metric
