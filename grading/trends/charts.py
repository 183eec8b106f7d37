"""The plots of both reports, each under the name of its file."""

from collections.abc import Mapping
from datetime import date

from grading import plots
from grading.canvas import Axis
from grading.metrics.difficulty import BANDS
from grading.trends.drift import DriftReport
from grading.trends.saturation import Saturation


def drift_plots(report: DriftReport) -> dict[str, str]:
    label, drawn = f"{report.metric.label} (%)", {}
    models = {model.name: model.drift for model in report.models}
    lines = {
        name: [(report.periods[p], s.score) for p, s in d.periods.items() if s.score is not None]
        for name, d in list(models.items())[: plots.MOST_LINES]
    }
    if any(lines.values()):
        numbers = report.periods.values()
        axis = Axis.spanning(
            report.period.capitalize(), min(numbers), max(numbers), report.period.label
        )
        drawn["periods"] = plots.line_plot(lines, axis, Axis(label))
    if sides := [
        (name, split.before.score, split.after.score)
        for name, drift in models.items()
        if (split := drift.cutoff)
        and split.before.score is not None
        and split.after.score is not None
    ]:
        axes = (Axis(f"{label} {side} the cut-off") for side in ("up to", "after"))
        drawn["cutoff"] = plots.diagonal_plot(sides, *axes)
    if flips := [
        (name, drift.static.score or 0, drift.flips.flip_rate)
        for name, drift in models.items()
        if drift.flips and drift.flips.flip_rate is not None
    ]:
        drawn["flips"] = plots.scatter_plot(flips, label, "Flip rate (%)")
    if len(report.agreement.ranks) > 1:
        drawn["ranks"] = plots.rank_plot(report.agreement.ranks, "Static rank", "Time-aware rank")
    return drawn


def saturation_plots(found: Saturation) -> Mapping[str, str]:
    drawn = {}
    if points := [
        (a.name, _months(a.released_on), a.score) for a in found.arrivals if a.released_on
    ]:
        first, last = int(points[0][1]), int(points[-1][1]) + 1
        axis = Axis.spanning("Release date", first, last, _month)
        drawn["saturation"] = plots.frontier_plot(points, axis, Axis("Accuracy (%)"))
    if any(counts := found.difficulty.histogram()):
        axis = Axis("Difficulty: share of scored attempts wrong (%)", 100 / BANDS, BANDS)
        drawn["difficulty"] = plots.histogram(counts, axis, "Questions")
    return drawn


def _months(day: date) -> float:
    return day.year * 12 + day.month - 1 + (day.day - 1) / 31


def _month(months: int) -> str:
    return f"{months // 12}-{months % 12 + 1:02}"
