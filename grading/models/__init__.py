"""Runs, and what is recorded about them."""

from grading.models.private import Disclosure, PrivatePolicy, Sighting, TrainingData
from grading.models.publishing import Pin, Publication
from grading.models.rescoring import Rescoring
from grading.models.runs import Audit, AuditItem, Run

__all__ = [
    "Audit",
    "AuditItem",
    "Disclosure",
    "Pin",
    "PrivatePolicy",
    "Publication",
    "Rescoring",
    "Run",
    "Sighting",
    "TrainingData",
]
