"""The demo's retrieval benchmark: two small data sets, BM25, embeddings and a reranker."""

import json
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from grading.retrieval.actions.datasets import import_dataset
from grading.retrieval.actions.rankers import add_ranker, approve_rankers, built_in_bm25
from grading.retrieval.actions.runs import start_runs
from grading.retrieval.leases import Lease, waiting_runs
from grading.retrieval.methods.beir import read_beir
from grading.retrieval.models import Dataset, Kind, Ranker, Run
from grading.retrieval.working import carry_out
from stumper.demo.people import Cast
from stumper.demo.questions import FOLDER


def start_benchmark(cast: Cast) -> None:
    actor, endpoint = cast.organiser, cast.models["sim-next"].endpoint
    described = tomllib.loads((FOLDER / "retrieval.toml").read_text(encoding="utf-8"))
    datasets = [_import(cast, **values) for values in described["dataset"]]
    rankers = [
        add_ranker(actor=actor, ranker=Ranker(kind=kind, model_id=name, endpoint=endpoint))
        for kind, name in ((Kind.EMBEDDINGS, "sim-embedder"), (Kind.RERANK, "sim-reranker"))
    ]
    approve_rankers(actor=actor, benchmark=cast.benchmark, rankers=rankers)
    for ranker in (built_in_bm25(actor), *rankers):
        start_runs(actor=actor, datasets=datasets, ranker=ranker)


def finish_runs() -> None:
    """Here, since a worker starts a process for each. A lease cannot beat in a transaction."""
    while run := waiting_runs().first():
        if (lease := Lease(run)).take(Run.State.QUEUED, for_commands=False):
            carry_out(lease)


def _import(
    cast: Cast, name: str, description: str, is_private: bool, pairs: list[list[str]]
) -> Dataset:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for file, texts in zip(("queries", "corpus"), zip(*pairs, strict=True), strict=True):
            rows = ({"_id": f"{file[0]}{n}", "text": text} for n, text in enumerate(texts))
            (folder / f"{file}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        judgements = "".join(f"q{n}\tc{n}\t1\n" for n in range(len(pairs)))
        (folder / "qrels.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judgements}")
        return import_dataset(
            actor=cast.organiser,
            benchmark=cast.benchmark,
            contents=read_beir(folder),
            name=name,
            description=description,
            is_private=is_private,
            groups=["Science"],
            sample_ids=["q0"],
        )
