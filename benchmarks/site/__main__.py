"""Time every page, API route and command on seeded sites.

python -m benchmarks.site [--questions N ...] [--postgres URL] [--only REGEX] [--over MS]
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.engine.clusters import scratch_database
from benchmarks.engine.sites import Site
from benchmarks.site.commands import time_commands
from benchmarks.site.sites import HLE_SIZE, run, seeded


@contextmanager
def on_postgres(backup: Path, url: str) -> Iterator[Site]:
    with (
        TemporaryDirectory() as folder,
        scratch_database(url) as database,
        Site(Path(folder), DATABASE_URL=database) as site,
    ):
        print(
            f"\nRestored to PostgreSQL in {run(site, 'stumper', 'restore', backup).seconds:.0f} s."
        )
        yield site


def report(title: str, site: Site, options: argparse.Namespace) -> None:
    print(f"\n## {title}\n", flush=True)
    print(run(site, "benchmarks.site.pages", options.only, "--over", options.over).output)
    for line in time_commands(site, options.only):
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--questions", type=int, nargs="+", default=[HLE_SIZE // 10, HLE_SIZE], metavar="N")
    add("--postgres", metavar="URL", help="a server on this machine, in which to make a database")
    add("--only", default="", metavar="REGEX", help="only the URLs and commands that match")
    add("--over", type=float, default=0, metavar="MS", help="hide quicker pages")
    options = parser.parse_args()
    for size in options.questions:
        with seeded(size) as site:
            backup = site.folder / "seeded.zip"
            if options.postgres:
                run(site, "stumper", "backup", backup)
            report(f"{size:,} questions on SQLite", site, options)
            if options.postgres:
                with on_postgres(backup, options.postgres) as moved:
                    report(f"{size:,} questions on PostgreSQL", moved, options)


if __name__ == "__main__":
    main()
