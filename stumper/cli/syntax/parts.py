"""What the commands' options have in common."""

import argparse
import json
import math
from collections.abc import Callable
from typing import Any

Parser = argparse.ArgumentParser


def bounded(kind: type, low: float, high: float = 2**31 - 1) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            noun = "a whole number" if kind is int else "a number"
            raise argparse.ArgumentTypeError(f"{text!r} is not {noun} from {low} to {high:,}")
        return value

    return convert


def column(text: str) -> tuple[str, str]:
    field, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write FIELD=COLUMN, such as answer=solution")
    return field, name


def json_object(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"not valid JSON: {error}") from None


COUNT, DOLLARS, PORT = bounded(int, 1), bounded(float, 0), bounded(int, 0, 65535)
QUESTION_FILE = "a table or JSON file, or a folder or zip with one"
PRICES: dict[str, Any] = {"type": DOLLARS, "nargs": 2, "metavar": ("INPUT", "OUTPUT")}


def command(commands: Any, name: str, handler: str, summary: str, *, site: bool = True) -> Parser:
    parser: Parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler, needs_site=site)
    return parser


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_columns(parser: Parser) -> None:
    parser.add_argument(
        "--column",
        type=column,
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help="say which column holds a field",
    )


def add_judging(parser: Parser) -> None:
    add = parser.add_argument
    add("--judge", metavar="NAME", help="the model that marks answers which no rule settles")
    add("--judge-alone", action="store_true", help="send it every answer, as HLE does")
    add("--judge-price", **PRICES, help="dollars per million tokens")
    add("--budget", type=DOLLARS, metavar="DOLLARS", help="pause the run at this cost")
    most = bounded(int, 1, 4096)
    add("--concurrency", "--num_workers", type=most, metavar="N", help="most calls at once")


def add_benchmark(parser: Parser) -> None:
    parser.add_argument("--benchmark", required=True, metavar="SLUG")


def add_release(parser: Parser) -> None:
    add_benchmark(parser)
    parser.add_argument("--release", metavar="NAME", help="by default the newest public one")


def add_board(parser: Parser) -> None:
    """The options that say which leaderboard is meant."""
    add_release(parser)
    add = parser.add_argument
    add("--text-only", action="store_true", help="on the questions without an image")
    add("--prompt", default="", metavar="NAME", help="only the runs with this prompt")
