"""A seeded site in a temporary folder, and programs run on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.engine.processes import Finished
from benchmarks.engine.sites import Site

SLUG, PASSWORD = "exam", "seeded-password"
HLE_SIZE = 70_000
ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def seeded(questions: int) -> Iterator[Site]:
    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        run(site, "benchmarks.site.seeding", questions)
        run(site, "stumper", "run", "prepare")  # As a worker does when a run ends.
        yield site


def run(site: Site, module: str, *arguments: object) -> Finished:
    finished = site.start(module, *arguments, PYTHONPATH=str(ROOT)).finish(3600)
    if finished.status:
        raise RuntimeError(f"{module} failed: {finished.errors[-3000:]}")
    return finished
