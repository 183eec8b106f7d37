"""Starting the sandbox, and the check that it works here."""

import asyncio
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from tempfile import TemporaryFile
from threading import Event

from stumper.inference.sandbox import layout
from stumper.inference.sandbox.results import Execution, Limits, SandboxError, Status
from stumper.inference.sandbox.syscalls import seccomp_filter

DEFAULT_LIMITS = Limits()
# The supervisor keeps the time limit. One that is this many seconds late is itself broken.
GRACE = 30
HOW_TO_INSTALL = (
    "It needs Linux 5.5 or later and bubblewrap 0.8 or later (`apt install bubblewrap` or "
    "`dnf install bubblewrap`), with user namespaces allowed. See docs/sandbox.md."
)
SELF_CHECK = f"""
import os, socket, threading, numpy, sympy
assert not os.path.exists({__file__!r}), "the site's files are visible"
assert os.getppid() == 1, "the site's processes are visible"
try:
    socket.socket()
except PermissionError:
    threading.Thread(target=print, args=[sympy.sqrt(int(numpy.sum([9, 40])))]).start()
"""


async def run_python(
    code: str, *, seconds: float = 20, limits: Limits = DEFAULT_LIMITS
) -> Execution:
    """Runs the code with fresh state, once a core is free. The seconds count from then.

    Whatever the code does is an Execution. A fault of the sandbox raises SandboxError.
    Cancelling the call ends the code.
    """
    cancelled = Event()
    try:
        return await asyncio.wrap_future(_slots().submit(_run, code, seconds, limits, cancelled))
    finally:
        cancelled.set()


@cache
def check_sandbox() -> None:
    """Raises SandboxError with the reason and the cure. Only a success is remembered."""
    try:
        result = _run(SELF_CHECK, 60, DEFAULT_LIMITS, Event())
        if not result.ok or result.output != "7\n":
            raise SandboxError(f"Its self-check failed: {result.output.strip()[-300:]}")
    except SandboxError as error:
        raise SandboxError(f"The Python sandbox cannot run. {error} {HOW_TO_INSTALL}") from error


@cache
def _slots() -> ThreadPoolExecutor:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    return ThreadPoolExecutor(cores, thread_name_prefix="sandbox")


def _run(code: str, seconds: float, limits: Limits, cancelled: Event) -> Execution:
    try:
        command = layout.command(limits)
        seccomp, program = seccomp_filter()
        arguments = (seccomp, program.hex(), seconds, *astuple(limits))
        with TemporaryFile() as source:
            source.write(code.encode(errors="replace"))
            source.seek(0)
            process = subprocess.Popen(
                [*command, *map(str, arguments)],
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=layout.ENVIRONMENT,
                start_new_session=True,  # Ctrl-C is for the worker, which then cancels.
            )
    except OSError as error:
        raise SandboxError(f"It could not be started: {error}.") from error
    with process:
        deadline = time.monotonic() + seconds + GRACE
        while time.monotonic() < deadline and not cancelled.is_set():
            with suppress(subprocess.TimeoutExpired):
                return _read(*process.communicate(timeout=0.1), process.returncode)
        process.kill()
    raise SandboxError("It did not answer in time.")


def _read(report: bytes, complaint: bytes, exit_status: int) -> Execution:
    if exit_status or not report:
        reason = complaint.decode(errors="replace").strip()[-300:] or f"exit status {exit_status}"
        raise SandboxError(f"It failed: {reason.rstrip('.')}.")
    # PostgreSQL cannot store NUL.
    heading, _, output = report.decode(errors="replace").replace("\0", "\ufffd").partition("\n")
    status, seconds = heading.split()
    return Execution(output, Status(status), float(seconds))
