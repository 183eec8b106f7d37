"""What a call may use, and what comes of it."""

from dataclasses import dataclass
from enum import StrEnum

MEGABYTE = 2**20


class SandboxError(Exception):
    """The sandbox failed, not the code. It says nothing about the model."""


class Status(StrEnum):
    OK = "ok"
    ERROR = "error"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"


@dataclass(frozen=True)
class Limits:
    memory: int = 1024 * MEGABYTE  # All processes and files together.
    files: int = 64 * MEGABYTE  # One file, and all of them.
    children: int = 32  # Processes and threads started, over the whole call.
    output_kept: int = 10_000  # Bytes: the start and the end.
    output: int = 16 * MEGABYTE  # Code that prints more is stopped.


@dataclass(frozen=True)
class Execution:
    """`output` is what the model reads: both streams, and why the code was stopped if it was."""

    output: str
    status: Status
    seconds: float

    @property
    def ok(self) -> bool:
        return self.status == Status.OK
