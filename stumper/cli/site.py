"""Opening the data folder: set Django up, and create or migrate the database when needed."""

import os

import django
from django.apps import apps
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
    graph = executor.loader.graph
    if not executor.loader.applied_migrations:
        # Replaying the migrations gives the same tables, and takes several times as long.
        executor.recorder.ensure_schema()
        with connection.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
            for app, name in graph.nodes:
                executor.recorder.record_applied(app, name)
    elif plan := executor.migration_plan(graph.leaf_nodes()):
        executor.migrate(graph.leaf_nodes(), plan)
