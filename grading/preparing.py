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
        ended = Run.objects.exclude(job__state=Job.State.RUNNING).order_by("pk")
        state = list(ended.values_list(*STATE)), Release.objects.count()
        if state[0] and state != self.prepared and self._start():
            self.prepared = state

    def check_finished_runs(self) -> None:
        if unchecked_benchmarks():
            self._start()

    def stop(self) -> None:
        if self.process:
            self.process.terminate()

    def _start(self) -> bool:
        if is_free := not self.process or self.process.poll() is not None:
            self.process = subprocess.Popen([sys.executable, "-m", "stumper", "run", "prepare"])
        return is_free
