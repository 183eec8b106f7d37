"""Reading a few rows by id, for busy actions. Writing the query is most of the ORM's time."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from stumper.bulk import among


def look_up(model: type[Model], *columns: str, **ids: Iterable[int]) -> list[tuple[Any, ...]]:
    """Columns of the rows in which each named column holds one of its ids."""
    conditions = " AND ".join(among(column, some) for column, some in ids.items())
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(columns)} FROM {table} WHERE {conditions}")
        return list(cursor.fetchall())


def plain_rows(rows: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """A `values_list` as the driver gives it, in half the time. SQLite's times have no zone."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        return list(cursor.fetchall())
