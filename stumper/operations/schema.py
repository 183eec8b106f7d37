"""Bringing a database to this version's tables."""

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from stumper.errors import InputError
from stumper.planning import advise_planner


def migrate(connection: BaseDatabaseWrapper) -> None:
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    if applied.keys() - graph.nodes.keys():
        raise InputError("These data come from a later version of Stumper. Upgrade to open them.")
    if not applied:
        # Replaying the migrations gives the same tables, and takes several times as long.
        executor.recorder.ensure_schema()
        with connection.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
            for app, name in graph.nodes:
                executor.recorder.record_applied(app, name)
    elif plan := executor.migration_plan(graph.leaf_nodes()):
        executor.migrate(graph.leaf_nodes(), plan)
    else:
        return
    advise_planner(connection)
