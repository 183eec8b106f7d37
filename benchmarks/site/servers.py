"""A web server on loopback, as its clients and as /proc see it."""

import json
import re
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.engine.processes import Process, wait_for

HOST = "127.0.0.1"
TICKS_A_SECOND = 100  # The unit of CPU time in /proc.


class Reply(NamedTuple):
    status: int
    body: bytes
    cookies: dict[str, str]

    def json(self) -> Any:
        return json.loads(self.body)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    def __init__(self, process: Process, port: int, health: str) -> None:
        self.process, self.port = process, port
        wait_for(lambda: self._is_up(health), 600)
        self.seconds_to_start = time.monotonic() - process.started

    def _is_up(self, health: str) -> bool:
        if self.process.popen.poll() is not None:
            raise RuntimeError(f"The server stopped: {self.process.errors[-3000:]}")
        with suppress(ConnectionError):
            return self.ask(health).status == 200
        return False

    def ask(self, path: str, body: object = None, **headers: str) -> Reply:
        """A body is posted: text as a form, and anything else as JSON."""
        is_form = isinstance(body, str)
        headers["Content-Type"] = f"application/{'x-www-form-urlencoded' if is_form else 'json'}"
        sent = body if body is None or is_form else json.dumps(body)
        with closing(HTTPConnection(HOST, self.port, timeout=900)) as connection:
            connection.request("GET" if body is None else "POST", path, sent, headers)  # type: ignore[arg-type]
            response = connection.getresponse()
            cookies = (each.split(";")[0] for each in response.headers.get_all("Set-Cookie", []))
            reply = Reply(response.status, response.read(), dict(c.split("=", 1) for c in cookies))
        if reply.status >= 400:
            raise RuntimeError(f"{path[:80]} answered {reply.status}: {reply.body[:300]!r}")
        return reply

    def cpu_ms(self, request: Callable[[], object]) -> float:
        """The web process's, for one request. Take the mean of many: the clock is coarse."""
        before = self._ticks()
        request()
        return (self._ticks() - before) * 1000 / TICKS_A_SECOND

    def _ticks(self) -> int:
        fields = self._proc("stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def megabytes(self) -> float:
        """Resident now, in the server and its children."""
        lists = self._proc("task").glob("*/children")
        children = [pid for each in lists for pid in each.read_text().split()]
        return sum(_megabytes(pid, "VmRSS") for pid in (self.process.popen.pid, *children))

    def peak_megabytes(self, request: Callable[[], object]) -> float:
        self._proc("clear_refs").write_text("5")  # Starts the peak afresh.
        request()
        return _megabytes(self.process.popen.pid, "VmHWM")

    def stop(self) -> None:
        self.process.popen.terminate()
        self.process.finish()

    def _proc(self, name: str) -> Path:
        return Path("/proc", str(self.process.popen.pid), name)


def _megabytes(pid: object, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
