"""Retrieval data sets, boards and exports."""

import json
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from grading.exports.formats import BoardFormat
from grading.exports.typesetting import Table, as_text
from grading.retrieval import exports
from grading.retrieval.access import datasets_of, runs_of
from grading.retrieval.actions.datasets import import_dataset
from grading.retrieval.actions.runs import upload_run
from grading.retrieval.boards import Board, board_of, describe_board
from grading.retrieval.models import Run
from grading.retrieval.reports import describe_dataset, describe_run
from grading.retrieval.reranking import Rerankers, describe_rerankers, rerankers_of
from grading.retrieval.sources import reading
from stumper.accounts.models import Role
from stumper.cli.acting import act_on
from stumper.cli.output import say, write
from stumper.cli.retrieval_runs import dataset_name, find_dataset, print_run
from stumper.errors import InputError

ROLES: set[str] = {Role.ORGANISER}
SIZES = ("documents", "queries")


def import_files(arguments: Namespace) -> None:
    with reading(arguments.folder, arguments.split) as contents:
        actor, benchmark = act_on(arguments.benchmark, create=True)
        dataset = import_dataset(
            actor=actor,
            benchmark=benchmark,
            contents=contents,
            name=dataset_name(arguments),
            is_private=not arguments.open,
            language=arguments.language,
            description=arguments.description,
            groups=arguments.group,
            sample_ids=arguments.sample,
        )
    for warning in dataset.warnings:
        say(warning)
    if arguments.json:
        print(json.dumps(describe_dataset(dataset, ROLES)))
        return
    size = "{documents:,} documents and {queries:,} queries".format(**dataset.statistics)
    print(f"Imported {dataset} into {benchmark.slug}: {dataset.access}, {size}.")


def list_all(arguments: Namespace) -> None:
    _, benchmark = act_on(arguments.benchmark)
    datasets, runs = datasets_of(benchmark), runs_of(benchmark).order_by("pk")
    if arguments.json:
        described = [describe_dataset(dataset, ROLES) for dataset in datasets]
        print(json.dumps({"datasets": described, "runs": [describe_run(r, ROLES) for r in runs]}))
        return
    rows = [
        [d.name, d.access, ", ".join(d.groups), *(f"{d.statistics[n]:,}" for n in SIZES)]
        for d in datasets
    ]
    write(as_text(Table(["Data set", "Access", "Groups", *map(str.title, SIZES)], rows, 3)), None)
    rows = [
        [str(r.pk), str(r.ranker), r.dataset.name, r.state, exports.figure(r.ndcg_at_10)]
        for r in runs
    ]
    write(["\n", *as_text(Table(["Run", "Model", "Data set", "State", "NDCG@10"], rows, 4))], None)


def upload(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    dataset = find_dataset(benchmark, arguments.dataset)
    run = upload_run(actor=actor, dataset=dataset, name=arguments.name, path=arguments.file)
    print_run(run, as_json=arguments.json)


def board(arguments: Namespace) -> None:
    found = board_of(act_on(arguments.benchmark)[1], arguments.group, arguments.access)
    table = exports.board_table(found)
    _show(arguments, found, table, describe_board(found), exports.BOARD_FORMATS)


def rerankers(arguments: Namespace) -> None:
    dataset = find_dataset(act_on(arguments.benchmark)[1], arguments.dataset)
    found = rerankers_of(dataset, arguments.sort)
    table = exports.reranker_table(found)
    _show(arguments, found, table, describe_rerankers(found), exports.RERANKER_FORMATS)


def _show(
    arguments: Namespace,
    subject: Board | Rerankers,
    table: Table,
    described: dict[str, Any],
    formats: Mapping[str, BoardFormat],
) -> None:
    if arguments.publish:
        actor, benchmark = act_on(arguments.benchmark)
        exports.publish(actor, benchmark, subject.title, table)
        say(f"Published. Visitors find it under /public/{benchmark.slug}/.")
    if arguments.json:
        write([json.dumps(described), "\n"], arguments.output)
    elif arguments.format:
        write(formats[arguments.format].write(subject), arguments.output)
    else:
        write(as_text(table), arguments.output)


def export(arguments: Namespace) -> None:
    if not (run := Run.objects.filter(pk=arguments.run, state=Run.State.FINISHED).first()):
        raise InputError(f"There is no complete run {arguments.run}. See `stumper retrieval list`.")
    write(exports.trec_lines(act_on(run.dataset.benchmark.slug)[0], run), arguments.output)
