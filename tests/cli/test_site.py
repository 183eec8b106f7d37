"""A new site's tables are made straight from the models. Later versions will migrate them."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

TABLES = "FROM (SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%') t JOIN"
SCHEMA = (
    f"SELECT t.name, c.name, c.type, c.'notnull', c.pk {TABLES} pragma_table_info(t.name) c",
    f"SELECT t.name, k.'from', k.'table' {TABLES} pragma_foreign_key_list(t.name) k",
    f"SELECT t.name, i.'unique', i.partial, c.seqno, c.name {TABLES} pragma_index_list(t.name) i "
    "JOIN pragma_index_info(i.name) c",
    "SELECT app, name FROM django_migrations",
)


def schema_after(code, folder):
    site = {"STUMPER_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "stumper.settings"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | site, check=True)
    with closing(sqlite3.connect(folder / "stumper.sqlite3")) as database:
        return [set(database.execute(query)) for query in SCHEMA]


def test_a_new_site_has_the_tables_that_the_migrations_make(tmp_path):
    opening = "from stumper.cli.site import open_site; open_site(); open_site()"
    migrating = "import django.core.management as m; m.execute_from_command_line(['', 'migrate'])"
    made = schema_after(opening, tmp_path / "new")
    assert all(made)
    assert made == schema_after(migrating, tmp_path / "migrated")
