"""Whether each thing that a site leans on is there. No question is sent and nothing is paid for."""

import asyncio
import shutil
import smtplib
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.mail import get_connection
from django.db import connection

from stumper.inference.access import offered_endpoints
from stumper.inference.models import Endpoint
from stumper.inference.sandbox import SandboxError, check_sandbox
from stumper.operations.heartbeats import PATIENCE, recent_heartbeats

SECONDS = 10
LITTLE_SPACE = 2**30


class Finding(NamedTuple):
    subject: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def examine() -> Iterator[Finding]:
    yield from (_database(), _files(), _address(), _worker(), _broker(), _mail(), _sandbox())
    endpoints = list(offered_endpoints().order_by("name"))
    if not endpoints:
        yield Finding("endpoints", "warning", "There is none yet, so nothing can be screened.")
    yield from asyncio.run(_endpoints(endpoints))


def _database() -> Finding:
    version = ".".join(map(str, connection.get_database_version()))
    return Finding("database", "ok", f"{connection.display_name} {version}, with current tables.")


def _files() -> Finding:
    try:
        default_storage.delete(default_storage.save("doctor", ContentFile(b"probe")))
    except OSError as error:
        return Finding("files", "failed", f"Cannot store a file: {error}")
    free = shutil.disk_usage(settings.DATA_DIR).free
    detail = f"{free / 1e9:.1f} GB are free in {settings.DATA_DIR}."
    return Finding("files", "ok" if free > LITTLE_SPACE else "warning", detail)


def _address() -> Finding:
    url = settings.SITE_URL
    if not url:
        return Finding("address", "ok", "This machine only. Set STUMPER_URL to let others in.")
    if url.startswith("https:") or urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"):
        return Finding("address", "ok", url)
    return Finding("address", "warning", f"{url} is not HTTPS, so questions travel in the clear.")


def _worker() -> Finding:
    if not (beats := list(recent_heartbeats())):
        remedy = "Celery's worker and beat" if settings.BROKER_URL else "`stumper serve`"
        return Finding("worker", "failed", f"None seen for {PATIENCE.seconds} s. Start {remedy}.")
    for beat in beats:
        if lacking := ", ".join(beat.missing_keys):
            return Finding("worker", "failed", f"The one on {beat.machine} lacks {lacking}.")
    return Finding("worker", "ok", f"Running on {', '.join(beat.machine for beat in beats)}.")


def _broker() -> Finding:
    if not settings.BROKER_URL:
        return Finding("broker", "ok", "None is set, and the embedded worker needs none.")
    from kombu.exceptions import KombuError

    from stumper.celery import announce_work

    try:
        announce_work()
    except (KombuError, OSError, KeyError) as error:  # Kombu's KeyError is an unknown scheme.
        return Finding("broker", "failed", f"Cannot send to CELERY_BROKER_URL: {error}")
    return Finding("broker", "ok", "It took a message.")


def _mail() -> Finding:
    if "smtp" not in settings.EMAIL_BACKEND:
        return Finding("mail", "warning", "No mail is sent until EMAIL_URL names a server.")
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection(timeout=SECONDS):
            return Finding("mail", "ok", f"{server} let us in.")
    except (OSError, smtplib.SMTPException) as error:
        return Finding("mail", "failed", f"{server}: {error}")


def _sandbox() -> Finding:
    try:
        check_sandbox()
    except SandboxError as error:
        return Finding("sandbox", "warning", str(error))
    return Finding("sandbox", "ok", "Models' Python can run here.")


async def _endpoints(endpoints: list[Endpoint]) -> list[Finding]:
    return list(await asyncio.gather(*map(_endpoint, endpoints)))


async def _endpoint(endpoint: Endpoint) -> Finding:
    """Asks for the list of models, which is free."""
    import openai

    from stumper.inference.wire.client import Client

    subject, client = f"endpoint {endpoint.name}", Client(endpoint)
    once: openai.RequestOptions = {"max_retries": 0, "timeout": SECONDS}
    try:
        if endpoint.alert:
            return Finding(subject, "failed", endpoint.alert)
        if client.is_key_missing:
            return Finding(subject, "warning", f"Not tried: {client.variable} is not set here.")
        await client.sdk.get("/models", cast_to=object, options=once)
    except openai.APIStatusError as error:
        if error.status_code == 401:
            return Finding(subject, "failed", f"It refused the key in {client.variable or 'use'}.")
        detail = f"It answered {error.status_code} when asked for its models. Try one on the site."
        return Finding(subject, "failed" if error.status_code >= 500 else "warning", detail)
    except openai.APIConnectionError:
        return Finding(subject, "failed", f"Cannot reach {endpoint.base_url}.")
    finally:
        await client.close()
    return Finding(subject, "ok", "It listed its models.")
