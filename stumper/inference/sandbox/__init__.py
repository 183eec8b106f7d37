"""Runs model-written Python inside bubblewrap. There is no other way to run it."""

from stumper.inference.sandbox.calls import check_sandbox, run_python
from stumper.inference.sandbox.results import Execution, Limits, SandboxError, Status

__all__ = ["Execution", "Limits", "SandboxError", "Status", "check_sandbox", "run_python"]
