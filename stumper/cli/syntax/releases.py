from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import Parser, add_benchmark, add_json, bounded, command


def add(commands: Any) -> None:
    export = command(commands, "export", "releases.export", "write questions in HLE's columns")
    add_benchmark(export)
    export.add_argument(
        "--format",
        choices=["jsonl", "csv", "hf", "zip"],
        default="jsonl",
        help="hf is a folder for Hugging Face, and zip is that folder in one file",
    )
    export.add_argument("--release", metavar="NAME", help="instead of the current questions")
    export.add_argument("--output", type=Path, metavar="FILE")
    add_steps(commands.add_parser("release", help="preview, seal, list and compare releases"))


def add_steps(parser: Parser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def on_benchmark(name: str, handler: str, summary: str, *arguments: str) -> Parser:
        each = command(commands, name, f"releases.{handler}", summary)
        for argument in arguments:
            each.add_argument(argument, metavar=argument.upper())
        add_benchmark(each)
        add_json(each)
        return each

    add_recipe(on_benchmark("preview", "preview", "what the next release would hold"))
    seal = on_benchmark("seal", "seal", "seal the accepted questions", "name")
    add_recipe(seal)
    seal.add_argument("--description", default="", metavar="TEXT")
    seal.add_argument("--fingerprint", default="", help="seal only what that preview showed")
    on_benchmark("list", "list_releases", "every release")
    on_benchmark("show", "show", "a release's mix and samples", "name")
    on_benchmark("log", "log", "a release's change log", "name")
    on_benchmark("diff", "compare", "what differs between two releases", "old", "new")
    on_benchmark("sample", "sample", "show a private question, for ever", "name", "id")


def add_recipe(parser: Parser) -> None:
    add = parser.add_argument
    share = bounded(float, 0, 100)
    add("--private-percent", type=share, metavar="P", help="of new questions; by default as before")
    add("--seed", type=bounded(int, 0), default=0, metavar="N")
    for option, summary in (
        ("--remove", "leave a question out until it is re-added"),
        ("--readd", "bring a removed question back"),
        ("--note", "give the reason for any other change"),
    ):
        add(option, nargs=2, action="append", default=[], metavar=("ID", "REASON"), help=summary)
    add("--publish", action="append", default=[], metavar="ID", help="make a private one public")
    add("--publish-all", action="store_true", help="make every private question public")
