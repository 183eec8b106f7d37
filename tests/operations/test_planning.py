from curation.access import written_by
from curation.models import Question
from stumper.accounts.models import AuditEvent, User
from stumper.operations.copying import sqlite_file
from stumper.operations.schema import migrate


def test_a_new_sqlite_site_looks_rows_up_and_does_not_walk_the_whole_benchmark(
    tmp_path, django_db_blocker
):
    own = Question.objects.filter(written_by(User(pk=1)), benchmark=1).order_by("-changed_at")
    events = AuditEvent.objects.filter(benchmark=1, subject="question:1").order_by("pk")
    with django_db_blocker.unblock(), sqlite_file(tmp_path / "new.sqlite3") as site:
        migrate(site)
        assert "(author_id=?)" in own.using(site.alias).explain()
        assert "(subject=?)" in events.using(site.alias).explain()
