"""The process in which a slow rule runs: one JSON request and one JSON verdict to a line."""

import fcntl
import importlib
import json
import os
import signal
import sys
from fractions import Fraction

# Processor time, so that a busy machine does not change which pairs can be settled.
_SECONDS_PER_PAIR = 1.0


def serve(rule: str, lifeline: int) -> None:
    # Both signals end the process from the kernel, even inside one endless multiplication:
    # SIGIO when the parent's end of the lifeline closes, SIGPROF when the time is up.
    for number in (signal.SIGIO, signal.SIGPROF, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    verdicts, sys.stdout = sys.stdout, sys.stderr
    compare = importlib.import_module(rule).compare
    for line in sys.stdin:
        key, answer, tolerance = json.loads(line)
        signal.setitimer(signal.ITIMER_PROF, _SECONDS_PER_PAIR)
        try:
            verdict = compare(key, answer, None if tolerance is None else Fraction(tolerance))
        except Exception:  # The parsers raise anything at all on text that they cannot read.
            verdict = None
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(verdict), file=verdicts, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
