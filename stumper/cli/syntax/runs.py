from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import (
    COUNT,
    DOLLARS,
    Parser,
    add_board,
    add_json,
    add_judging,
    add_release,
    command,
)

RUN_FORMATS = (
    "csv, jsonl, parquet, judged, predictions, traces, markdown, latex, reliability or risk"
)


def add(commands: Any) -> None:
    add_run(commands.add_parser("run", help="list, steer, inspect, judge and export stored runs"))
    add_leaderboard(
        command(commands, "leaderboard", "rankings.leaderboard", "rank a release's runs")
    )


def add_run(parser: Parser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    add_json(command(commands, "list", "runs.list_runs", "every run"))
    command(commands, "prepare", "preparing.prepare", "work out figures ahead, as workers do")
    for name, handler, summary in (
        ("show", "runs.show", "a run's progress and figures"),
        ("pause", "runs.steer", "start no more calls"),
        ("cancel", "runs.steer", "give a run up, keeping its replies"),
        ("resume", "runs.steer", "carry on, and retry what is unscored"),
        ("retry", "runs.steer", "the same as resume"),
        ("export", "runs.export", "write graded results"),
    ):
        each = command(commands, name, handler, summary)
        each.add_argument("run", type=COUNT, metavar="ID")
        if name == "export":
            each.add_argument("--format", default="csv", help=RUN_FORMATS)
            each.add_argument("--output", type=Path, metavar="FILE")
        else:
            add_json(each)
        if name in ("resume", "retry"):
            each.add_argument("--budget", type=DOLLARS, metavar="DOLLARS")
    add_results(commands)


def add_results(commands: Any) -> None:
    def on_run(name: str, handler: str, summary: str) -> Parser:
        parser = command(commands, name, handler, summary)
        parser.add_argument("run", type=COUNT, metavar="ID")
        add_json(parser)
        return parser

    add = on_run("breakdown", "results.breakdown", "figures for each group").add_argument
    add(
        "--by",
        default="category",
        help="category, subject, exam, year, language, type, image or length",
    )

    add = on_run("attempts", "results.attempts", "list a run's attempts").add_argument
    add("--status", choices=["right", "wrong", "scored", "unscored", "pending", "held"])
    add("--answer", choices=["missing"], help="those in which no answer was found")
    add("--python", choices=["ran", "failed", "never"], help="by what came of their Python calls")
    add("--reason", help="why they are unscored, such as undecided")
    add("--source", choices=["rule", "judge", "person"])

    add = on_run(
        "attempt", "results.attempt", "one attempt's reply, trace and verdicts"
    ).add_argument
    add("attempt", type=COUNT, metavar="ATTEMPT")

    add = on_run("mark", "marking.mark", "mark an attempt, or overrule its verdict").add_argument
    add("attempt", type=COUNT, metavar="ATTEMPT")
    add("verdict", choices=["right", "wrong"])
    add("--reason", default="", help="needed to overrule")

    again = on_run("judge", "marking.judge", "mark the same replies in another way")
    add_judging(again)
    again.add_argument("--base-url", help="the judge's, if it is not the run's own")

    add = on_run("audit", "marking.audit", "a run's blind audits, and their rates").add_argument
    add("--draw", type=COUNT, metavar="N", help="start one, which people mark on the site")
    add("--source", choices=["judge", "rule"], default="judge")

    add = on_run("compare", "rankings.compare", "a paired test of two runs").add_argument
    add("other", type=COUNT, metavar="OTHER_ID")

    importer = command(commands, "import", "marking.import_run", "judge HLE-format predictions")
    importer.add_argument("file", type=Path)
    add_release(importer)
    importer.add_argument("--model", default="", metavar="NAME", help="if not the one in the file")
    importer.add_argument("--judge-alone", action="store_true", help="use no rules")
    add_json(importer)


def add_leaderboard(parser: Parser) -> None:
    add_board(parser)
    parser.add_argument("--output", type=Path, metavar="FILE")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--format", choices=["csv", "markdown", "latex", "tokens", "cost"])
    add("--json", action="store_true", help="print one JSON object")
