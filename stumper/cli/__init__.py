"""The `stumper` command. Each command's module is imported only when it runs: start-up counts."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from io import TextIOWrapper
from typing import cast

from stumper.cli.syntax import build_parser
from stumper.errors import InputError
from stumper.process import tune_process

EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_NO_READER = 2, 130, 141
# They read questions for models or for other people, so the exposure log must not count that.
PRINT_NO_QUESTION = ("serving", "evaluate", "screening", "preparing")


def main(argv: Sequence[str] | None = None) -> int:
    tune_process()
    for stream in (sys.stdout, sys.stderr):  # As in files, whatever the locale.
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    module, _, function = arguments.handler.partition(".")
    try:
        with ExitStack() as stack:
            if arguments.needs_site:
                from stumper.cli.site import open_site

                open_site()
                if module not in PRINT_NO_QUESTION:
                    from stumper.cli.acting import sightings_recorded

                    stack.enter_context(sightings_recorded())
            status = getattr(import_module(f"stumper.cli.{module}"), function)(arguments)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_NO_READER
    except (InputError, OSError) as error:
        print(f"stumper: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
