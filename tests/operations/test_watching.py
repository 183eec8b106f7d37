"""The doctor, the logs and the metrics."""

import json
import logging
import socket
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.engine.sites import Site
from curation.actions.screening import choose_models, screen_question
from stumper.accounts.actions.profile import create_api_token
from stumper.inference.models import Endpoint
from stumper.operations.checks import examine
from stumper.operations.heartbeats import leave_heartbeat
from stumper.operations.models import Heartbeat
from stumper.simulated import Wire
from tests.factories import make_model, make_question, work
from tests.notices.conftest import smtp  # noqa: F401


@pytest.fixture
def closed_port():
    """Ours, so that nothing else listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def statuses():
    return {finding.subject: finding.status for finding in examine()}


def test_the_doctor_tells_a_live_worker_from_a_dead_one_or_one_without_its_key(db, provider):
    assert statuses()["worker"] == "failed"
    leave_heartbeat()
    assert statuses()["worker"] == "ok"
    Heartbeat.objects.update(at=timezone.now() - timedelta(minutes=1))
    assert statuses()["worker"] == "failed"

    Endpoint.objects.create(name="Lab", base_url=provider.url, key_variable="LAB_KEY")
    leave_heartbeat()
    [worker] = [finding for finding in examine() if finding.subject == "worker"]
    assert worker.status == "failed" and "LAB_KEY" in worker.detail


def test_the_doctor_tries_each_endpoint_for_free(db, provider, closed_port, monkeypatch):
    provider.options.api_key = "the-right-key"
    monkeypatch.setenv("RIGHT", "the-right-key")
    monkeypatch.setenv("WRONG", "the-wrong-key")
    for name in ("RIGHT", "WRONG", "UNSET"):
        Endpoint.objects.create(name=name, base_url=provider.url, key_variable=name)
    Endpoint.objects.create(name="DOWN", base_url=f"http://127.0.0.1:{closed_port}/v1")

    found = statuses()
    expected = {"RIGHT": "ok", "WRONG": "failed", "UNSET": "warning", "DOWN": "failed"}
    assert {name: found[f"endpoint {name}"] for name in expected} == expected
    assert "-key" not in str(list(examine())) and not provider.stats["completed"]


def test_the_doctor_tries_the_mail_server(db, smtp):  # noqa: F811
    assert statuses()["mail"] == "ok"
    smtp.is_down = True
    assert statuses()["mail"] == "failed"
    assert not smtp.received


@pytest.mark.parametrize(
    ("variable", "scheme", "subject"),
    [("DATABASE_URL", "postgres", "database"), ("CELERY_BROKER_URL", "redis", "broker")],
)
def test_the_doctor_names_a_service_that_is_down(tmp_path, closed_port, variable, scheme, subject):
    site = Site(tmp_path, **{variable: f"{scheme}://user:hunter2@127.0.0.1:{closed_port}/0"})
    doctor = site.start("stumper", "doctor").finish()
    assert doctor.status == 1 and f"failed   {subject}" in doctor.output
    assert "hunter2" not in doctor.output + doctor.errors


def scrape(client, user):
    token = create_api_token(actor=user, name="Scraper", scope="metrics")
    return client.get("/api/metrics/", headers={"Authorization": f"Bearer {token}"})


def test_the_administrator_alone_scrapes_queue_depth_and_provider_errors(
    transactional_db, client, provider, benchmark, organiser, contributor, administrator
):
    def figure(name, **labels):
        families = text_string_to_metric_families(scrape(client, administrator).text)
        samples = [sample for family in families for sample in family.samples]
        return sum(s.value for s in samples if s.name == name and s.labels == labels)

    model = make_model(provider)
    Endpoint.objects.update(name='Lab "one"\n')
    choose_models(actor=organiser, benchmark=benchmark, panel=[model], judge=None)
    for text in ("What is 1 + 1?", "What is 1 + 2?"):
        screen_question(
            actor=contributor, question=make_question(benchmark, contributor, text=text)
        )
    assert figure("stumper_queue_depth", purpose="screening", stage="ask") == 2

    provider.options.script = lambda request: Wire.error(400, "content_filter", "content_filter")
    work()
    assert figure("stumper_queue_depth", purpose="screening", stage="ask") == 0
    assert figure("stumper_provider_errors_total", endpoint='Lab "one"\n', reason="blocked") == 2
    assert scrape(client, organiser).status_code == 404
    assert client.get("/api/metrics/").status_code == 401


@pytest.fixture
def log_lines(caplog, monkeypatch):
    [handler] = [h for h in logging.getLogger().handlers if h.name == "stderr"]
    lines = []
    monkeypatch.setattr(handler, "emit", lambda record: lines.append(handler.format(record)))
    caplog.set_level(logging.INFO, "stumper")
    return lines


def test_a_request_is_logged_as_json_without_its_secrets(db, client, log_lines, monkeypatch):
    monkeypatch.setattr("stumper.accounts.access.find_invitation", lambda token: 1 / 0)
    client.raise_request_exception = False
    client.get("/invitations/quokka/?q=quokka")

    failure, request = map(json.loads, log_lines)
    assert failure["level"] == "ERROR" and "ZeroDivisionError" in failure["exc_info"]
    assert request["status"] == 500 and request["route"] == failure["route"]
    assert "<slug:token>" in request["route"] and "quokka" not in str(log_lines)
