from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import (
    QUESTION_FILE,
    Parser,
    add_benchmark,
    add_columns,
    add_json,
    command,
)


def add(commands: Any) -> None:
    importer = command(commands, "import", "questions.import_file", "import questions from a file")
    importer.add_argument("file", type=Path, help=QUESTION_FILE)
    add_columns(importer)
    add_label_task(importer)
    importer.add_argument("--benchmark", required=True, metavar="SLUG", help="created if needed")
    importer.add_argument("--accepted", action="store_true", help="skip screening and review")
    importer.add_argument("--dry-run", action="store_true", help="check it and save nothing")
    importer.add_argument("--update", action="store_true", help="revise questions that changed")
    add_json(importer)

    screen = command(commands, "screen", "screening.screen", "screen a pool of questions")
    add_benchmark(screen)
    pools = ["accepted", "in_review", "both", "imported"]
    screen.add_argument("--pool", choices=pools, default="accepted")
    screen.add_argument("--model", metavar="NAME", help="an approved one; not for imported drafts")
    screen.add_argument("--estimate", action="store_true", help="print the cost and call nothing")
    add_json(screen)


def add_label_task(parser: Parser) -> None:
    add = parser.add_argument_group("a label task").add_argument
    add("--instruction", default="", metavar="TEXT", help="it goes before every text")
    add("--classes", nargs="+", default=[], metavar="NAME", help="or LABEL=NAME, as in 1=hateful")
