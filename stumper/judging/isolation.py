"""Asking a rule that is slow to import, or may never return, without waiting past a deadline."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from fractions import Fraction
from queue import SimpleQueue

logger = logging.getLogger(__name__)


class IsolatedRule:
    """A module's `compare`, run in a child process that starts on first use.

    One thread owns the child. A caller that runs out of time just stops waiting, so a child that
    is still starting is not lost, and a late verdict cannot reach the next caller.
    """

    def __init__(self, module: str) -> None:
        self._module = module
        self._reset()
        os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._requests: SimpleQueue[tuple[str, Future[bool | None]]] = SimpleQueue()
        self._first_use = threading.Lock()

    def compare(
        self, key: str, answer: str, tolerance: Fraction | None, deadline: float
    ) -> bool | None:
        if time.monotonic() >= deadline:
            return None
        if self._first_use.acquire(blocking=False):
            try:
                threading.Thread(target=self._serve, name=self._module, daemon=True).start()
            except RuntimeError:  # The system has no thread to spare.
                self._first_use.release()
                return None
        verdict: Future[bool | None] = Future()
        request = json.dumps([key, answer, None if tolerance is None else str(tolerance)])
        self._requests.put((request, verdict))
        try:
            return verdict.result(deadline - time.monotonic())
        except TimeoutError:
            verdict.cancel()
            return None

    def _serve(self) -> None:
        child = None
        while True:
            request, verdict = self._requests.get()
            if not verdict.set_running_or_notify_cancel():
                continue
            if child and child.has_ended():
                child.close()
                child = None
            try:
                child = child or _Child(self._module)
                verdict.set_result(child.ask(request))
            except (OSError, ValueError):
                verdict.set_result(None)
                if child is None:
                    logger.exception("Could not start a process for %s", self._module)
                else:
                    child.close()
                    child = None


class _Child:
    def __init__(self, module: str) -> None:
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb", buffering=0)
        with os.fdopen(theirs, "rb", buffering=0):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "stumper.judging.child", module, str(theirs)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs],
                bufsize=0,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            )

    def ask(self, request: str) -> bool | None:
        """Raises OSError or ValueError if the process ends first."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{request}\n".encode())
        verdict: bool | None = json.loads(self._process.stdout.readline())
        return verdict

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> None:
        with suppress(OSError), self._process, self._lifeline:
            self._process.kill()
