"""Celery's worker and beat for real, on PostgreSQL with each broker."""

import pytest

from benchmarks.engine.clusters import cluster
from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from tests.inference.engine.driving import always
from tests.services import service

QUESTIONS, EACH = 200, 8


@pytest.fixture(params=["TEST_REDIS_URL", "TEST_RABBITMQ_URL"])
def site(request, tmp_path):
    with cluster(tmp_path, service("TEST_POSTGRES_URL"), service(request.param)) as running:
        yield running


def test_outages_and_a_killed_worker_lose_nothing_and_store_nothing_twice(site, provider):
    """One story, since starting a cluster takes longer than any of its chapters."""
    options, stats = provider.options, provider.stats

    def hold_calls():
        """Both workers get a call in every slot, and all earlier replies are stored."""
        options.hold = always
        wait_for(lambda: provider.active == 2 * EACH)
        wait_for(lambda: site.call("stored")["scored"] == stats["completed"])

    def release_calls():
        held, sent = stats["completed"] + provider.active, {*map(id, provider.requests)}
        options.hold = lambda request: id(request) not in sent
        wait_for(lambda: stats["completed"] >= held)

    model = site.call("add_model", provider.url)
    doomed, survivor = site.start_workers(2, EACH)
    options.hold = always
    site.call("run", model, write_sums(site.folder, QUESTIONS))
    hold_calls()  # There is no beat yet: starting the run woke both workers.
    site.start_beat()

    site.database.is_cut = True
    wait_for(lambda: site.database.turned_away)
    release_calls()
    wait_for(lambda: all("database is unavailable" in w.errors for w in (doomed, survivor)))
    assert site.call("stored")["replies"] == 0
    site.database.is_cut = False
    hold_calls()

    site.broker.is_cut = True
    wait_for(lambda: site.broker.turned_away)
    release_calls()
    hold_calls()
    assert stats["repeated"] == 0

    doomed.kill()
    options.hold = None
    wait_for(lambda: site.call("is_idle"))
    assert site.call("stored") == dict.fromkeys(("replies", "verdicts", "scored"), QUESTIONS)
    assert (stats["distinct_prompts"], stats["repeated"]) == (QUESTIONS, EACH)

    # Only the dead worker's row is left, and the news of this screening is lost with the broker.
    wait_for(lambda: site.call("engines") == 1)
    site.call("screen", "What is 2 + 2?")
    site.broker.is_cut = False
    assert wait_for(lambda: site.call("screening_outcomes")) == ["stumped"]

    survivor.popen.terminate()
    assert survivor.finish().status == 0
