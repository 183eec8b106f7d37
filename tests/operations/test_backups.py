import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from benchmarks.engine.clusters import scratch_database
from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from benchmarks.engine.sites import Site
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.operations.backups import DATABASE, MANIFEST, back_up, restore
from tests.inference.engine.driving import always
from tests.services import service

ROOT = str(Path(__file__).parents[2])


def site_in(folder, **env):
    folder.mkdir()
    return Site(folder, PYTHONPATH=ROOT, **env)


def run(site, *command):
    finished = site.start(*command).finish()
    assert finished.status == 0, finished.errors
    return finished.output


def contents(site, *options):
    return json.loads(run(site, "tests.operations.contents", "show", *options))


def test_a_site_moves_to_postgresql_and_back_with_every_row_and_file(tmp_path):
    with scratch_database(service("TEST_POSTGRES_URL")) as url:
        first, last = site_in(tmp_path / "first"), site_in(tmp_path / "last")
        moved = site_in(tmp_path / "moved", DATABASE_URL=url)
        run(first, "tests.operations.contents", "fill")
        before = contents(first)
        assert before["files"] and before["rows"]["reviewers.LedgerEntry"]

        for source, target in ((first, moved), (moved, last)):
            backup = source.folder / "backup.zip"
            run(source, "stumper", "backup", backup)
            assert backup.stat().st_mode & 0o777 == 0o600
            run(target, "stumper", "restore", backup)
        with psycopg.connect(url) as database:
            statistics = "SELECT * FROM pg_stats WHERE tablename = 'curation_question'"
            assert database.execute(statistics).fetchall()
        assert contents(moved, "--then-write") == before
        assert contents(last, "--then-write") == before


def test_a_run_backed_up_half_way_is_finished_from_the_backup(tmp_path, provider):
    file, backup = write_sums(tmp_path, 40), tmp_path / "backup.zip"
    with site_in(tmp_path / "live") as live, site_in(tmp_path / "new") as new:
        provider.options.hold = lambda request: len(provider.requests) > 20
        live.evaluate(file, provider.url, "--concurrency", 1)
        wait_for(lambda: live.call("stored")["scored"] == 20)
        provider.options.hold = always
        run(live, "stumper", "backup", backup)
        live.processes[0].kill()

        provider.options.hold, asked = lambda request: False, len(provider.requests)
        run(new, "stumper", "restore", backup)
        assert json.loads(new.evaluate(file, provider.url).finish().output)["scored"] == 40
        assert len(provider.requests) - asked == 20


@pytest.fixture
def backup(transactional_db, tmp_path):
    User.objects.create(email="kept@example.org")
    back_up(tmp_path / "backup.zip")
    User.objects.all().delete()
    return tmp_path / "backup.zip"


def rewritten(backup, name, data):
    copy = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(copy, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, data if entry == name else old.read(entry))
    return copy


def test_nothing_is_overwritten(backup):
    with pytest.raises(InputError, match="exists already"):
        back_up(backup)
    User.objects.create(email="here@example.org")
    with pytest.raises(InputError, match="holds data"):
        restore(backup)
    assert [user.email for user in User.objects.all()] == ["here@example.org"]


def test_a_bad_backup_is_refused_with_its_cause_and_a_good_one_still_goes_in(backup, tmp_path):
    with zipfile.ZipFile(backup) as archive:
        later = Path(archive.extract(DATABASE, tmp_path))
    with closing(sqlite3.connect(later)) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'curation', '0999', '2099')")
    cut = tmp_path / "cut.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()

    for make, cause in (
        (lambda: cut, "damaged"),
        (lambda: tmp_path / "other.zip", "not made by"),
        (lambda: rewritten(backup, MANIFEST, '{"format": 2}'), "later version"),
        (lambda: rewritten(backup, DATABASE, later.read_bytes()), "later version"),
    ):
        with pytest.raises(InputError, match=cause):
            restore(make())
    restore(backup)
    assert User.objects.get().email == "kept@example.org"
