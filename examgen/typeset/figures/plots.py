"""Draws a `Plot`."""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from examgen import figures
from examgen.typeset.figures.contours import positive_part
from examgen.typeset.figures.drawing import (
    THIN,
    Circle,
    Drawing,
    Item,
    Label,
    Pen,
    Position,
    Shape,
    arrow,
    centred,
    corners,
    line,
    rectangle,
    text_width,
)

WIDTH, HEIGHT, LARGEST_SQUARE = 76.0, 48.0, 62.0
SMALL_SIDE = 40.0
TOP = 2.0
SHADE = 0.87
SMALL = 8.0
PENS: dict[figures.Stroke, Pen] = {
    "solid": Pen(0.3),
    "bold": Pen(0.55),
    "dashed": Pen(0.28, dash=(1.6, 1.0)),
    "dotted": Pen(0.3, dash=(0.3, 0.7)),
    "faint": Pen(0.18, 0.55),
}
_POLYGONS = {
    "square": [cmath.rect(1.25, math.pi * (0.25 + i / 2)) for i in range(4)],
    "diamond": [cmath.rect(1.3, math.pi * i / 2) for i in range(4)],
    "triangle": [cmath.rect(1.35, math.pi * (2 * i / 3 - 0.5)) for i in range(3)],
    "star": [cmath.rect(0.75 if i % 2 else 1.8, math.pi * (i / 5 - 0.5)) for i in range(10)],
}
_STROKES = {"cross": [1 + 1j, 1 - 1j], "plus": [1.3 + 0j, 1.3j]}


@dataclass
class _Frame:
    x: tuple[float, float]
    y: tuple[float, float]
    left: float
    width: float
    height: float

    def place(self, points: Iterable[figures.Point]) -> list[Position]:
        (x0, x1), (y0, y1) = self.x, self.y
        across, down = self.width / (x1 - x0), self.height / (y1 - y0)
        return [(self.left + (float(x) - x0) * across, TOP + (y1 - float(y)) * down) for x, y in points]

    def holds(self, point: Position) -> bool:
        return (
            -0.01 <= point[0] - self.left <= self.width + 0.01
            and -0.01 <= point[1] - TOP <= self.height + 0.01
        )

    def sides(self) -> list[tuple[float, float, float]]:
        """List the half-planes on the paper that together make the frame."""
        return [(-1, 0, self.left), (1, 0, -self.left - self.width), (0, -1, TOP), (0, 1, -TOP - self.height)]

    def data_corners(self) -> list[Position]:
        return corners(self.x[0], self.y[0], self.x[1] - self.x[0], self.y[1] - self.y[0])

    def clip(self, points: list[Position]) -> list[list[Position]]:
        """Give the parts of a polyline that lie inside."""
        if len(points) > 1 and all(map(self.holds, points)):
            return [points]
        runs: list[list[Position]] = []
        for start, end in pairwise(points):
            segment = [start, end]
            if not (self.holds(start) and self.holds(end)):
                for side in self.sides():
                    segment = _within(segment, side, closed=False)
            if len(segment) == 2 and runs and runs[-1][-1] == segment[0]:
                runs[-1].append(segment[1])
            elif len(segment) == 2:
                runs.append(segment)
        return runs


def _crossings(start: Position, end: Position, side: Sequence[float]) -> list[Position]:
    a, b, c = side
    before, after = a * start[0] + b * start[1] + c, a * end[0] + b * end[1] + c
    if (before <= 0) == (after <= 0):
        return []
    share = before / (before - after)
    return [(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))]


def _within(points: list[Position], side: Sequence[float], closed: bool = True) -> list[Position]:
    """Give the part of a polygon or segment where a·x + b·y + c ≤ 0."""
    a, b, c = side
    kept = []
    for start, end in pairwise(points + (points[:1] if closed else points[-1:])):
        if a * start[0] + b * start[1] + c <= 0:
            kept.append(start)
        kept += _crossings(start, end, side)
    return kept


def _points_of(layer: figures.Layer) -> Sequence[figures.Point]:
    match layer:
        case figures.Points(points) | figures.Curve(points) | figures.Region(points):
            return points
        case figures.Arrow(start, end):
            return [start, end]
    return []


def _range(given: tuple[float, float] | None, plot: figures.Plot, axis: int) -> tuple[float, float]:
    if given and given[0] < given[1]:
        return float(given[0]), float(given[1])
    values = [float(point[axis]) for layer in plot.layers for point in _points_of(layer)] or [0]
    margin = 0.1 * (max(values) - min(values)) or 1
    return min(values) - margin, max(values) + margin


def _ticks(low: float, high: float, length: float) -> list[tuple[float, str]]:
    least = (high - low) * 8 / length
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(count * step, f"{count * step:.10g}".replace("-", "−")) for count in counts]


def _grid_lines(frame: _Frame, step: float) -> tuple[list[float], list[float]]:
    across, up = (
        range(math.ceil(low / step), math.floor(high / step) + 1) for low, high in (frame.x, frame.y)
    )
    columns, rows = frame.place((n * step, 0) for n in across), frame.place((0, n * step) for n in up)
    return [x for x, _ in columns], [y for _, y in rows]


def _frame(plot: figures.Plot) -> _Frame:
    x, y = _range(plot.x_range, plot, 0), _range(plot.y_range, plot, 1)
    if not plot.equal_aspect:
        return _Frame(x, y, 0, *((SMALL_SIDE, 0.8 * SMALL_SIDE) if plot.small else (WIDTH, HEIGHT)))
    widest, tallest = (SMALL_SIDE, SMALL_SIDE) if plot.small else (WIDTH, LARGEST_SQUARE)
    scale = min(widest / (x[1] - x[0]), tallest / (y[1] - y[0]))

    def widened(low: float, high: float) -> tuple[float, float]:
        extra = max(0, 36 / scale - (high - low)) / 2
        return low - extra, high + extra

    x, y = widened(*x), widened(*y)
    return _Frame(x, y, 0, (x[1] - x[0]) * scale, (y[1] - y[0]) * scale)


def _markers(layer: figures.Points, points: list[Position]) -> list[Item]:
    items: list[Item] = [Circle(x, y, 2.1, Pen(0.25)) for x, y in points if layer.ring]
    if layer.marker in _POLYGONS:
        outlines = [[(x + z.real, y + z.imag) for z in _POLYGONS[layer.marker]] for x, y in points]
        return [*items, Shape(outlines, THIN, 0.6 if layer.marker in ("square", "diamond") else 0, True)]
    if layer.marker in _STROKES:
        arms = _STROKES[layer.marker]
        outlines = [[(x - z.real, y - z.imag), (x + z.real, y + z.imag)] for x, y in points for z in arms]
        return [*items, Shape(outlines, Pen(0.35))]
    return items + [Circle(x, y, 0.9, Pen(0.25), 0 if layer.marker == "dot" else 1) for x, y in points]


def _layer(layer: figures.Layer, frame: _Frame) -> list[Item]:
    match layer:
        case figures.Points():
            return _markers(layer, list(filter(frame.holds, frame.place(layer.points))))
        case figures.Curve():
            return [Shape(frame.clip(frame.place(layer.points)), PENS[layer.stroke])]
        case figures.Line(a, b, c):
            edges = pairwise([*frame.data_corners(), frame.data_corners()[0]])
            ends = [end for edge in edges for end in _crossings(*edge, (float(a), float(b), float(c)))]
            return [Shape([frame.place(ends)], PENS[layer.stroke])] if ends else []
        case figures.Arrow(start, end):
            return [
                item
                for run in frame.clip(frame.place([start, end]))
                for item in arrow(run[0], run[1], PENS["solid"])
            ]
        case figures.Zone(score):
            pieces, border = positive_part(score, frame.x, frame.y)
            return [
                Shape(list(map(frame.place, pieces)), None, SHADE, closed=True),
                Shape(list(map(frame.place, border)), PENS["solid"]),
            ]
        case figures.HalfPlanes(constraints):
            polygon = frame.data_corners()
            for constraint in constraints:
                polygon = _within(polygon, [float(value) for value in constraint])
            polygon = frame.place(polygon)
        case figures.Region():
            polygon = frame.place(layer.corners)
            for side in frame.sides():
                polygon = _within(polygon, side)
    return [Shape([polygon], None, SHADE, closed=True)] if polygon else []


def _along_curves(plot: figures.Plot, frame: _Frame) -> list[Position]:
    """List points about a millimetre apart on all the curves."""
    traced: list[Position] = []
    for layer in plot.layers:
        if isinstance(layer, figures.Curve):
            for (x, y), (u, v) in pairwise(frame.place(layer.points)):
                steps = min(40, 1 + int(math.dist((x, y), (u, v))))
                traced += [(x + (u - x) * n / steps, y + (v - y) * n / steps) for n in range(steps)]
    return traced


def _point_labels(plot: figures.Plot, frame: _Frame, translate: Callable[[str], str]) -> list[Item]:
    """Put each label on the side of its point where it has most room."""
    taken: list[tuple[float, float, float]] = []
    wanted: list[tuple[Position, str]] = []
    for layer in plot.layers:
        if isinstance(layer, figures.Points):
            points = frame.place(layer.points)
            taken += [(x, y, 2.2 if layer.ring else 1.2) for x, y in points]
            wanted += zip(points, layer.labels, strict=False)
        elif isinstance(layer, figures.Arrow):
            wanted.append((frame.place([layer.end])[0], layer.label))
    traced = _along_curves(plot, frame) if wanted else []
    labels: list[Item] = []
    for (x, y), text in wanted:
        if not text or not frame.holds((x, y)):
            continue
        half = text_width(text := translate(text), SMALL) / 2
        sides = [
            (half + 1.6, -2.6),
            (-half - 1.6, -2.6),
            (half + 1.6, 2.6),
            (-half - 1.6, 2.6),
            (0, -4),
            (0, 4),
        ]

        def crowding(spot: Position, half: float = half) -> float:
            outside = not (
                frame.holds((spot[0] - half, spot[1] - 1)) and frame.holds((spot[0] + half, spot[1] + 1))
            )
            covered = sum(abs(spot[0] - u) < half + r and abs(spot[1] - v) < 2.5 for u, v, r in taken)
            crossed = any(abs(spot[0] - u) < half + 0.4 and abs(spot[1] - v) < 1.6 for u, v in traced)
            return outside + covered + crossed / 2

        spot = min(((x + right, y + down) for right, down in sides), key=crowding)
        taken.append((*spot, half))
        labels.append(centred(*spot, text, SMALL))
    return labels


def _legend_sample(layer: figures.Layer, x: float, y: float) -> list[Item]:
    match layer:
        case figures.Points():
            return _markers(layer, [(x + 3, y)])
        case figures.Curve() | figures.Line():
            return [line((x, y), (x + 6, y), PENS[layer.stroke])]
        case figures.Arrow():
            return arrow((x, y), (x + 6, y), PENS["solid"])
    return [rectangle(x, y - 1.3, 6, 2.6, None, SHADE)]


def draw_plot(plot: figures.Plot, translate: Callable[[str], str], legend_below: bool = False) -> Drawing:
    frame = _frame(plot)
    x_ticks, y_ticks = _ticks(*frame.x, frame.width / 1.2), _ticks(*frame.y, frame.height * 1.2)
    x_ticks = [(at, translate(name)) for at, name in enumerate(plot.x_names, 1)] or x_ticks
    frame.left = left = (7 if plot.y_label else 2) + max(text_width(text, SMALL) for _, text in y_ticks)
    right, bottom = left + frame.width, TOP + frame.height
    xs = [x for x, _ in frame.place((value, 0) for value, _ in x_ticks)]
    ys = [y for _, y in frame.place((0, value) for value, _ in y_ticks)]
    shadings = figures.Region | figures.HalfPlanes | figures.Zone
    shaded = [layer for layer in plot.layers if isinstance(layer, shadings)]

    shapes = [item for layer in shaded for item in _layer(layer, frame) if isinstance(item, Shape)]
    items: list[Item] = [shape for shape in shapes if not shape.pen]
    columns, rows = _grid_lines(frame, float(plot.grid_step)) if plot.grid_step else (xs, ys)
    grid = [[(x, TOP), (x, bottom)] for x in columns] + [[(left, y), (right, y)] for y in rows]
    items += [Shape(grid, Pen(0.1, 0.8)), rectangle(left, TOP, frame.width, frame.height)]
    items += [shape for shape in shapes if shape.pen]  # a border may run along a grid line
    items += [
        item for layer in plot.layers if not isinstance(layer, shadings) for item in _layer(layer, frame)
    ]
    items += _point_labels(plot, frame, translate)
    items += [centred(x, bottom + 2.6, text, SMALL) for x, (_, text) in zip(xs, x_ticks, strict=True)]
    items += [
        Label(left - 1.2, y + 0.9, text, SMALL, "end") for y, (_, text) in zip(ys, y_ticks, strict=True)
    ]
    if plot.x_label:
        items.append(centred((left + right) / 2, bottom + 7, translate(plot.x_label)))
    if plot.y_label:
        items.append(Label(3, (TOP + bottom) / 2, translate(plot.y_label), anchor="middle", upward=True))

    width, height = right + (2 if plot.small else 4), bottom + (9.5 if plot.x_label else 5)
    x, y = (left, height + 2.5) if legend_below else (right + 3, TOP + 2.5)
    for layer in plot.layers:
        if layer.legend:
            text = translate(layer.legend)
            items += [*_legend_sample(layer, x, y), Label(x + 7.5, y + 0.9, text, SMALL)]
            width, y = max(width, x + 8 + text_width(text, SMALL)), y + 5
    return Drawing(width, max(y - 2.5, height), items)
