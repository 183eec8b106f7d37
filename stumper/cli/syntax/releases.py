from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import command


def add(commands: Any) -> None:
    export = command(commands, "export", "questions.export", "write questions in HLE's columns")
    export.add_argument("--benchmark", required=True, metavar="SLUG")
    export.add_argument("--format", choices=["jsonl"], default="jsonl")
    export.add_argument("--release", metavar="NAME", help="instead of the current questions")
    export.add_argument("--output", type=Path, metavar="FILE")
