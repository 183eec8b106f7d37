"""Axes and marks in SVG, for a light or a dark page."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self
from xml.etree.ElementTree import Element, SubElement, tostring

Point = tuple[str, float, float]  # A name, and where it is.

ACCENT = "#3d7fe0"
LINE: dict[str, str | float] = {"stroke": ACCENT, "stroke_width": 2}
DASHED: dict[str, str | float] = {"opacity": 0.6, "stroke_dasharray": "5 4"}
WIDTH, HEIGHT = 480, 360
LEFT, RIGHT, TOP, BOTTOM = 56, 456, 16, 312
LINE_HEIGHT, LETTER_WIDTH = 13, 6.6  # Of a point's label; the width is a generous mean.
LONGEST_LABEL = 28
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Axis:
    """From `start`, in `steps` times `step`."""

    label: str
    step: float = 20
    steps: int = 5
    start: float = 0
    naming: Callable[[int], str] | None = None  # For whole numbers that stand for something.

    @classmethod
    def reaching(cls, label: str, highest: float) -> Self:
        highest = highest or 1
        unit = 10.0 ** math.floor(math.log10(highest / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if highest <= 6 * unit * factor)
        return cls(label, step, math.ceil(highest / step))

    @classmethod
    def spanning(cls, label: str, first: int, last: int, naming: Callable[[int], str]) -> Self:
        step = math.ceil((last - first) / 5) or 1
        return cls(label, step, math.ceil((last - first) / step) or 1, first, naming)

    def name(self, value: float) -> str:
        return self.naming(math.floor(value)) if self.naming else _number(value)

    def ticks(self) -> list[float]:
        return [self.start + self.step * count for count in range(self.steps + 1)]

    def share(self, value: float) -> float:
        return (value - self.start) / (self.step * self.steps)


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
            _line(self.svg, x, TOP, x, BOTTOM, opacity=0.7 if x == LEFT else 0.12)
            _text(self.svg, x_axis.name(tick), x, BOTTOM + 18)
        for tick in y_axis.ticks():
            _, y = self.position(0, tick)
            _line(self.svg, LEFT, y, RIGHT, y, opacity=0.7 if y == BOTTOM else 0.12)
            _text(self.svg, y_axis.name(tick), LEFT - 8, y + 4, anchor="end")
        _text(self.svg, x_axis.label, (LEFT + RIGHT) / 2, HEIGHT - 8)
        _text(self.svg, y_axis.label, -(TOP + BOTTOM) / 2, 16, transform="rotate(-90)")

    def position(self, x: float, y: float) -> tuple[float, float]:
        return (
            round(LEFT + (RIGHT - LEFT) * self.x_axis.share(x), 1),
            round(BOTTOM - (BOTTOM - TOP) * self.y_axis.share(y), 1),
        )

    def dot(self, x: float, y: float, radius: float, tooltip: str, colour: str = ACCENT) -> None:
        cx, cy = self.position(x, y)
        circle = _add(self.svg, "circle", cx=cx, cy=cy, r=radius, fill=colour, opacity=0.85)
        _add(circle, "title", tooltip)

    def named_dots(self, points: Sequence[Point], *, on_a_line: bool = False) -> None:
        """A name that finds no room is left to its dot's tooltip."""
        for name, x, y in points:
            self.dot(x, y, 4, f"{name}: {self.x_axis.name(x)}, {self.y_axis.name(y)}")
        taken = [Box(*self.position(x, y), width=8, height=8) for _, x, y in points]
        if on_a_line:  # It runs to the right from each dot, and would strike a name through.
            taken += [Box((dot.x + RIGHT) / 2, dot.y, RIGHT - dot.x, 0) for dot in taken]
        for name, x, y in sorted(points, key=lambda point: -point[2]):
            label, spot = _shortened(name), self.position(x, y)
            if box := _room_beside(*spot, LETTER_WIDTH * len(label), taken):
                taken.append(box)
                _label(self.svg, label, *spot, box)

    def path(self, points: Sequence[tuple[float, float]], **style: str | float) -> None:
        spots = " ".join("{},{}".format(*self.position(x, y)) for x, y in points)
        _add(self.svg, "polyline", None, points=spots, fill="none", **LINE | style)

    def diagonal(self, meaning: str) -> None:
        _line(self.svg, LEFT, BOTTOM, RIGHT, TOP, **DASHED)
        _line(self.svg, LEFT + 12, TOP + 18, LEFT + 35, TOP + 18, **DASHED)
        _text(self.svg, meaning, LEFT + 42, TOP + 22, anchor="start")

    def bar(self, start: float, end: float, height: float, tooltip: str) -> None:
        (left, top), (right, _) = self.position(start, height), self.position(end, 0)
        size = {"width": right - left - 2, "height": BOTTOM - top}
        _add(_add(self.svg, "rect", None, x=left + 1, y=top, fill=ACCENT, **size), "title", tooltip)

    def legend(self, styles: Mapping[str, Mapping[str, str]]) -> None:
        """In two columns, under the plot."""
        for at, (name, style) in enumerate(styles.items()):
            x, y = 12 + at % 2 * WIDTH / 2, HEIGHT + 12 + at // 2 * 18
            _add(self.svg, "line", None, x1=x, y1=y, x2=x + 34, y2=y, **{**LINE, **style})
            _text(self.svg, _shortened(name), x + 40, y + 4, anchor="start")
            self.svg.set("viewBox", f"0 0 {WIDTH} {y + 12}")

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


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"…{name[1 - LONGEST_LABEL :]}"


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
