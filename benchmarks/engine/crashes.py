"""What is lost, or paid for twice, when a process is killed or a service goes away."""

import time
from collections.abc import Iterator

from benchmarks.engine.clusters import cluster
from benchmarks.engine.commands import CONCURRENCY, existing_site
from benchmarks.engine.processes import Process, wait_for
from benchmarks.engine.questions import write_sums
from benchmarks.engine.sites import Site
from benchmarks.engine.table import Line, Setting
from benchmarks.engine.workers import EACH
from stumper.simulated import Provider, simulated_provider

COUNT = 2500
WINDOW = 0.05


class Crash:
    def __init__(self, provider: Provider) -> None:
        self.stats = provider.stats
        self.reply_times: list[float] = []
        provider.options.answer = lambda model, text: self.reply_times.append(time.monotonic())

    def wait_for_replies(self, count: int) -> None:
        wait_for(lambda: self.stats["completed"] >= count)

    def kill(self, process: Process, in_flight: int) -> None:
        now = time.monotonic()
        process.kill()
        # The open window may have begun earlier than 50 ms ago, if its commit was under way.
        recent = [at for at in [*self.reply_times] if now - 1 <= at <= now]
        fullest = max((sum(0 <= b - a <= WINDOW for b in recent) for a in recent), default=0)
        self.allowed = in_flight + fullest

    def line(self, what: str, site: Site) -> Line:
        stored, again = site.call("stored"), self.stats["repeated"]
        lost, twice = COUNT - stored["scored"], stored["replies"] - stored["scored"]
        figures = f"{lost} lost, {twice} stored twice, {again} paid for again"
        target = f"0, 0, and {self.allowed}: those in flight and one window of 50 ms"
        return Line(what, figures, "", target, not lost and not twice and again <= self.allowed)


def kill(setting: Setting) -> Iterator[Line]:
    with existing_site(setting) as site, simulated_provider(latency=0.2) as provider:
        command = (write_sums(site.folder, COUNT), provider.url, "--concurrency", CONCURRENCY)
        crash, first = Crash(provider), site.evaluate(*command)
        crash.wait_for_replies(COUNT // 2)
        crash.kill(first, CONCURRENCY)
        second = site.evaluate(*command).finish()
        line = crash.line("`kill -9` of the command", site)
    yield line._replace(ours=f"{line.ours}; the rest takes {second.seconds:.1f} s")


def outages(setting: Setting) -> Iterator[Line]:
    for broker in setting.brokers:
        yield _outages(setting, broker)


def _outages(setting: Setting, broker: str) -> Line:
    with (
        cluster(setting.new_folder(), setting.postgres_url, setting.brokers[broker]) as site,
        simulated_provider(latency=0.2) as provider,
    ):
        crash, model = Crash(provider), site.call("add_model", provider.url)
        site.start_beat()
        doomed, _ = site.start_workers(2, EACH)
        site.call("run", model, write_sums(site.folder, COUNT))
        for relay, done in ((site.database, 500), (site.broker, 1000)):
            crash.wait_for_replies(done)
            relay.is_cut = True
            time.sleep(2)
            relay.is_cut = False
        crash.kill(doomed, EACH)
        wait_for(lambda: provider.stats["completed"] >= COUNT and site.call("is_idle"))
        return crash.line(f"Celery on {broker}: database cut, broker cut, `kill -9`", site)
