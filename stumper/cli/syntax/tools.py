from typing import Any

from stumper.cli.syntax.parts import add_json, add_release, command


def add(commands: Any) -> None:
    grid = command(commands, "grid", "grid.show", "a release's runs by question, with Pass@K")
    add_release(grid)
    for facet in ("exam", "year", "subject", "language"):
        grid.add_argument(f"--{facet}", help=f"only the questions of this {facet}")
    grid.add_argument("--prompt", default="", metavar="NAME", help="only the runs with this prompt")
    grid.add_argument("--marks", action="store_true", help="add every attempt at every question")
    add_json(grid)

    summary = "check that model-written Python can run here"
    command(commands, "sandbox", "sandbox.check", summary, site=False)
