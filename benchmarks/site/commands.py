"""Time the commands on a seeded site. Those that write come last, and change the site."""

import re
import resource
from argparse import ArgumentParser, _SubParsersAction
from collections.abc import Iterator

from benchmarks.engine.sites import Site
from stumper.cli.syntax import build_parser
from stumper.simulated import simulated_provider

HEADER = "| Command | Status | CPU s | Wall s | Peak MB |\n|---|---|--:|--:|--:|"
ON, ON_RELEASE = "--benchmark exam", "--benchmark exam --release v1"
COMMANDS = (
    "doctor",  # It ends with 1, as no worker is running.
    f"export {ON} --output all.jsonl",
    f"export {ON} --format csv --output all.csv",
    f"export {ON_RELEASE} --format zip --output v1.zip",
    "import all.jsonl --benchmark copy --dry-run",
    f"screen {ON} --model model-9 --estimate",
    *(f"release {words} {ON}" for words in ("list", "show v1", "log v2", "diff v1 v2", "preview")),
    *(f"run {words}" for words in ("list", "show 1", "breakdown 1", "attempts 1", "audit 1")),
    "run compare 1 2",
    "run export 1 --output run.csv",
    "run export 1 --format judged --output judged.json",
    "run export 1 --format predictions --output predictions.json",
    "metrics judged.json",
    *(f"{name} {ON_RELEASE}" for name in ("leaderboard", "grid", "saturation", "drift")),
    "model-dates",
    *(f"private {name} {ON} --release v1-private" for name in ("totals", "exposure")),
    *(f"{words} {ON}" for words in ("private quota", "declare", "publish list", "errata list")),
    "errata show 1",
    "backup site.zip",
    f"errata check {ON}",
    f"publish leaderboard {ON_RELEASE}",
    f"publish withdraw 1 {ON}",
    f"rescore {ON} --release v2",
    f"run import predictions.json {ON_RELEASE} --model copy",
    f"private run {ON} --release v2-private --model model-1",
    f"release seal v3 {ON}",
    "import all.jsonl --benchmark copy",
)


def time_commands(site: Site, wanted: str) -> Iterator[str]:
    yield HEADER
    with simulated_provider() as provider:
        site.call("point_endpoints_at", provider.url)
        yield from _timings(site, wanted)
    timed = [f"{command} " for command in COMMANDS]
    rest = (name for name in _names(build_parser()) if not any(c.startswith(name) for c in timed))
    yield f"\nNot timed here: {', '.join(name.strip() for name in rest)}"


def _timings(site: Site, wanted: str) -> Iterator[str]:
    for command in COMMANDS:
        if re.search(wanted, command):
            before = _children_cpu()
            done = site.start("stumper", *command.split()).finish(600)
            status = f"{done.status}: {done.errors.strip()[-100:]!r}" if done.status else "0"
            figures = f"{_children_cpu() - before:.1f} | {done.seconds:.1f} | {done.megabytes:.0f}"
            yield f"| {command} | {status} | {figures} |"


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _names(parser: ArgumentParser) -> list[str]:
    groups = [action for action in parser._actions if isinstance(action, _SubParsersAction)]
    children = groups[0].choices.items() if groups else ()
    return [f"{name} {rest}" for name, child in children for rest in _names(child)] or [""]
