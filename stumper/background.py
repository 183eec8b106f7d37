"""Slow chores, in threads beside a worker's calls."""

import threading
from collections.abc import Callable

from django.db import connection


def is_running(name: str) -> bool:
    return any(thread.name == name for thread in threading.enumerate())


def start(name: str, work: Callable[[], object]) -> None:
    def work_and_disconnect() -> None:
        try:
            work()
        finally:
            connection.close()

    # Not a daemon: a process that is stopping first records the step in hand.
    threading.Thread(target=work_and_disconnect, name=name, daemon=False).start()
