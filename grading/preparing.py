"""Working figures out before anyone asks for them.

It takes seconds of processor time and NumPy's memory, so a worker gives it a process of its own.
"""

import atexit
import subprocess
import sys

from curation.models import Release
from grading.keeping import STATE
from grading.models import Run
from grading.suspects.actions import unchecked_benchmarks
from stumper.inference.models import Job


class Preparer:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.prepared: object = None
        atexit.register(self.stop)

    def prepare_figures(self) -> None:
        """If a run has ended or changed, or a release been sealed, since the last time."""
        if self._is_busy():
            return
        ended = Run.objects.exclude(job__state=Job.State.RUNNING).order_by("pk")
        state = list(ended.values_list(*STATE)), Release.objects.count()
        if state[0] and state != self.prepared:
            self.prepared = state
            self._start()

    def check_finished_runs(self) -> None:
        if not self._is_busy() and unchecked_benchmarks():
            self._start()

    def stop(self) -> None:
        if self.process:
            self.process.terminate()

    def _is_busy(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def _start(self) -> None:
        self.process = subprocess.Popen([sys.executable, "-m", "stumper", "run", "prepare"])
