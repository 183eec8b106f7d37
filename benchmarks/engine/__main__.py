"""Measure the engine against its targets: python -m benchmarks.engine [ROW ...]

Prints a Markdown table, and exits with 1 if a target is missed. The peers are installed from PyPI
into benchmarks/.peers on first use. The rows `outages` and `scaling` need the services below.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.engine import commands, crashes, workers
from benchmarks.engine.table import HEADER, Line, Setting

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "speed.md"
ROWS: dict[str, Callable[[Setting], Iterator[Line]]] = {
    "small": partial(commands.without_latency, count=2500, names=[*commands.PEERS]),
    "large": partial(commands.without_latency, count=25_000, names=[*commands.PEERS][:2]),
    "latency": commands.latency,
    "memory": commands.memory,
    "faults": commands.faults,
    "limit": commands.limit,
    "kill": crashes.kill,
    "outages": crashes.outages,
    "screening": workers.screening,
    "scaling": workers.scaling,
}
SERVICES = {
    "postgres": "postgres://postgres@127.0.0.1:5432/postgres",
    "redis": "redis://127.0.0.1:6379/0",
    "rabbitmq": "amqp://guest:guest@127.0.0.1:5672//",
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engine", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these: {', '.join(ROWS)}")
    parser.add_argument("--no-peers", action="store_true", help="measure Stumper alone")
    parser.add_argument("--write", action="store_true", help="update these rows in docs/speed.md")
    for name, url in SERVICES.items():
        default = os.environ.get(f"TEST_{name.upper()}_URL", url)
        parser.add_argument(f"--{name}", default=default, metavar="URL", help=f"such as {url}")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    return options


def write_to_manual(line: Line) -> None:
    old = re.compile(rf"^\| {re.escape(line.what)} \|.*", re.MULTILINE)
    text, found = old.subn(lambda _: str(line), MANUAL.read_text())
    if not found:
        sys.exit(f"{MANUAL} has no row for “{line.what}”.")
    MANUAL.write_text(text)


def main() -> int:
    options, has_missed = parse_options(), False
    brokers = {"Redis": options.redis, "RabbitMQ": options.rabbitmq}
    print(HEADER, flush=True)
    for name in options.rows or ROWS:
        with tempfile.TemporaryDirectory(prefix="stumper-benchmark-") as scratch:
            setting = Setting(Path(scratch), not options.no_peers, options.postgres, brokers)
            for line in ROWS[name](setting):
                print(line, flush=True)
                has_missed |= line.met is False
                if options.write:
                    write_to_manual(line)
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
