"""Accuracy and calibration, in NumPy alone. docs/figures.md defines every figure."""

from grading.metrics.calibration import ReliabilityBin, RiskPoint
from grading.metrics.comparison import Comparison, compare, shared_ranks
from grading.metrics.outcomes import Outcomes, Row
from grading.metrics.report import CalibrationReport, calibration_report
from grading.metrics.scaling import Scaling, TemperatureScaling
from grading.metrics.summary import Headline, breakdown, headline

__all__ = [
    "CalibrationReport",
    "Comparison",
    "Headline",
    "Outcomes",
    "ReliabilityBin",
    "RiskPoint",
    "Row",
    "Scaling",
    "TemperatureScaling",
    "breakdown",
    "calibration_report",
    "compare",
    "headline",
    "shared_ranks",
]
