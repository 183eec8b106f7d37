"""The targets that time `stumper eval`, from start-up to report, on an existing data folder."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from benchmarks.engine import peers
from benchmarks.engine.processes import Finished
from benchmarks.engine.questions import write_sums
from benchmarks.engine.sites import Site
from benchmarks.engine.table import Line, Setting
from stumper.simulated import simulated_provider

CONCURRENCY = 256
FAULTS: dict[str, Any] = {"latency": 0.2, "fail_429": 0.1, "fail_500": 0.05, "drop": 0.02}
PEERS: dict[str, Callable[..., peers.Outcome]] = {
    "lm-eval": partial(peers.lm_eval, cache=False),
    "with its cache": partial(peers.lm_eval, cache=True),
    "Inspect": peers.inspect,
}


class Ours(NamedTuple):
    finished: Finished
    figures: dict[str, Any]
    refusals: int


def existing_site(setting: Setting) -> Site:
    site = Site(setting.new_folder())
    site.start("stumper", "run", "list").finish()
    return site


def ours(setting: Setting, count: int, *, image_side: int = 0, **provider: Any) -> Ours:
    with existing_site(setting) as site, simulated_provider(**provider) as simulated:
        file = write_sums(site.folder, count, image_side=image_side)
        finished = site.evaluate(file, simulated.url, "--concurrency", CONCURRENCY).finish(900)
    if finished.status:
        raise RuntimeError(finished.errors)
    report = json.loads(finished.output)
    names = ("scored", "right", "rms_calibration_error", "rms_calibration_error_hle")
    return Ours(finished, {name: report[name] for name in names}, simulated.stats["http_429"])


class Theirs:
    """The peers' runs of one task. A peer has a time only if it reached our accuracy."""

    def __init__(self, setting: Setting, names: list[str], own: Ours, **provider: Any) -> None:
        self.seconds: dict[str, float] = {}
        words, count = [], own.figures["scored"]
        for name in names if setting.with_peers else ():
            folder = setting.new_folder()
            with simulated_provider(**provider) as simulated:
                file = write_sums(folder, count)
                finished, accuracy = PEERS[name](folder, file, simulated.url, CONCURRENCY)
            if accuracy is None:
                words.append(f"{name} stops with an error")
            elif round(accuracy * count / 100) != own.figures["right"]:
                words.append(f"{name} reports another accuracy, {accuracy:.2f}%")
            else:
                self.seconds[name] = finished.seconds
                words.append(f"{name} {finished.seconds:.1f} s, {finished.megabytes:.0f} MB")
        self.words = "; ".join(words)

    def take_twice(self, name: str, seconds: float) -> bool | None:
        return self.seconds[name] >= 2 * seconds if name in self.seconds else None

    def beside(self, own: Ours) -> str:
        seconds, best = own.finished.seconds, min(self.seconds.values(), default=None)
        ratio = f"; {best / seconds:.1f} times as fast as the best peer" if best else ""
        return f"{seconds:.1f} s, {own.finished.megabytes:.0f} MB{ratio}"


def without_latency(setting: Setting, count: int, names: list[str]) -> Iterator[Line]:
    own = ours(setting, count)
    theirs = Theirs(setting, names, own)
    met = theirs.take_twice("with its cache", own.finished.seconds)
    target = "half the time of lm-eval with its cache"
    yield Line(f"{count:,} questions, no latency", theirs.beside(own), theirs.words, target, met)


def latency(setting: Setting) -> Iterator[Line]:
    own = ours(setting, 2500, latency=1)
    theirs = Theirs(setting, ["lm-eval"], own, latency=1)
    target, met = "12 s (the ideal is 10 s)", own.finished.seconds <= 12
    yield Line("2,500 at 1 s latency", theirs.beside(own), theirs.words, target, met)


def memory(setting: Setting) -> Iterator[Line]:
    some, more = (ours(setting, count).finished.megabytes for count in (25_000, 100_000))
    figures, met = f"{some:.0f} MB and {more:.0f} MB", some < 150 and more < 1.2 * some
    yield Line("Memory at 25,000 and at 100,000", figures, "", "under 150 MB, then flat", met)
    count, side = 2500, 500
    used = ours(setting, count, image_side=side).finished.megabytes
    images = count * side**2 / 2**20
    what = f"Memory with {count:,} images, {images:.0f} MB in all"
    yield Line(what, f"{used:.0f} MB", "", "not all held at once", used < images)


def faults(setting: Setting) -> Iterator[Line]:
    clean, own = ours(setting, 2500), ours(setting, 2500, **FAULTS)
    theirs = Theirs(setting, ["lm-eval", "Inspect"], own, **FAULTS)
    met = own.figures == clean.figures and theirs.take_twice("Inspect", own.finished.seconds)
    what = "2,500 at 0.2 s with 10% 429, 5% 500, 2% dropped"
    target = "a clean run's figures, in half of Inspect's time"
    yield Line(what, theirs.beside(own), theirs.words, target, met)


def limit(setting: Setting) -> Iterator[Line]:
    provider: dict[str, Any] = {"latency": 0.2, "max_concurrency": 32}
    ideal = 2500 * 0.2 / 32
    own = ours(setting, 2500, **provider)
    theirs = Theirs(setting, ["lm-eval", "Inspect"], own, **provider)
    met = own.finished.seconds <= 1.25 * ideal and own.refusals < 500
    yield Line(
        "2,500 at 0.2 s; the provider allows 32 at once",
        f"{theirs.beside(own)}; {own.refusals} refusals",
        theirs.words,
        f"none lost, {1.25 * ideal:.1f} s (the ideal is {ideal:.1f} s), under 500 refusals",
        met and own.figures["scored"] == 2500,
    )
