"""The words of each revision, under the database's own full-text index."""

from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper


class WordsField(models.TextField):
    """Words with spaces between them. Either database reads what the other wrote."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "tsvector" if connection.vendor == "postgresql" else "text"


class FullTextIndex(models.Index):
    """GIN on PostgreSQL. On SQLite an FTS5 table of this name, which triggers keep up to date."""

    def create_sql(self, model: Any, schema_editor: Any, using: str = "", **options: Any) -> Any:
        if schema_editor.connection.vendor == "postgresql":
            return super().create_sql(model, schema_editor, " USING gin", **options)
        name, table, [field] = self.name, model._meta.db_table, self.fields
        schema_editor.deferred_sql += [
            f"CREATE TRIGGER {name}_added AFTER INSERT ON {table} BEGIN "
            f"INSERT INTO {name} (rowid, {field}) VALUES (new.rowid, new.{field}); END",
            f"CREATE TRIGGER {name}_removed AFTER DELETE ON {table} BEGIN "
            f"INSERT INTO {name} ({name}, rowid, {field}) "
            f"VALUES ('delete', old.rowid, old.{field}); END",
        ]
        return (
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {name} "
            f"USING fts5({field}, content='', tokenize=ascii, detail=none, columnsize=0)"
        )


class SearchEntry(models.Model):
    # An integer key is SQLite's rowid, by which FTS5 names its matches. It is the revision's id.
    id = models.BigAutoField(primary_key=True)
    words = WordsField()

    class Meta:
        indexes = [
            FullTextIndex(fields=["words"], name="curation_words"),
            models.Index(fields=["id"], name="searchable_ids"),  # To count without reading words.
        ]
