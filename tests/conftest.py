import json

import pytest
from django.core.cache import cache
from hypothesis import settings

from stumper.accounts.models import Role
from stumper.cli import main
from stumper.simulated import simulated_provider
from tests import factories

settings.register_profile("stumper", derandomize=True, deadline=None, database=None)
settings.load_profile("stumper")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="a skipped test is a failure")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the database, so CI runs it on both")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "_django_db_helper" in item.fixturenames or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failed_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failed_if_skipped((yield), collector.config)


def _failed_if_skipped(report, config):
    if report.skipped and config.getoption("--fail-on-skip"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _fresh_rate_limits():
    cache.clear()


@pytest.fixture
def provider():
    with simulated_provider(record=True) as running:
        yield running


@pytest.fixture
def administrator(db):
    return factories.make_user("Administrator", is_administrator=True)


@pytest.fixture
def benchmark(db):
    return factories.make_benchmark("Exam")


@pytest.fixture
def organiser(benchmark):
    return factories.make_member(benchmark, Role.ORGANISER)


@pytest.fixture
def contributor(benchmark):
    return factories.make_member(benchmark, Role.CONTRIBUTOR)


@pytest.fixture
def reviewer(benchmark):
    return factories.make_member(benchmark, Role.REVIEWER)


@pytest.fixture
def senior_reviewer(benchmark):
    return factories.make_member(benchmark, Role.SENIOR_REVIEWER)


@pytest.fixture
def researcher(benchmark):
    return factories.make_member(benchmark, Role.RESEARCHER)


@pytest.fixture
def outsider(db):
    """Holds every role, but in another benchmark."""
    return factories.make_member(factories.make_benchmark("Other"), *Role)


@pytest.fixture
def stumper(db, capsysbinary, monkeypatch, tmp_path):
    """Runs a command in this process, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stumper.cli.site.open_site", lambda: None)
    monkeypatch.setattr("stumper.cli.tune_process", lambda: None)

    def run(line, *more, status=0):
        code = main([*line.split(), *map(str, more)])
        output, errors = (part.decode() for part in capsysbinary.readouterr())
        assert code == status, errors
        return errors if status == 2 else json.loads(output) if "--json" in line else output

    return run
