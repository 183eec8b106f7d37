"""Small SVG plots that work inline in a light or dark page, and as files of their own."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self
from xml.etree.ElementTree import Element, SubElement, tostring

from grading.metrics import CalibrationReport

ACCENT = "#3d7fe0"
WIDTH, HEIGHT = 480, 360
LEFT, RIGHT, TOP, BOTTOM = 56, 456, 16, 312
LINE_HEIGHT, LETTER_WIDTH = 13, 6.6  # Of a point's label; the width is a generous mean.
LONGEST_LABEL = 28
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def reliability_diagram(report: CalibrationReport) -> str:
    plot = Plot("Reliability diagram", Axis("Stated confidence (%)"), Axis("Accuracy (%)"))
    _line(plot.svg, LEFT, BOTTOM, RIGHT, TOP, opacity=0.6, stroke_dasharray="5 4")
    _line(plot.svg, LEFT + 12, TOP + 18, LEFT + 35, TOP + 18, opacity=0.6, stroke_dasharray="5 4")
    _text(plot.svg, "Perfect calibration", LEFT + 42, TOP + 22, anchor="start")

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
    spots = [plot.position(point.coverage, point.risk) for point in report.risk_coverage]
    path = " ".join(f"{x},{y}" for x, y in spots)
    _add(plot.svg, "polyline", points=path, fill="none", stroke=ACCENT, stroke_width=2)
    for point in report.risk_coverage:
        note = (
            f"Confidence {point.confidence:.4g}% or more: "
            f"{point.coverage:.1f}% answered, {point.risk:.1f}% wrong"
        )
        plot.dot(point.coverage, point.risk, 3 if len(spots) <= 40 else 1.5, note)
    return plot.render()


def scatter_plot(points: Sequence[tuple[str, float, float]], x_label: str, y_label: str) -> str:
    """Named points, none below zero. A name that finds no room is left to its dot's tooltip."""
    plot = Plot(
        f"{y_label} against {x_label}",
        Axis.reaching(x_label, max((x for _, x, _ in points), default=0)),
        Axis.reaching(y_label, max((y for _, _, y in points), default=0)),
    )
    for name, x, y in points:
        plot.dot(x, y, 4, f"{name}: {_number(x)}, {_number(y)}")
    taken = [Box(*plot.position(x, y), width=8, height=8) for _, x, y in points]
    for name, x, y in sorted(points, key=lambda point: -point[2]):
        label = name if len(name) <= LONGEST_LABEL else f"…{name[1 - LONGEST_LABEL :]}"
        spot = plot.position(x, y)
        if box := _room_beside(*spot, LETTER_WIDTH * len(label), taken):
            taken.append(box)
            _label(plot.svg, label, *spot, box)
    return plot.render()


@dataclass(frozen=True)
class Axis:
    """From zero to `steps` times `step`."""

    label: str
    step: float = 20
    steps: int = 5

    @classmethod
    def reaching(cls, label: str, highest: float) -> Self:
        highest = highest or 1
        unit = 10.0 ** math.floor(math.log10(highest / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if highest <= 6 * unit * factor)
        return cls(label, step, math.ceil(highest / step))

    def ticks(self) -> list[float]:
        return [self.step * count for count in range(self.steps + 1)]

    def share(self, value: float) -> float:
        return value / (self.step * self.steps)


class Plot:
    def __init__(self, title: str, x_axis: Axis, y_axis: Axis) -> None:
        self.x_axis, self.y_axis = x_axis, y_axis
        self.svg = Element(
            "svg",
            {"font-family": "system-ui, sans-serif", "font-size": "12", "fill": "currentColor"},
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {HEIGHT}",
            role="img",
        )
        _add(self.svg, "title", title)
        for tick in x_axis.ticks():
            x, _ = self.position(tick, 0)
            _line(self.svg, x, TOP, x, BOTTOM, opacity=0.12 if tick else 0.7)
            _text(self.svg, _number(tick), x, BOTTOM + 18)
        for tick in y_axis.ticks():
            _, y = self.position(0, tick)
            _line(self.svg, LEFT, y, RIGHT, y, opacity=0.12 if tick else 0.7)
            _text(self.svg, _number(tick), LEFT - 8, y + 4, anchor="end")
        _text(self.svg, x_axis.label, (LEFT + RIGHT) / 2, HEIGHT - 8)
        _text(self.svg, y_axis.label, -(TOP + BOTTOM) / 2, 16, transform="rotate(-90)")

    def position(self, x: float, y: float) -> tuple[float, float]:
        return (
            round(LEFT + (RIGHT - LEFT) * self.x_axis.share(x), 1),
            round(BOTTOM - (BOTTOM - TOP) * self.y_axis.share(y), 1),
        )

    def dot(self, x: float, y: float, radius: float, tooltip: str) -> None:
        cx, cy = self.position(x, y)
        circle = _add(self.svg, "circle", cx=cx, cy=cy, r=radius, fill=ACCENT, opacity=0.85)
        _add(circle, "title", tooltip)

    def render(self) -> str:
        return tostring(self.svg, encoding="unicode")


@dataclass(frozen=True)
class Box:
    x: float  # Of the centre.
    y: float
    width: float
    height: float = LINE_HEIGHT

    def overlaps(self, other: "Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )


def _room_beside(x: float, y: float, width: float, taken: list[Box]) -> Box | None:
    """The nearest free place for a label, to the right or left of its point."""
    for lines in (0, -1, 1, -2, 2, -3, 3):
        for side in (1, -1):
            box = Box(x + side * (width / 2 + 8), y + lines * LINE_HEIGHT, width)
            fits = LEFT + width / 2 <= box.x <= WIDTH - width / 2
            if (
                fits
                and TOP / 2 <= box.y <= BOTTOM - LINE_HEIGHT / 2
                and not any(map(box.overlaps, taken))
            ):
                return box
    return None


def _label(svg: Element, label: str, x: float, y: float, box: Box) -> None:
    side, anchor = (1, "start") if box.x > x else (-1, "end")
    if box.y != y:
        _line(svg, x, y, x + 7 * side, box.y, opacity=0.5)
    _text(svg, label, x + 8 * side, box.y + 4, anchor=anchor, font_size=11)


def _number(value: float) -> str:
    """Four digits at most, and never an exponent: 0.00005, 2.5, 20k, 1.5M."""
    for unit, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= unit:
            return _number(value / unit) + suffix
    return format(Decimal(f"{value:.4g}"), "f")


def _line(svg: Element, x1: float, y1: float, x2: float, y2: float, **more: str | float) -> None:
    _add(svg, "line", None, x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", **more)


def _text(
    svg: Element, text: str, x: float, y: float, *, anchor: str = "middle", **more: str | float
) -> None:
    _add(svg, "text", text, x=x, y=y, text_anchor=anchor, **more)


def _add(parent: Element, tag: str, text: str | None = None, /, **values: str | float) -> Element:
    attributes = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in values.items()
    }
    element = SubElement(parent, tag, attributes)
    element.text = text and NOT_XML.sub("", text)
    return element
