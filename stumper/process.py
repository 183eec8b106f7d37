"""Fitting the interpreter to a process that has hundreds of calls in flight."""

import atexit
import gc
import resource

MOST_OPEN_FILES = 10_240  # What macOS allows.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def tune_process() -> None:
    # Each call holds a socket, and the usual soft limit is 256 or 1,024 files.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < MOST_OPEN_FILES:
        wanted = hard if 0 <= hard < MOST_OPEN_FILES else MOST_OPEN_FILES
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    # By default, a quarter of a run goes on searching live calls and modules for garbage.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
