"""The commands and their options. Nothing here imports Django: start-up counts."""

from stumper.cli.syntax import (
    errata,
    evaluate,
    private,
    questions,
    releases,
    retrieval,
    runs,
    site,
    tools,
    trends,
)
from stumper.cli.syntax.parts import Parser

SUBJECTS = (site, questions, releases, evaluate, runs, private, errata, trends, tools, retrieval)


def build_parser() -> Parser:
    parser = Parser(
        prog="stumper",
        description="Collect, screen, review and run expert-written AI benchmarks.",
        epilog="Data is kept in STUMPER_DATA_DIR, by default ./stumper-data.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subject in SUBJECTS:
        subject.add(commands)
    return parser
