from grading.models.private import PrivatePolicy, TrainingData
from grading.models.publishing import Pin, Publication
from grading.models.runs import Audit, AuditItem, Run

__all__ = ["Audit", "AuditItem", "Pin", "PrivatePolicy", "Publication", "Run", "TrainingData"]
