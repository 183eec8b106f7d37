from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import (
    COUNT,
    Parser,
    add_benchmark,
    add_board,
    add_json,
    add_release,
    bounded,
    command,
)


def add(commands: Any) -> None:
    add_private(commands.add_parser("private", help="run private sets, and see who has seen them"))
    add_publish(commands.add_parser("publish", help="show a leaderboard to visitors"))

    declare = _on_benchmark(commands, "declare", "private.declare", "declare training data")
    declare.add_argument("--model", metavar="NAME", help="without it, list the declarations")
    add = declare.add_mutually_exclusive_group().add_argument
    add("--trained-on", nargs="*", metavar="NAME", help="data sets; name none to declare none")
    add("--retract", action="store_true", help="take the declaration back")

    summary = "score stored runs on later releases, and show how the ranking moved"
    add = _on_board(commands, "rescore", "rescoring.rescore", summary).add_argument
    add("--ask", action="store_true", help="have new and reworded questions asked, at a cost")


def add_private(parser: Parser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _on_release(commands, "totals", "private.totals", "the totals that researchers get")
    run = _on_release(commands, "run", "private.run", "queue an approved model's run")
    run.add_argument("--model", required=True, metavar="NAME")

    add = _on_benchmark(commands, "quota", "private.quota", "show or set the quota").add_argument
    add("--runs", type=bounded(int, 0), metavar="N", help="for each researcher")
    add("--days", type=COUNT, metavar="N")

    add = _on_release(commands, "exposure", "private.exposure", "who has seen it").add_argument
    add("--question", default="", metavar="ID", help="only this question")
    add("--output", type=Path, metavar="FILE", help="write the whole log as CSV")


def add_publish(parser: Parser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    summary = "publish a release's leaderboard as it stands"
    _on_board(commands, "leaderboard", "publishing.publish", summary)
    _on_benchmark(commands, "list", "publishing.list_publications", "what has been published")
    withdraw = _on_benchmark(commands, "withdraw", "publishing.retract", "take one down")
    withdraw.add_argument("publication", type=COUNT, metavar="ID")


def _on_benchmark(commands: Any, name: str, handler: str, summary: str) -> Parser:
    parser = command(commands, name, handler, summary)
    add_benchmark(parser)
    add_json(parser)
    return parser


def _on_board(commands: Any, name: str, handler: str, summary: str) -> Parser:
    parser = command(commands, name, handler, summary)
    add_board(parser)
    add_json(parser)
    return parser


def _on_release(commands: Any, name: str, handler: str, summary: str) -> Parser:
    parser = command(commands, name, handler, summary)
    add_release(parser)
    add_json(parser)
    return parser
