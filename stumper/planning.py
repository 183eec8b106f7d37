"""What SQLite's query planner needs to be told.

Left to itself it expects a benchmark to own ten rows of a table, and so walks all of a benchmark's
questions where it could look one up. ANALYZE would correct that, but its figures go stale, and
those of a new site's empty tables are worse than none. Fixed ones give one plan at every size:
see https://sqlite.org/lang_analyze.html.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

LARGE_TABLES = (
    *("accounts_auditevent", "accounts_membership", "notices_notice"),
    *("inference_job", "curation_question", "curation_screening"),
)
# How many of a million rows share a value. Of other columns SQLite assumes ten.
ROWS_WITH_ONE_VALUE = {"benchmark_id": 500_000, "kind": 1000}
STATISTICS = """
    INSERT INTO sqlite_stat1 SELECT tbl_name, each.name, '1000000 ' || %s
    FROM sqlite_master AS each, pragma_index_info(each.name) AS field
    WHERE tbl_name = %s AND seqno = 0 AND field.name = %s
"""


def advise_planner(connection: BaseDatabaseWrapper) -> None:
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # Makes the table of statistics.
        cursor.execute("DELETE FROM sqlite_stat1")
        for column, rows in ROWS_WITH_ONE_VALUE.items():
            cursor.executemany(STATISTICS, [(rows, table, column) for table in LARGE_TABLES])
        cursor.execute("ANALYZE sqlite_master")  # Reads it.
