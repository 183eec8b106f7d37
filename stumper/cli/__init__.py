"""The `stumper` command. Each command's module is imported only when it runs: start-up counts."""

import sys
from collections.abc import Sequence
from importlib import import_module

from stumper.cli.syntax import build_parser
from stumper.errors import InputError
from stumper.process import tune_process

EXIT_BAD_INPUT, EXIT_INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    tune_process()
    arguments = build_parser().parse_args(argv)
    module, _, function = arguments.handler.partition(".")
    try:
        if arguments.needs_site:
            from stumper.cli.site import open_site

            open_site()
        return int(getattr(import_module(f"stumper.cli.{module}"), function)(arguments) or 0)
    except (InputError, OSError) as error:
        print(f"stumper: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
