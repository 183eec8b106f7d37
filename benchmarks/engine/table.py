"""What each measurement is given, and what it gives back."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HEADER = "| Measure | Stumper | Peers | Target | Met |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Setting:
    scratch: Path
    with_peers: bool
    postgres_url: str
    brokers: dict[str, str]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))


class Line(NamedTuple):
    what: str
    ours: str
    theirs: str
    target: str
    met: bool | None  # None when it depends on a peer that has no time.

    def __str__(self) -> str:
        verdict = {True: "yes", False: "NO", None: "not compared"}[self.met]
        return f"| {' | '.join([*self[:4], verdict])} |"
