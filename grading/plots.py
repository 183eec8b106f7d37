"""Small SVG plots that work inline in a light or dark page, and as files of their own."""

import math
from collections.abc import Mapping, Sequence

from grading.canvas import ACCENT, Axis, Plot, Point
from grading.metrics import CalibrationReport

# Each line has its own dashes too, for those who cannot tell the colours apart.
COLOURS = (ACCENT, "#d9730d", "#1f9d6b", "#c9569b", "#8a6fe0", "#a38f00", "#1d9fb5", "#d9534f")
DASHES = ("none", "8 4", "2 3", "10 3 2 3", "16 4", "4 4", "8 3 2 3 2 3", "2 7")
MOST_LINES = len(COLOURS)


def reliability_diagram(report: CalibrationReport) -> str:
    plot = Plot("Reliability diagram", Axis("Stated confidence (%)"), Axis("Accuracy (%)"))
    plot.diagonal("Perfect calibration")

    # Bins inside one tie land on one spot, so they make one dot.
    sizes: dict[tuple[float, float], int] = {}
    for item in report.bins:
        spot = round(item.confidence, 1), round(item.accuracy, 1)
        sizes[spot] = sizes.get(spot, 0) + item.size
    for (confidence, accuracy), size in sizes.items():
        radius = 2 + 8 * math.sqrt(size / report.with_confidence)
        note = f"{confidence:g}% confident, {accuracy:g}% right, n = {size:,}"
        plot.dot(confidence, accuracy, radius, note)
    return plot.render()


def risk_coverage_plot(report: CalibrationReport) -> str:
    plot = Plot(
        "Risk against coverage",
        Axis("Coverage: share answered, most confident first (%)"),
        Axis("Risk: share of answers wrong (%)"),
    )
    spots = [(point.coverage, point.risk) for point in report.risk_coverage]
    plot.path(spots)
    for point in report.risk_coverage:
        note = (
            f"Confidence {point.confidence:.4g}% or more: "
            f"{point.coverage:.1f}% answered, {point.risk:.1f}% wrong"
        )
        plot.dot(point.coverage, point.risk, 3 if len(spots) <= 40 else 1.5, note)
    return plot.render()


def scatter_plot(points: Sequence[Point], x_label: str, y_label: str) -> str:
    """Named points, none below zero."""
    plot = _plot(
        Axis.reaching(x_label, max((x for _, x, _ in points), default=0)),
        Axis.reaching(y_label, max((y for _, _, y in points), default=0)),
    )
    plot.named_dots(points)
    return plot.render()


def diagonal_plot(points: Sequence[Point], x_axis: Axis, y_axis: Axis) -> str:
    plot = _plot(x_axis, y_axis)
    plot.diagonal("No change")
    plot.named_dots(points)
    return plot.render()


def rank_plot(ranks: Mapping[str, tuple[float, float]], first: str, second: str) -> str:
    points = [(name, x, y) for name, (x, y) in ranks.items()]
    x_axis, y_axis = (Axis.spanning(label, 1, len(points), str) for label in (first, second))
    return diagonal_plot(points, x_axis, y_axis)


def line_plot(lines: Mapping[str, Sequence[tuple[int, float]]], x_axis: Axis, y_axis: Axis) -> str:
    """Up to MOST_LINES named lines."""
    plot, styles = _plot(x_axis, y_axis), {}
    for (name, points), colour, dashes in zip(lines.items(), COLOURS, DASHES, strict=False):
        styles[name] = {"stroke": colour, "stroke_dasharray": dashes}
        plot.path(points, **styles[name])
        for x, y in points if len(points) <= 40 else ():
            plot.dot(x, y, 3, f"{name}: {x_axis.name(x)}, {y:.1f}", colour)
    plot.legend(styles)
    return plot.render()


def frontier_plot(points: Sequence[Point], x_axis: Axis, y_axis: Axis) -> str:
    """Named points, under a stair of the highest so far."""
    plot = _plot(x_axis, y_axis)
    stair: list[tuple[float, float]] = []
    for _, x, y in sorted(points, key=lambda point: (point[1], -point[2])):
        best = stair[-1][1] if stair else y
        stair += [(x, best), (x, max(best, y))]
    plot.path([*stair, (x_axis.ticks()[-1], stair[-1][1])], opacity=0.5)
    plot.named_dots(points, on_a_line=True)
    return plot.render()


def histogram(counts: Sequence[int], x_axis: Axis, y_label: str) -> str:
    """A bar for each step of the axis."""
    plot = _plot(x_axis, Axis.reaching(y_label, max(*counts, 5)))
    for start, count in zip(x_axis.ticks(), counts, strict=False):
        end = start + x_axis.step
        plot.bar(start, end, count, f"{start:g} to {end:g}: {count:,}")
    return plot.render()


def _plot(x_axis: Axis, y_axis: Axis) -> Plot:
    return Plot(f"{y_axis.label} against {x_axis.label}", x_axis, y_axis)
