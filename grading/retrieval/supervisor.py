"""The worker's part in retrieval runs.

Each run gets a process of its own. So screening never waits for one, a model's memory is given back
when its run ends, and a model that crashes takes nothing else down.
"""

import os
import subprocess
import sys

from grading.retrieval.leases import Watch, waiting_runs


class Supervisor:
    def __init__(self) -> None:
        self.watch = Watch()
        self.process: subprocess.Popen[bytes] | None = None

    def attend_to_retrieval_runs(self) -> None:
        self.watch.look()
        is_busy = self.process and self.process.poll() is None
        if not is_busy and waiting_runs().exists():
            command = ["-m", "stumper", "retrieval", "work", "--parent", str(os.getpid())]
            self.process = subprocess.Popen([sys.executable, *command])
