import argparse
import calendar
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import Parser, add_board, add_json, bounded, command


def day(text: str, *, is_end: bool = False) -> date | None:
    """A month alone is its first day or, for the end of something, its last."""
    if text.lower() == "none":
        return None
    try:
        if len(text) != len("2024-03"):
            return date.fromisoformat(text)
        first = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise argparse.ArgumentTypeError("write it as 2024-03-31, 2024-03 or none") from None
    return first.replace(day=calendar.monthrange(first.year, first.month)[1]) if is_end else first


def add(commands: Any) -> None:
    saturation = command(commands, "saturation", "trends.saturation", "how far models have come")
    add_report(saturation)
    saturation.add_argument(
        "--questions", type=Path, metavar="FILE", help="write each one's difficulty as CSV"
    )

    drift = command(commands, "drift", "trends.drift", "scores over time, and flips on variants")
    add_report(drift)
    drift.add_argument("--period", choices=["year", "quarter", "month"])
    drift.add_argument("--metric", choices=["accuracy", "macro_f1"])

    summary = "compare the rankings in a file"
    ranks = command(commands, "rank-agreement", "agreement.rank_agreement", summary, site=False)
    add = ranks.add_argument
    add("file", type=Path, help="a table with a `model` column, and ranks or scores")
    add("--columns", nargs="+", default=[], metavar="NAME", help="by default all with numbers")
    add("--lower-is-better", nargs="+", default=[], metavar="NAME", help="such as an error rate")
    add("--level", type=bounded(float, 50, 99.9), default=95, help="of the interval, in per cent")
    add_outputs(ranks)

    summary = "list or set models' release dates and training cut-offs"
    dates = command(commands, "model-dates", "trends.model_dates", summary)
    dates.add_argument("model", nargs="?", help="its name or id")
    add = partial(dates.add_argument, default=argparse.SUPPRESS, metavar="DATE")
    add("--released", dest="released_on", type=day)
    add("--cutoff", dest="training_cutoff", type=partial(day, is_end=True))
    add_json(dates)


def add_report(parser: Parser) -> None:
    add_board(parser)
    add_outputs(parser)


def add_outputs(parser: Parser) -> None:
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="write them there as SVG")
    add_json(parser)
