"""Opening the data folder: set Django up, and create or migrate the database when needed."""

import os

import django
from django.conf import settings
from django.core.files import locks
from django.db import OperationalError, connection

from stumper.errors import InputError


def open_site() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stumper.settings")
    django.setup()
    # Two first commands at once must not both create the tables.
    with (settings.DATA_DIR / "migration.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            _migrate()
        except OperationalError as error:
            raise InputError(f"Cannot use the database: {error}") from None


def _migrate() -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        executor.migrate(executor.loader.graph.leaf_nodes(), plan)
