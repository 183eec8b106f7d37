"""A Stumper site, driven from outside its processes."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Self

from benchmarks.engine.processes import PRIVATE, Process


class Site:
    """Leaving its block kills the processes that it started."""

    def __init__(self, folder: Path, **env: str) -> None:
        self.folder = folder
        self.env = {"STUMPER_DATA_DIR": str(folder / "data"), **env}
        self.processes: list[Process] = []

    def start(self, module: str, *arguments: object, **env: str) -> Process:
        command = [sys.executable, "-m", module, *arguments]
        self.processes.append(Process(command, self.folder, self.env | env))
        return self.processes[-1]

    def evaluate(self, file: Path, url: str, *options: object, **env: str) -> Process:
        asked = ("eval", file, "--model", "sim", "--base-url", url, "--json", *options)
        return self.start("stumper", *asked, **env)

    def call(self, name: str, *arguments: object, **options: object) -> Any:
        """Call a function of `inside`, in a process that has Django set up for this site."""
        return self._inside.submit(_call, name, *arguments, **options).result()

    @cached_property
    def _inside(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, get_context("spawn"), _enter, (self.env,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        for process in self.processes:
            process.kill()
            if error:
                error.add_note(process.errors[-3000:])
        self._inside.shutdown()


def _enter(env: dict[str, str]) -> None:
    for name in [name for name in os.environ if name.startswith(PRIVATE)]:
        del os.environ[name]
    os.environ.update(env)
    import_module("stumper.cli.site").open_site()


def _call(name: str, *arguments: object, **options: object) -> Any:
    return getattr(import_module("benchmarks.engine.inside"), name)(*arguments, **options)
