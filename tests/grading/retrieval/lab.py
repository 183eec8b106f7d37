"""Small data sets, and a worker that runs in the test's own process."""

import json
from itertools import count

from grading.retrieval.actions.datasets import import_dataset
from grading.retrieval.actions.rankers import add_ranker, built_in_bm25
from grading.retrieval.actions.runs import start_runs
from grading.retrieval.leases import Lease, waiting_runs
from grading.retrieval.methods.beir import read_beir
from grading.retrieval.models import Kind, Ranker, Run
from grading.retrieval.working import carry_out
from stumper.inference.models import Endpoint

SECRET = "zanzibar"
_numbers = count()


def write_folder(folder, size=4):
    """BM25 finds each query's document first, except the last one's, which is second."""
    mark = f"set{next(_numbers)}"
    corpus = [
        {"_id": f"doc {SECRET} {n}", "title": "", "text": f"topic{n} {SECRET} <script> {mark}"}
        for n in range(size)
    ]
    queries = [{"_id": f"q {n}", "text": f"topic{n} {SECRET}"} for n in range(size)]
    queries[-1]["text"] = f"topic0 topic0 topic{size - 1} {SECRET}"
    (folder / "qrels").mkdir(parents=True)
    for name, rows in (("corpus", corpus), ("queries", queries)):
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    judgements = "".join(f"q {n}\tdoc {SECRET} {n}\t1\n" for n in range(size))
    (folder / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judgements}")
    return folder


def make_dataset(benchmark, organiser, tmp_path, *, is_private=False, **values):
    name = values.pop("name", None) or f"Set {next(_numbers)}"
    contents = read_beir(write_folder(tmp_path / f"folder{next(_numbers)}"))
    given = {"contents": contents, "name": name, "is_private": is_private, **values}
    return import_dataset(actor=organiser, benchmark=benchmark, **given)


def make_ranker(administrator, provider, kind=Kind.EMBEDDINGS, model_id="sim", **values):
    endpoint = Endpoint.objects.create(name="Simulated", base_url=provider.url)
    ranker = Ranker(kind=kind, model_id=model_id, endpoint=endpoint, **values)
    return add_ranker(actor=administrator, ranker=ranker)


def start(actor, dataset, ranker=None):
    return start_runs(actor=actor, datasets=[dataset], ranker=ranker or built_in_bm25(actor))[0]


def work():
    while run := waiting_runs().first():
        lease = Lease(run)
        assert lease.take(Run.State.QUEUED, for_commands=False)
        carry_out(lease)


def finish(actor, dataset, ranker=None):
    run = start(actor, dataset, ranker)
    work()
    run.refresh_from_db()
    dataset.refresh_from_db()
    return run
