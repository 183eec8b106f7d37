"""Writing many rows at about a tenth of the ORM's cost per row.

Rows hold values as the driver takes them: JSON already encoded, and no model instances.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model

Row = tuple[Any, ...]


def insert(
    model: type[Model], names: Sequence[str], rows: Sequence[Row], **shared: Any
) -> Sequence[int]:
    """Add rows inside a transaction and return their ids.

    Fields that are not in `names` take their value from `shared`, or else their default.
    """
    if not rows:
        return []
    meta = model._meta
    others = [f for f in meta.local_fields if f.name not in names and not f.primary_key]
    constants = tuple(
        f.get_db_prep_save(shared[f.name] if f.name in shared else f.get_default(), connection)
        for f in others
    )
    names = [*names, *(f.name for f in others)]
    if meta.pk.name in names:
        write(connection, model, names, [row + constants for row in rows])
        return [row[names.index(meta.pk.name)] for row in rows]

    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            write(connection, model, names, [row + constants for row in rows])
            # We hold the only write lock, so the new ids are consecutive.
            last = cursor.execute("SELECT last_insert_rowid()").fetchone()[0]
            return range(last - len(rows) + 1, last + 1)
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [connection.ops.quote_name(meta.db_table), len(rows)],
        )
        ids = sorted(pk for (pk,) in cursor.fetchall())
    numbered = [(pk, *row, *constants) for pk, row in zip(ids, rows, strict=True)]
    write(connection, model, [meta.pk.name, *names], numbered)
    return ids


def write(
    database: BaseDatabaseWrapper,
    model: type[Model],
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
) -> None:
    """Add rows as they are, in the database's fastest way."""
    table = database.ops.quote_name(model._meta.db_table)
    columns = ", ".join(_column(model, name) for name in names)
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            marks = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
            return
        statement = f"COPY {table} ({columns}) FROM STDIN"
        with database.wrap_database_errors, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)


def update(model: type[Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Set the named fields. Each row ends with the id of the row to change."""
    if not rows:
        return
    table = connection.ops.quote_name(model._meta.db_table)
    assignments = ", ".join(f"{_column(model, name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", rows)


def update_all(model: type[Model], ids: Sequence[int], **values: Any) -> None:
    """Give these rows the same values."""
    table = connection.ops.quote_name(model._meta.db_table)
    assignments = ", ".join(f"{_column(model, name)} = %s" for name in values)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {assignments} WHERE {among('id', ids)}", [*values.values()]
        )


def select_for_update(
    model: type[Model], names: Sequence[str], ids: Sequence[int]
) -> dict[int, Row]:
    table = connection.ops.quote_name(model._meta.db_table)
    columns = ", ".join(_column(model, name) for name in names)
    lock = "ORDER BY id FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, {columns} FROM {table} WHERE {among('id', ids)} {lock}")
        return {row[0]: row[1:] for row in cursor.fetchall()}


def among(column: str, ids: Iterable[int]) -> str:
    return f"{column} IN ({','.join([f'{pk:d}' for pk in ids]) or 'NULL'})"


def _column(model: type[Model], name: str) -> str:
    field = model._meta.get_field(name)
    assert isinstance(field, Field) and field.column
    return connection.ops.quote_name(field.column)
