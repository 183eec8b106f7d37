"""The targets for a site's own workers."""

import time
from collections.abc import Iterator

from benchmarks.engine.clusters import cluster
from benchmarks.engine.commands import CONCURRENCY, existing_site
from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from benchmarks.engine.table import Line, Setting
from stumper.simulated import simulated_provider
from stumper.simulated.wire import Json

SCREENED = "What is 2 + 2?"
EACH = 32  # Calls in flight for one Celery worker.


def screening(setting: Setting) -> Iterator[Line]:
    arrivals: list[float] = []

    def note_arrival(request: Json) -> None:
        if request["messages"][-1]["content"] == SCREENED:
            arrivals.append(time.time())

    with (
        existing_site(setting) as site,
        simulated_provider(latency=0.5, jitter=0.3, script=note_arrival) as provider,
    ):
        site.call("run", site.call("add_model", provider.url), write_sums(site.folder, 25_000))
        site.start("stumper", "worker", STUMPER_CONCURRENCY=str(CONCURRENCY))
        wait_for(lambda: provider.stats["completed"] > 1000)
        asked_at = site.call("screen", SCREENED)
        waited = wait_for(lambda: arrivals)[0] - asked_at
    what = "A screening's first call, during a run of 25,000"
    yield Line(what, f"{waited:.2f} s", "", "1 s", waited <= 1)


def scaling(setting: Setting) -> Iterator[Line]:
    one, four = (_calls_a_second(setting, workers) for workers in (1, 4))
    figures = f"{four / one:.2f} times: {four:.0f} and {one:.0f} calls a second"
    what = f"Four Celery workers against one, {EACH} calls of 0.5 s at once each"
    yield Line(what, figures, "", "3.5 times", four >= 3.5 * one)


def _calls_a_second(setting: Setting, workers: int) -> float:
    """From the first call to the run's end."""
    count = 1000 * workers
    with (
        cluster(setting.new_folder(), setting.postgres_url, setting.brokers["Redis"]) as site,
        simulated_provider(latency=0.5) as provider,
    ):
        model = site.call("add_model", provider.url)
        site.start_beat()
        site.start_workers(workers, EACH)
        site.call("run", model, write_sums(site.folder, count))
        wait_for(lambda: provider.stats["completed"] >= count and site.call("is_idle"))
        return float(count / (time.time() - provider.stats["first_request_time"]))
