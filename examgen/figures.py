"""Figures as plain data: problems build them, documents draw them.

Numbers may be integers, fractions or floats. Text is plain Unicode ("x₁", "δ = 0.25"), not LaTeX, and each
piece passes whole through a translating function when it is drawn. Meaning is carried by shape, dash and
weight, never by colour, so figures survive a black-and-white printer.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from solvers.values import Number

Point: TypeAlias = Sequence[Number]
"""(x, y)"""
Marker: TypeAlias = Literal["dot", "circle", "square", "triangle", "diamond", "cross", "plus", "star"]
Stroke: TypeAlias = Literal["solid", "bold", "dashed", "dotted", "faint"]
Emphasis: TypeAlias = Literal["plain", "highlight", "pruned"]
"""Highlighted is bold; pruned is dashed and grey."""

CLASS_MARKERS: tuple[Marker, ...] = ("dot", "circle", "triangle", "square", "diamond", "cross")
"""Markers that are easy to tell apart: give the i-th class the i-th."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(count: int, pattern: str = "{}") -> list[str]:
    """List the captions 1, 2, …, or with the pattern "({})" the captions (1), (2), …."""
    return [pattern.format(number) for number in range(1, count + 1)]


def number_label(number: Number) -> str:
    """Write a number as a decimal, with a true minus sign."""
    return f"{float(number):.12g}".replace("-", "−")


def subscripted(letter: str, index: int | str) -> str:
    """A name such as x₁, for a figure."""
    return letter + str(index).translate(_SUBSCRIPTS)


@dataclass(frozen=True)
class Points:
    points: Sequence[Point]
    marker: Marker = "dot"
    ring: bool = False
    """Circle each point, as for support vectors."""
    labels: Sequence[str] = ()
    """Written beside the points, in the same order."""
    legend: str = ""


@dataclass(frozen=True)
class Curve:
    """Straight segments through the points. About 60 points make a smooth curve."""

    points: Sequence[Point]
    stroke: Stroke = "solid"
    legend: str = ""


@dataclass(frozen=True)
class Line:
    """The whole line a·x + b·y + c = 0, as far as the frame shows it."""

    a: Number
    b: Number
    c: Number
    stroke: Stroke = "solid"
    legend: str = ""


@dataclass(frozen=True)
class Region:
    """A shaded polygon."""

    corners: Sequence[Point]
    legend: str = ""


@dataclass(frozen=True)
class HalfPlanes:
    """Shades where a·x + b·y + c ≤ 0 for every (a, b, c), as far as the frame shows it: a feasible set."""

    constraints: Sequence[Sequence[Number]]
    legend: str = ""


@dataclass(frozen=True)
class Zone:
    """Shades and outlines where `score(x, y)` is positive. It is sampled on a grid, so it should be continuous."""

    score: Callable[[float, float], float]
    legend: str = ""


@dataclass(frozen=True)
class Arrow:
    start: Point
    end: Point
    label: str = ""
    legend: str = ""


Layer: TypeAlias = Points | Curve | Line | Region | HalfPlanes | Zone | Arrow


@dataclass(frozen=True)
class Plot:
    """Layers drawn in order and clipped to the frame. A range that is left out fits the layers' points."""

    layers: Sequence[Layer]
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[Number, Number] | None = None
    y_range: tuple[Number, Number] | None = None
    equal_aspect: bool = False
    small: bool = False
    """Of a size at which two fit side by side on a phone, with text as large as ever."""
    grid_step: Number = 0
    """The distance between grid lines, so that coordinates can be counted. With 0 they follow the ticks."""
    x_names: Sequence[str] = ()
    """Written at x = 1, 2, … in place of numbers."""


@dataclass(frozen=True)
class Tree:
    """A node and all below it. A node without children is a leaf."""

    label: str
    children: Sequence[tuple[str, "Tree"]] = ()
    """(label of the edge, child), left to right."""
    note: str = ""
    """Small text under the label, such as the rows that reach the node."""
    emphasis: Emphasis = "plain"
    """Also styles the edge from the parent. "pruned" extends to the whole subtree."""


@dataclass(frozen=True)
class Node:
    label: str
    """Written inside the node, and what edges call it unless it has a `key`."""
    note: str = ""
    """Small text beside the node, such as its bias or value."""
    emphasis: Emphasis = "plain"
    key: str = ""


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    label: str = ""
    emphasis: Emphasis = "plain"


@dataclass(frozen=True)
class Network:
    """Layers of nodes, left to right, joined by arrows: a neural network or a trellis."""

    layers: Sequence[Sequence[Node]]
    edges: Sequence[Edge]
    titles: Sequence[str] = ()
    """One above each layer."""


@dataclass(frozen=True)
class Digraph:
    """A directed graph without cycles. It is laid out from the top down, and no arrow passes through a node."""

    nodes: Sequence[str]
    arrows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Grid:
    """A matrix of cells, each text or a number. Cells are addressed as (row, column) from 0."""

    cells: Sequence[Sequence[str | Number]]
    shades: Sequence[Sequence[Number]] = ()
    """For each cell, from 0 (white) to 1 (the darkest grey that can still be read)."""
    highlight: Collection[tuple[int, int]] = ()
    """These cells get a bold outline as a group."""
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()


@dataclass(frozen=True)
class Row:
    """Figures side by side, scaled down together if the line is too short."""

    figures: Sequence["Figure"]
    captions: Sequence[str] = ()


@dataclass(frozen=True)
class Panels:
    """Small figures to compare, two to a line, each over its caption."""

    figures: Sequence["Figure"]
    captions: Sequence[str]


Figure: TypeAlias = Plot | Tree | Network | Digraph | Grid | Row | Panels
