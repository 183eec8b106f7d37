"""Saturation, drift, and the dates of models that both need."""

import json
from argparse import Namespace

from grading.exports.typesetting import Table, as_text
from grading.leaderboard import Leaderboard
from grading.trends.actions import set_model_dates
from grading.trends.charts import drift_plots, saturation_plots
from grading.trends.drift import describe_drift, drift_report
from grading.trends.saturation import describe_saturation, saturation_of
from grading.trends.tables import TITLES, arrivals_table, difficulty_lines, drift_tables
from stumper.accounts.actions.site import administrator
from stumper.cli.agreement import save_plots
from stumper.cli.board import find_board
from stumper.cli.output import say, write
from stumper.errors import InputError
from stumper.filters import percent
from stumper.inference.models import ModelConfig

DATES = ("released_on", "training_cutoff")


def _board(arguments: Namespace) -> Leaderboard:
    board = find_board(arguments)
    if not board.entries:
        raise InputError(f"No model has been run on release {board.release}.")
    for warning in board.warnings:
        say(warning)
    return board


def _show(title: str, table: Table) -> None:
    print(f"{title}\n{''.join(as_text(table)).lstrip()}")


def drift(arguments: Namespace) -> None:
    report = drift_report(_board(arguments), arguments.period or "", arguments.metric or "")
    if arguments.plots:
        save_plots(drift_plots(report), arguments.plots)
    if arguments.json:
        print(json.dumps(describe_drift(report), default=str))
        return
    for name, table in drift_tables(report).items():
        _show(TITLES[name], table)


def saturation(arguments: Namespace) -> None:
    found = saturation_of(_board(arguments))
    if arguments.plots:
        save_plots(saturation_plots(found), arguments.plots)
    if arguments.questions:
        write(difficulty_lines(found), arguments.questions)
    if arguments.json:
        print(json.dumps(describe_saturation(found), default=str))
        return
    _show(TITLES["saturation"], arrivals_table(found))
    counts = found.counts
    print(
        f"Solved by no model: {counts['unsolved']:,} of {counts['questions']:,} questions "
        f"({percent(counts['unsolved_share'])}). Never scored: {counts['never_scored']:,}."
    )


def model_dates(arguments: Namespace) -> None:
    dates = {name: getattr(arguments, name) for name in DATES if name in arguments}
    if arguments.model is not None:
        models = set_model_dates(actor=administrator(), name=arguments.model, **dates)
    elif dates:
        raise InputError("Say which model: `stumper model-dates` lists them all.")
    else:
        models = list(ModelConfig.objects.select_related("endpoint").order_by("pk"))
    rows = [
        {"model": str(model), "model_id": model.model_id, **{n: getattr(model, n) for n in DATES}}
        for model in models
    ]
    if arguments.json:
        print(json.dumps({"models": rows}, default=str))
        return
    cells = [[str(value or "not set") for value in row.values()] for row in rows]
    write(as_text(Table(["Model", "Id", "Released", "Training cut-off"], cells, 4)), None)
