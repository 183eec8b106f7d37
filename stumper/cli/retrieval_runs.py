"""Retrieval runs in this process, by the same actions as the site."""

import json
import os
import signal
from argparse import Namespace
from pathlib import Path
from typing import Any

from django.db import transaction

from grading.retrieval.actions.datasets import choose_first_stage, edit_dataset, import_dataset
from grading.retrieval.actions.rankers import add_ranker, approve_ranker, built_in_bm25
from grading.retrieval.actions.runs import start_runs
from grading.retrieval.leases import Lease, waiting_runs
from grading.retrieval.methods.data import DEPTH
from grading.retrieval.methods.figures import LABELS
from grading.retrieval.models import Dataset, Kind, Ranker, Run
from grading.retrieval.reports import describe_run
from grading.retrieval.sources import reading
from grading.retrieval.working import carry_out
from stumper.accounts.models import Benchmark, Role, User
from stumper.cli.acting import act_on
from stumper.cli.output import say
from stumper.cli.syntax.retrieval import EVAL_BENCHMARK
from stumper.errors import InputError

NEEDS = {
    "batch_size": ("base_url",),
    "max_characters": ("base_url", "reranker_url"),
    "reranker_url": ("reranker",),
    "reranker_revision": ("reranker",),
    "wire": ("reranker_url",),
    "depth": ("reranker",),
}


def evaluate(arguments: Namespace) -> None:
    _check(arguments)
    with reading(arguments.folder, arguments.split) as contents:
        actor, benchmark = act_on(EVAL_BENCHMARK, create=True)
        dataset = import_dataset(
            actor=actor,
            benchmark=benchmark,
            contents=contents,
            name=dataset_name(arguments),
            is_private=False,
            language=arguments.language,
            reuse=True,
        )
    for warning in contents.warnings:
        say(warning)
    if dataset.language != arguments.language:
        kept = {name: getattr(dataset, name) for name in ("name", "description", "groups")}
        edit_dataset(actor=actor, dataset=dataset, language=arguments.language, **kept)
    _run_and_report(actor, dataset, arguments, may_change_stage=True)


def run_stored(arguments: Namespace) -> None:
    _check(arguments)
    actor, benchmark = act_on(arguments.benchmark)
    dataset = find_dataset(benchmark, arguments.dataset)
    _run_and_report(actor, dataset, arguments, may_change_stage=False)


def dataset_name(arguments: Namespace) -> str:
    return arguments.name or arguments.folder.resolve().name.removesuffix(".zip")[:100] or "data"


def find_dataset(benchmark: Benchmark, name: str) -> Dataset:
    datasets = {dataset.name: dataset for dataset in benchmark.datasets.order_by("name")}
    if name not in datasets:
        known = ", ".join(datasets) or "none"
        raise InputError(f"{benchmark.slug} has no data set {name!r}. It has: {known}.")
    return datasets[name]


def _check(arguments: Namespace) -> None:
    def flag(name: str) -> str:
        return f"--{name.replace('_', '-')}"

    for name, needed in NEEDS.items():
        if getattr(arguments, name) and not any(getattr(arguments, each) for each in needed):
            raise InputError(f"{flag(name)} needs {' or '.join(map(flag, needed))}.")
    if _is_bm25(arguments):
        for name in ("base_url", "query_prefix", "document_prefix", "revision"):
            if getattr(arguments, name):
                raise InputError(f"BM25 takes no {flag(name)}. Name a model with --model.")


def _is_bm25(arguments: Namespace) -> bool:
    return (arguments.model or "bm25").lower() == "bm25"


def _run_and_report(
    actor: User, dataset: Dataset, arguments: Namespace, *, may_change_stage: bool
) -> None:
    """A site's first stage is its organisers' choice, which a command does not overturn."""
    run = dataset.first_stage if arguments.reranker and not may_change_stage else None
    if run and (arguments.model or arguments.depth):
        raise InputError(
            f"Rerankers on {dataset} all get {dataset.depth} results of {run.ranker}. "
            "Leave out --model and --depth."
        )
    if not run or not run.is_finished:
        run = _finish(actor, dataset, run.ranker if run else _retriever(actor, arguments))
    if arguments.reranker:
        if may_change_stage or not dataset.first_stage:
            depth = arguments.depth or DEPTH
            choose_first_stage(actor=actor, dataset=dataset, run=run, depth=depth)
        run = _finish(actor, dataset, _reranker(actor, arguments))
    print_run(run, as_json=arguments.json)


def print_run(run: Run, *, as_json: bool) -> None:
    report = describe_run(run, {Role.ORGANISER})
    for note in run.notes:
        say(note)
    if as_json:
        print(json.dumps(report))
        return
    print(f"Run {run.pk}: {run.ranker} on {run.dataset}, {report['queries']:,} queries")
    for name, label in LABELS.items():
        low, high = report[f"{name}_ci"]
        print(f"{label:<14}{report[name]:.5f}  (95% interval {low:.3f} to {high:.3f})")
    if unanswered := report["unanswered"]:
        print(f"{'No results':<14}{unanswered:,} of the queries, which count 0")
    if (total := report["total_seconds"]) is not None:
        print(f"{'Time':<14}{total:,.2f} s, {1000 * report['seconds_per_query']:,.2f} ms a query")


def _retriever(actor: User, arguments: Namespace) -> Ranker:
    if _is_bm25(arguments):
        return built_in_bm25(actor)
    prefixes = (arguments.query_prefix, arguments.document_prefix)
    if prefixes == (None, None):
        from grading.retrieval.methods.local import usual_prefixes

        if any(prefixes := usual_prefixes(arguments.model)):
            say("Using this model's usual prefixes, {!r} and {!r}.".format(*prefixes))
    values = {"query_prefix": prefixes[0] or "", "document_prefix": prefixes[1] or ""}
    values["revision"] = arguments.revision or ""
    if not arguments.base_url:
        return _stored(actor, kind=Kind.LOCAL, **values | _local(arguments.model))
    values |= _remote(actor, arguments, arguments.base_url, "OPENAI_API_KEY")
    values["batch_size"] = arguments.batch_size
    return _stored(actor, kind=Kind.EMBEDDINGS, model_id=arguments.model, **values)


def _reranker(actor: User, arguments: Namespace) -> Ranker:
    values = {"revision": arguments.reranker_revision or ""}
    if not arguments.reranker_url:
        return _stored(actor, kind=Kind.CROSS_ENCODER, **values | _local(arguments.reranker))
    kind = Kind.RERANK_TEI if arguments.wire == "tei" else Kind.RERANK
    values |= _remote(actor, arguments, arguments.reranker_url, "RERANK_API_KEY")
    return _stored(actor, kind=kind, model_id=arguments.reranker, **values)


def _stored(actor: User, **values: Any) -> Ranker:
    return add_ranker(actor=actor, ranker=Ranker(is_offered=False, **values))


def _local(name: str) -> dict[str, str]:
    from grading.retrieval.methods.local import fingerprint

    if not name or not (folder := Path(name).resolve()).is_dir():
        return {"model_id": name}
    return {"model_id": str(folder), "name": folder.name[:200], "revision": fingerprint(folder)}


def _remote(actor: User, arguments: Namespace, url: str, key_variable: str) -> dict[str, Any]:
    from stumper.inference.actions.endpoints import clean_base_url, save_endpoint
    from stumper.inference.models import Endpoint

    url = clean_base_url(url).removesuffix("/embeddings").removesuffix("/rerank")
    wanted = {"base_url": url, "key_variable": key_variable, "is_for_commands": True}
    endpoint = Endpoint.objects.filter(**wanted).first() or save_endpoint(
        actor=actor, endpoint=Endpoint(name="Command line", **wanted)
    )
    return {"endpoint": endpoint, "most_characters": arguments.max_characters}


def _finish(actor: User, dataset: Dataset, ranker: Ranker) -> Run:
    with transaction.atomic():
        if dataset.is_private and ranker.kind != Kind.BM25:
            approve_ranker(actor=actor, benchmark=dataset.benchmark, ranker=ranker)
        (run,) = start_runs(actor=actor, datasets=[dataset], ranker=ranker, for_commands=True)
        lease = Lease(run)
        is_ours = lease.take(*Run.ACTIVE, for_commands=True)  # From a killed command, too.
    if is_ours:
        _carry_out(lease, is_shown=True)
    else:
        say(f"Run {run.pk} of {ranker} on {dataset} is stored.")
        if ranker.endpoint_id:
            option = "--reranker-revision" if ranker.is_reranker else "--revision"
            say(f"If the endpoint has new weights under that name, add {option} LABEL.")
    run.refresh_from_db()
    if not run.is_finished:
        raise InputError(run.error or f"Run {run.pk} was cancelled or taken over.")
    return run


def work(arguments: Namespace) -> None:
    for run in waiting_runs():
        if (lease := Lease(run)).take(Run.State.QUEUED, for_commands=False):
            _carry_out(lease, parent=arguments.parent)
            return


def _carry_out(lease: Lease, *, parent: int | None = None, is_shown: bool = False) -> None:
    said, is_stopping = "", False

    def on_beat(is_held: bool) -> None:
        nonlocal said, is_stopping
        if (not is_held or parent not in (None, os.getppid())) and not is_stopping:
            is_stopping = True
            say(f"Run {lease.run.pk} stops: it was cancelled or taken over, or its worker ended.")
            os.kill(os.getpid(), signal.SIGTERM)  # This reaches into a call that is waiting.
        step, done, total = lease.progress.values()
        line = f"{step}: {done:,} of {total:,}" if total else step
        if is_shown and line != said:
            say(said := line)

    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        carry_out(lease, on_beat)
    finally:
        signal.signal(signal.SIGTERM, earlier)
