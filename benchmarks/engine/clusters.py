"""A site with Celery's workers and beat, on a scratch PostgreSQL database and queue."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from kombu.connection import Connection

from benchmarks.engine.processes import Process, wait_for
from benchmarks.engine.relay import Relay, relay_to
from benchmarks.engine.sites import Site


class Cluster(Site):
    """Celery reaches both services through relays, so either can be taken from it."""

    def __init__(self, folder: Path, database: Relay, broker: Relay, **env: str) -> None:
        super().__init__(folder, CELERY_BROKER_URL=broker.url, **env)
        self.database, self.broker = database, broker

    def start_beat(self) -> Process:
        return self._celery("beat")

    def start_workers(self, count: int, concurrency: int) -> list[Process]:
        workers = [
            self._celery("worker", "-n", secrets.token_hex(4), STUMPER_CONCURRENCY=str(concurrency))
            for _ in range(count)
        ]
        wait_for(lambda: all(" ready." in worker.errors for worker in workers))
        return workers

    def _celery(self, *arguments: str, **env: str) -> Process:
        command = ("-A", "stumper.celery", *arguments, "--loglevel", "info")
        return self.start("celery", *command, DATABASE_URL=self.database.url, **env)


@contextmanager
def scratch_database(postgres_url: str) -> Iterator[str]:
    name = f"stumper_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(postgres_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def cluster(folder: Path, postgres_url: str, broker_url: str) -> Iterator[Cluster]:
    name = f"stumper_{secrets.token_hex(6)}"
    with ExitStack() as stack:
        database_url = stack.enter_context(scratch_database(postgres_url))
        stack.callback(_forget_queue, broker_url, name)
        relays = [stack.enter_context(relay_to(url)) for url in (database_url, broker_url)]
        site = Cluster(folder, *relays, DATABASE_URL=database_url, STUMPER_QUEUE=name)
        yield stack.enter_context(site)


def _forget_queue(broker_url: str, name: str) -> None:
    with Connection(broker_url) as broker:
        channel = broker.default_channel
        if broker.transport.driver_type == "redis":
            for key in channel.client.scan_iter(f"*{name}*"):
                channel.client.delete(key)
            return
        for exchange in (name, f"{name}.events", f"{name}.pidbox", f"reply.{name}.pidbox"):
            channel.exchange_delete(exchange)
