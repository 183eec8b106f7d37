"""Providers, the work that is owed to them, and its traces."""

from stumper.inference.models.providers import Approval, Endpoint, Grant, ModelConfig
from stumper.inference.models.traces import PythonCall, Trace, Turn
from stumper.inference.models.work import Attempt, Call, Job, Problem, Verdict, Worker

__all__ = [
    "Approval",
    "Attempt",
    "Call",
    "Endpoint",
    "Grant",
    "Job",
    "ModelConfig",
    "Problem",
    "PythonCall",
    "Trace",
    "Turn",
    "Verdict",
    "Worker",
]
