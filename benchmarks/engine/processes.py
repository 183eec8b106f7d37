"""Running other programs, and measuring them."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
PEAK = re.compile(r"VmHWM:\s*(\d+) kB")
# A developer's own site, keys and services are never touched.
PRIVATE = ("STUMPER_", "OPENAI_", "CELERY_", "DATABASE_URL", "EMAIL_URL", "DJANGO_")


class Finished(NamedTuple):
    status: int
    output: str
    errors: str
    seconds: float
    megabytes: float


class Process:
    def __init__(self, command: Sequence[object], folder: Path, env: Mapping[str, str]) -> None:
        inherited = {name: v for name, v in os.environ.items() if not name.startswith(PRIVATE)}
        # Each tool is timed with its bytecode cached, as it is after an ordinary install.
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        self.logs = Path(tempfile.mkdtemp(prefix="logs-", dir=folder))
        self.started, self.peak_megabytes = time.monotonic(), 0.0
        with (self.logs / "out").open("w") as out, (self.logs / "err").open("w") as err:
            self.popen = subprocess.Popen(
                [str(part) for part in command],
                cwd=folder,
                env={**inherited, **env},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )

    @property
    def output(self) -> str:
        return (self.logs / "out").read_text()

    @property
    def errors(self) -> str:
        return (self.logs / "err").read_text()

    def finish(self, timeout: float = 120) -> Finished:
        try:
            wait_for(self._has_ended, timeout)
        finally:
            self.kill()
        status, seconds = self.popen.returncode, time.monotonic() - self.started
        return Finished(status, self.output, self.errors, seconds, self.peak_megabytes)

    def _has_ended(self) -> bool:
        # The peak that `wait4` reports would include our own, from before the child's exec.
        with suppress(OSError):
            if peak := PEAK.search(Path(f"/proc/{self.popen.pid}/status").read_text()):
                self.peak_megabytes = int(peak[1]) / 1024
        return self.popen.poll() is not None

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()


def wait_for(condition: Callable[[], T | None], timeout: float = 120) -> T:
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {timeout} s.")
        time.sleep(0.01)
    return result
