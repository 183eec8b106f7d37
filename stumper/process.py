"""Fitting the interpreter to hundreds of calls in flight, or to serving pages."""

import atexit
import gc
import os
import resource

MOST_OPEN_FILES = 10_240  # What macOS allows.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
ALLOCATIONS_WHILE_SERVING = 5000


def tune_process() -> None:
    # Each call holds a socket, and the usual soft limit is 256 or 1,024 files.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < MOST_OPEN_FILES:
        wanted = hard if 0 <= hard < MOST_OPEN_FILES else MOST_OPEN_FILES
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    # By default, a quarter of a run goes on searching live calls and modules for garbage.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def get_ready_for_pages() -> None:
    """Load the views, so that the first visitor does not wait."""
    from django.urls import get_resolver

    # On a page's small matrices, more threads spend their time waiting for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    get_resolver().check()
    # A request leaves its rows in cycles. With the code set aside, collecting often is cheap.
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_WHILE_SERVING, 1, 1)
