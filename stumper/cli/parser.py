import argparse
import json
import math
import os
from collections.abc import Callable
from pathlib import Path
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
RUN_FORMATS = "csv, jsonl, parquet, judged, predictions, markdown, latex, reliability or risk"
PRICES: dict[str, Any] = {"type": DOLLARS, "nargs": 2, "metavar": ("INPUT", "OUTPUT")}


def build_parser() -> Parser:
    parser = Parser(
        prog="stumper",
        description="Collect, screen, review and run expert-written AI benchmarks.",
        epilog="Data is kept in STUMPER_DATA_DIR, by default ./stumper-data.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = command(commands, "serve", "serving.serve", "serve the site, with its worker")
    serve.add_argument("--port", type=PORT, default=8000)
    serve.add_argument("--host", default="127.0.0.1", help="set STUMPER_URL when you change this")

    demo = command(commands, "demo", "demo.demo", "a sample site with simulated models", site=False)
    demo.add_argument("--port", type=PORT, default=8001)
    demo.add_argument("--folder", type=Path, default=Path("demo-data"))

    worker = command(commands, "worker", "serving.work", "run a worker without the web server")
    worker.add_argument("--parent", type=int, help=argparse.SUPPRESS)

    importer = command(commands, "import", "questions.import_file", "import questions from a file")
    importer.add_argument("file", type=Path, help=QUESTION_FILE)
    add_columns(importer)
    importer.add_argument("--benchmark", required=True, metavar="SLUG", help="created if needed")
    importer.add_argument("--accepted", action="store_true", help="skip screening and review")
    importer.add_argument("--dry-run", action="store_true", help="check it and save nothing")
    importer.add_argument("--update", action="store_true", help="revise questions that changed")
    add_json(importer)

    screen = command(commands, "screen", "screening.screen", "screen a pool of questions")
    screen.add_argument("--benchmark", required=True, metavar="SLUG")
    pools = ["accepted", "in_review", "both", "imported"]
    screen.add_argument("--pool", choices=pools, default="accepted")
    screen.add_argument("--model", metavar="NAME", help="an approved one; not for imported drafts")
    screen.add_argument("--estimate", action="store_true", help="print the cost and call nothing")
    add_json(screen)

    export = command(commands, "export", "questions.export", "write questions in HLE's columns")
    export.add_argument("--benchmark", required=True, metavar="SLUG")
    export.add_argument("--format", choices=["jsonl"], default="jsonl")
    export.add_argument("--release", metavar="NAME", help="instead of the current questions")
    export.add_argument("--output", type=Path, metavar="FILE")

    add_eval(command(commands, "eval", "evaluate.evaluate", "import, run, judge and report"))

    metrics = command(
        commands, "metrics", "metrics.metrics", "figures for a result file", site=False
    )
    metrics.add_argument("file", type=Path, help="HLE's judged JSON, or a table with `correct`")
    add_json(metrics)

    add_run(commands.add_parser("run", help="list, steer, inspect, judge and export stored runs"))
    add_leaderboard(
        command(commands, "leaderboard", "rankings.leaderboard", "rank a release's runs")
    )
    return parser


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


def add_eval(parser: Parser) -> None:
    """The names with underscores, --dataset and --predictions are those of HLE's scripts."""
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", type=Path, nargs="?", help=QUESTION_FILE)
    add("--dataset", type=Path, metavar="FILE", help="the same as file")
    add_columns(parser)
    add = parser.add_argument
    add("--model", metavar="NAME")
    add("--predictions", type=Path, metavar="FILE", help="judge these replies, and ask no model")
    add("--base-url", default=os.environ.get("OPENAI_BASE_URL"), help="the key is OPENAI_API_KEY")
    add_judging(parser)
    add("--repeats", type=COUNT, default=1, metavar="K")
    add("--max-samples", "--max_samples", type=COUNT, metavar="N", help="only the first N")
    add("--protocol", choices=["hle"], default="hle")
    add_json(parser)

    add = parser.add_argument_group("the request").add_argument
    add(
        "--max-tokens",
        "--max_completion_tokens",
        type=COUNT,
        metavar="N",
        help="reasoning included",
    )
    add("--prompt", type=Path, metavar="FILE", help="a system prompt in place of the standard one")
    add("--temperature", type=bounded(float, 0, 2))
    add("--reasoning-effort", default="", metavar="LEVEL")
    add("--api", choices=["chat", "responses"], default="chat")
    add("--stream", action=argparse.BooleanOptionalAction)
    add("--web-search", action="store_true")
    add("--extra", type=json_object, default={}, metavar="JSON", help="further parameters")
    add("--text-only", action="store_true", help="leave out questions with an image")
    add("--describe-images", action="store_true", help="send their descriptions instead")
    add("--timeout", type=COUNT, default=3600, metavar="SECONDS", help="for each call")

    add = parser.add_argument_group("limits and cost").add_argument
    add("--requests-per-minute", type=COUNT, metavar="N")
    add("--tokens-per-minute", type=COUNT, metavar="N")
    add("--price", **PRICES, help="dollars per million tokens")
    add("--estimate", action="store_true", help="print the likely cost and call nothing")


def add_run(parser: Parser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    add_json(command(commands, "list", "runs.list_runs", "every run"))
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
    add("--by", default="category", help="category, subject, type, image or length")

    add = on_run("attempts", "results.attempts", "list a run's attempts").add_argument
    add("--status", choices=["right", "wrong", "scored", "unscored", "pending"])
    add("--reason", help="why they are unscored, such as undecided")
    add("--source", choices=["rule", "judge", "person"])

    add = on_run("attempt", "results.attempt", "one attempt's reply and verdicts").add_argument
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


def add_release(parser: Parser) -> None:
    parser.add_argument("--benchmark", required=True, metavar="SLUG")
    parser.add_argument("--release", metavar="NAME", help="by default the newest")


def add_leaderboard(parser: Parser) -> None:
    add_release(parser)
    add = parser.add_argument
    add("--text-only", action="store_true", help="on the questions without an image")
    add("--prompt", default="", metavar="NAME", help="only the runs with this prompt")
    add("--output", type=Path, metavar="FILE")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--format", choices=["csv", "markdown", "latex", "tokens", "cost"])
    add("--json", action="store_true", help="print one JSON object")
