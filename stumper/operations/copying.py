"""Copying every row from one database to another, of either kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from stumper import bulk
from stumper.errors import InputError

Database = BaseDatabaseWrapper
ALIAS = "backup"
# PostgreSQL reads SQLite's spelling of every type. SQLite needs these spelt out for it.
SPELT_OUT = (models.DateField, models.UUIDField, models.DecimalField, models.DurationField)


@contextmanager
def sqlite_file(path: Path) -> Iterator[Database]:
    given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    database = connections[ALIAS] = type(connections)(given)["default"]
    database.alias = ALIAS
    try:
        yield database
    finally:
        database.close()
        del connections[ALIAS]


def copy_rows(source: Database, target: Database) -> None:
    """Replace all that `target` holds with one moment of `source`, or change nothing."""
    tables = apps.get_models(include_auto_created=True)
    # Foreign keys are checked at the end, so the order of the tables does not matter. With its
    # own checks on, SQLite would scan every attempt for each reply that it is given.
    with (
        target.constraint_checks_disabled(),
        _one_moment(source),
        transaction.atomic(target.alias),
        target.cursor() as cursor,
    ):
        for statement in target.ops.sql_flush(no_style(), [t._meta.db_table for t in tables]):
            cursor.execute(statement)
        for table in tables:
            try:
                _copy_table(table, source, target)
            except DataError as error:
                raise InputError(f"The database refused a row of the backup: {error}") from None
        for statement in target.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
        target.check_constraints()


@contextmanager
def _one_moment(source: Database) -> Iterator[None]:
    with transaction.atomic(source.alias):
        if source.vendor == "postgresql":
            source.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def _copy_table(model: type[models.Model], source: Database, target: Database) -> None:
    fields, quote = model._meta.local_concrete_fields, source.ops.quote_name
    names = [field.name for field in fields]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    spelt = {i: field for i, field in enumerate(fields) if isinstance(field, SPELT_OUT)}
    with source.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {quote(model._meta.db_table)}")
        while rows := [list(row) for row in cursor.fetchmany(2000)]:
            if source.vendor != "sqlite":
                for row in rows:
                    for i, field in spelt.items():
                        row[i] = field.get_db_prep_save(row[i], target)
            bulk.write(target, model, names, rows)
