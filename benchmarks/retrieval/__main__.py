"""Time `stumper retrieval eval` beside mteb: python -m benchmarks.retrieval [ROW ...]

Prints a Markdown table, and exits with 1 if a target is missed. mteb is installed from PyPI into
benchmarks/.peers on first use. The rows `published` and `million` run only when they are named.
"""

import argparse
import json
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.engine.peers import PATIENCE, program
from benchmarks.engine.processes import Process
from benchmarks.engine.sites import Site
from benchmarks.engine.table import HEADER, Line
from benchmarks.retrieval.corpora import generate

HERE = Path(__file__).resolve().parent
LEGAL = HERE.parents[2] / "shared/data/legal_summarization"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PUBLISHED = {"bm25": 0.60983, MINILM: 0.59003, "intfloat/e5-small-v2": 0.58269}
TOLERANCE = 0.001
# The model libraries are those in constraints.txt.
MTEB = ("torch==2.13.0", "sentence-transformers==6.3.0", "mteb[bm25s]==2.28.6")


@dataclass(frozen=True)
class Bench:
    scratch: Path
    legal: Path

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def generated(self, documents: int, queries: int) -> Path:
        return generate(self.folder(), self.legal, documents, queries)


class Measured(NamedTuple):
    report: dict[str, float]
    seconds: float
    megabytes: float
    cost: str


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measured(process: Process) -> Measured:
    before, run = cpu_seconds(), process.finish(PATIENCE)
    if run.status:
        sys.exit(run.errors[-3000:])
    cost = f"{run.seconds:.1f} s ({cpu_seconds() - before:.1f} s of CPU), {run.megabytes:,.0f} MB"
    return Measured(json.loads(run.output.splitlines()[-1]), run.seconds, run.megabytes, cost)


def ours(home: Path, data: Path, model: str) -> Measured:
    command = ("retrieval", "eval", data, "--model", model, "--json")
    return measured(Site(home).start("stumper", *command))


def theirs(home: Path, data: Path, model: str) -> Measured:
    python = program("mteb", "mteb", *MTEB).with_name("python")
    return measured(Process([python, HERE / "with_mteb.py", data, model], home, {}))


def ndcg(run: Measured) -> float:
    return run.report["ndcg_at_10"]


def described(run: Measured) -> str:
    return f"{run.cost}, {ndcg(run):.5f}"


def compared(what: str, stumper: Measured, mteb: Measured, share: float) -> Line:
    met = stumper.seconds <= share * mteb.seconds and abs(ndcg(stumper) - ndcg(mteb)) <= TOLERANCE
    return Line(what, described(stumper), described(mteb), f"{share:.0%} of mteb's time", met)


def first_run(what: str, home: Path, data: Path, model: str, share: float) -> Line:
    return compared(what, ours(home, data, model), theirs(home, data, model), share)


def bm25(bench: Bench) -> Iterator[Line]:
    yield first_run("BM25, LegalSummarization", bench.folder(), bench.legal, "bm25", 0.5)
    data = bench.generated(100_000, 1000)
    yield first_run("BM25, 100,000 documents", bench.folder(), data, "bm25", 0.5)


def dense(bench: Bench) -> Iterator[Line]:
    home, new_home = bench.folder(), bench.folder()
    yield first_run("MiniLM, LegalSummarization", home, bench.legal, MINILM, 1)
    mteb_again = theirs(home, bench.legal, MINILM)
    yield compared("The same command again", ours(home, bench.legal, MINILM), mteb_again, 0.5)
    shutil.copytree(home / "data/retrieval-cache", new_home / "data/retrieval-cache")
    from_vectors = ours(new_home, bench.legal, MINILM)
    yield compared("Again, with only the embeddings kept", from_vectors, mteb_again, 0.5)
    yield first_run(
        "MiniLM, 2,000 documents", bench.folder(), bench.generated(2000, 200), MINILM, 1
    )


def published(bench: Bench) -> Iterator[Line]:
    for model, figure in PUBLISHED.items():
        found = ndcg(ours(bench.folder(), bench.legal, model))
        met = abs(found - figure) <= TOLERANCE
        yield Line(f"NDCG@10 of {model}", f"{found:.5f}", str(figure), f"within {TOLERANCE}", met)


def million(bench: Bench) -> Iterator[Line]:
    data = bench.generated(1_000_000, 1000)
    run = measured(
        Site(bench.folder()).start(
            "benchmarks.retrieval.million", data, PYTHONPATH=str(HERE.parents[1])
        )
    )
    figures = f"{run.cost}; {run.report['searching']:.0f} s of it searching"
    yield Line("Dense search, 1,000,000 documents", figures, "", "2 GB", run.megabytes < 2000)
    run = ours(bench.folder(), data, "bm25")
    yield Line("BM25, 1,000,000 documents", described(run), "", "2 GB", run.megabytes < 2000)


ROWS = {"bm25": bm25, "dense": dense, "published": published, "million": million}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.retrieval", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--legal", type=Path, default=LEGAL, help="LegalSummarization's folder")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if not options.legal.is_dir():
        parser.error(f"there is no folder {options.legal}")
    print(HEADER, flush=True)
    missed = False
    with tempfile.TemporaryDirectory(prefix="stumper-benchmark-") as scratch:
        for row in options.rows or ("bm25", "dense"):
            for line in ROWS[row](Bench(Path(scratch), options.legal.resolve())):
                print(line, flush=True)
                missed |= not line.met
    return int(missed)


sys.exit(main())
