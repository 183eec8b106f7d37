"""What is wrong with a file, row by row."""

import re
from typing import NamedTuple

from stumper.errors import InputError

MAX_LISTED = 20


class Fault(NamedTuple):
    row: int | None  # None if it concerns the whole file.
    message: str

    @classmethod
    def of(cls, error: InputError, row: int | None = None) -> "Fault":
        # A message may quote text that a terminal or the database would refuse.
        message = str(error).encode(errors="replace").decode().replace("\0", "?")
        if placed := re.match(r"Row (\d+): (.)", message):  # As the table readers write it.
            return cls(int(placed[1]), placed[2].upper() + message[placed.end() :])
        return cls(row, message)

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}" if self.row else self.message


class FaultyFileError(InputError):
    def __init__(self, faults: list[Fault]) -> None:
        lines = [str(fault) for fault in faults[:MAX_LISTED]]
        if len(faults) > MAX_LISTED:
            lines.append(f"And {len(faults) - MAX_LISTED:,} more.")
        super().__init__("\n".join(lines))
        self.faults = faults
