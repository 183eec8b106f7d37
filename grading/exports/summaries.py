"""A run's figures as a table for a paper, and as plots."""

from collections.abc import Iterator

from grading import plots
from grading.conditions import conditions_of
from grading.exports.typesetting import Table, as_latex, as_markdown
from grading.groups import DIMENSIONS, groups_of
from grading.leaderboard import panel_of
from grading.metrics import CalibrationReport, Headline
from grading.models import Run
from grading.reports import calibration_of
from grading.results import result_of
from grading.tools.marks import passes_of
from stumper.errors import InputError
from stumper.filters import interval

PANEL_NOTE = "Sat on the screening panel: the questions were picked to defeat it."
FIGURES = ("Questions", "Unscored", "Accuracy (%)", "95% interval", "RMS calibration error (%)")
ACCURACY_NOTE = "Accuracy counts unscored attempts as not right. Intervals are Wilson intervals."


def figure_cells(figures: Headline) -> list[str]:
    """Under the headings of FIGURES."""
    error = figures.rms_calibration_error
    return [
        f"{figures.questions:,}",
        f"{figures.unscored:,}",
        f"{figures.accuracy_all:.1f}",
        interval(figures.accuracy_all_ci),
        "–" if error is None else f"{error:.1f}",
    ]


def run_table(run: Run, by: str = "category") -> Table:
    rows = [[group.label, *figure_cells(group.figures)] for group in groups_of(run, by)]
    result = result_of(run)
    rows.append(["All", *figure_cells(result.figures)])
    conditions = " ".join(f"{name}: {value}." for name, value in conditions_of(run).items())
    notes = [conditions, ACCURACY_NOTE]
    if passes := passes_of(run):
        notes.append(" ".join(f"{name}: {value}." for name, value in passes.in_words.items()))
    if by_hand := result.marked_by_hand:
        notes.append(f"Attempts marked by hand: {by_hand:,}.")
    if run.job.model.model_id in panel_of(run.release):
        notes.append(PANEL_NOTE)
    if result.open:
        notes.insert(0, "This run is incomplete.")
    return Table([DIMENSIONS[by].label, *FIGURES], rows, 1, notes)


def run_as_markdown(run: Run) -> Iterator[str]:
    return as_markdown(run_table(run))


def run_as_latex(run: Run) -> Iterator[str]:
    return as_latex(run_table(run))


def reliability(run: Run) -> list[str]:
    return [plots.reliability_diagram(_calibration(run))]


def risk_coverage(run: Run) -> list[str]:
    return [plots.risk_coverage_plot(_calibration(run))]


def _calibration(run: Run) -> CalibrationReport:
    if report := calibration_of(run):
        return report
    raise InputError("No scored attempt states a confidence, so there is nothing to plot.")
