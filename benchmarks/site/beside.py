"""Stumper beside Label Studio, on the same questions in one run.

python -m benchmarks.site.beside [--questions N]
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from benchmarks.engine.sites import Site
from benchmarks.engine.table import HEADER, Line
from benchmarks.site.rivals import REVIEWERS, LabelStudio, Stumper
from benchmarks.site.sites import HLE_SIZE, SLUG, run, seeded
from benchmarks.site.texts import COMMON_TERM, KOREAN_TERM, RARE_TERM
from stumper.simulated import simulated_provider

Rival = Stumper | LabelStudio
REQUESTS = 24
SETTLING_SECONDS = 5
LISTS: dict[str, list[dict[str, str]]] = {
    "List": [{}],
    "Filter": [{"state": "accepted"}, {"state": "too_easy"}],
    "Search": [{"term": term} for term in (COMMON_TERM, RARE_TERM, KOREAN_TERM)],
}


def compared(what: str, ours: float, theirs: float, times: int) -> Line:
    figures = f"{ours:.0f} ms, {theirs / ours:.1f} times less", f"{theirs:.0f} ms"
    return Line(f"{what}, CPU", *figures, f"{times} times less", ours * times <= theirs)


def starting(ours: Stumper, theirs: LabelStudio) -> Iterator[Line]:
    seconds = [f"{each.seconds_to_start:.1f} s" for each in (ours, theirs)]
    yield Line("First start", seconds[0], seconds[1], "5 s", ours.seconds_to_start <= 5)
    time.sleep(SETTLING_SECONDS)
    idle = ours.megabytes()
    yield Line(
        "Idle memory", f"{idle:.0f} MB", f"{theirs.megabytes():.0f} MB", "200 MB", idle <= 200
    )


def listing(ours: Stumper, theirs: LabelStudio) -> Iterator[Line]:
    def cpu_ms(rival: Rival, ask: Callable[..., int], variants: list[dict[str, str]]) -> float:
        if not all(ask(**each) for each in variants):  # This warms it, too.
            raise RuntimeError(f"{type(rival).__name__} found nothing for one of {variants}.")
        asked = variants * (REQUESTS // len(variants))
        return fmean(rival.cpu_ms(partial(ask, **each)) for each in asked)

    for what, variants in LISTS.items():
        their_ms = cpu_ms(theirs, theirs.list, variants)
        yield compared(f"{what} by API", cpu_ms(ours, ours.list, variants), their_ms, 5)
        yield compared(f"{what} as a whole page", cpu_ms(ours, ours.show, variants), their_ms, 5)


def reviewing(*rivals: Rival) -> Iterator[Line]:
    def cpu_ms(rival: Rival) -> tuple[float, float]:
        taken: list[tuple[int, int]] = []
        taking, submitting = [], []
        for reviewer in [*range(REVIEWERS)] * (1 + REQUESTS // REVIEWERS):
            taking.append(rival.cpu_ms(lambda: taken.append(rival.take(reviewer))))  # noqa: B023
            submitting.append(rival.cpu_ms(partial(rival.submit, reviewer, taken[-1][0])))
        return fmean(taking[REVIEWERS:]), fmean(submitting[REVIEWERS:])

    ours, theirs = map(cpu_ms, rivals)
    yield compared("Next item", ours[0], theirs[0], 5)
    yield compared("Submit", ours[1], theirs[1], 2)


def _together(rival: Rival, turns: int) -> tuple[float, int, str]:
    """Reviews a second, how many were failed or given out too often, and all that in words."""

    def review(reviewer: int) -> Iterator[int | None]:
        for _ in range(turns):
            try:
                pk, question = rival.take(reviewer)
                rival.submit(reviewer, pk)
            except RuntimeError:
                yield None
            else:
                yield question

    started = time.monotonic()
    with ThreadPoolExecutor(REVIEWERS) as pool:
        given = sum(pool.map(Counter, map(review, range(REVIEWERS))), Counter[int | None]())
    failed = given.pop(None, 0)
    rate = given.total() / (time.monotonic() - started)
    extra = sum(count > rival.reviews_each for count in given.values())
    return rate, extra + failed, f"{rate:.1f} a second; {extra} assigned too often, {failed} failed"


def at_once(ours: Stumper, theirs: LabelStudio, turns: int) -> Iterator[Line]:
    (rate, faults, said), (their_rate, _, their_said) = (
        _together(r, turns) for r in (ours, theirs)
    )
    what = f"{REVIEWERS} reviewers at once, {REVIEWERS * turns} reviews"
    yield Line(what, said, their_said, "5 times the rate", rate >= 5 * their_rate and not faults)


def exporting(ours: Stumper, theirs: LabelStudio, site: Site) -> Iterator[Line]:
    def download(rival: Rival) -> tuple[int, float, float]:
        started, counts = time.monotonic(), []
        peak = rival.peak_megabytes(lambda: counts.append(rival.export()))
        return counts[0], time.monotonic() - started, peak

    done = run(site, "stumper", "export", "--benchmark", SLUG)
    exports = {"command": (done.output.count("\n"), done.seconds, done.megabytes)}
    exports["API"], other = download(ours), download(theirs)
    for way, (count, seconds, peak) in exports.items():
        said = ["{:,} in {:.1f} s, {:.0f} MB".format(*each) for each in (exports[way], other)]
        is_met = 10 * seconds / count <= other[1] / other[0] and peak <= 150
        yield Line(f"Export by {way}", said[0], said[1], "a tenth of the time, 150 MB", is_met)


def during_a_run(ours: Stumper, site: Site) -> Iterator[Line]:
    requests: tuple[Callable[[], object], ...] = (
        *(partial(ours.show, **variants[0]) for variants in LISTS.values()),
        *(partial(ours.page, path) for path in ("", "questions/4/", "prizes/awards/")),
    )

    def waits() -> list[float]:
        times = [time.monotonic()]
        for turn in range(REQUESTS // 2):
            for request in requests:
                request()
                times.append(time.monotonic())
            pk, _ = ours.take(turn % REVIEWERS)
            times.append(time.monotonic())
            ours.submit(turn % REVIEWERS, pk)
            times.append(time.monotonic())
        return [1000 * (end - start) for start, end in pairwise(times)]

    def said(ms: list[float]) -> str:
        return f"median {median(ms):.0f} ms, 95% within {quantiles(ms, n=20)[-1]:.0f} ms"

    waits()
    quiet = waits()
    with simulated_provider(latency=0.5, jitter=0.3) as provider:
        site.call("run", site.call("add_model", provider.url), write_sums(site.folder, 25_000))
        wait_for(lambda: provider.stats["completed"] > 1000)
        started, before = time.monotonic(), provider.stats["completed"]
        busy = waits()
        rate = (provider.stats["completed"] - before) / (time.monotonic() - started)
        ours.stop()
    figures = f"{said(busy)} at {rate:.0f} calls a second; with no run {said(quiet)}"
    yield Line("Waits during a run of 25,000", figures, "", "median 100 ms", median(busy) <= 100)


def lines(questions: int) -> Iterator[Line]:
    with ExitStack() as stack:
        new, other = (Path(stack.enter_context(TemporaryDirectory())) for _ in range(2))
        theirs = LabelStudio(other)
        stack.callback(theirs.stop)
        first = Stumper(stack.enter_context(Site(new)))
        yield from starting(first, theirs)
        first.stop()

        site = stack.enter_context(seeded(questions))
        ours = Stumper(site)
        stack.callback(ours.stop)
        ours.sign_in()
        theirs.fill(ours.questions())
        yield from listing(ours, theirs)
        yield from exporting(ours, theirs, site)
        yield from reviewing(ours, theirs)
        yield from at_once(ours, theirs, turns=min(25, questions // 700))
        yield from during_a_run(ours, site)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--questions", type=int, default=HLE_SIZE, metavar="N", help="7,000 or more"
    )
    questions, has_missed = parser.parse_args().questions, False
    print(HEADER.replace("Peers", "Label Studio"), flush=True)
    for line in lines(questions):
        print(line, flush=True)
        has_missed |= not line.met
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
