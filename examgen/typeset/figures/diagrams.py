"""Draws any figure; trees, networks, grids and rows are laid out here."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest
from typing import TypeAlias

from examgen.errors import ExamgenError
from examgen.figures import Digraph, Emphasis, Figure, Grid, Network, Panels, Plot, Row, Tree
from examgen.typeset.figures.digraphs import draw_digraph
from examgen.typeset.figures.drawing import (
    Circle,
    Drawing,
    Item,
    Label,
    Pen,
    Shape,
    arrow,
    centred,
    corners,
    line,
    moved,
    rectangle,
    text_width,
)
from examgen.typeset.figures.plots import SMALL, draw_plot
from solvers.values import Number

Translate: TypeAlias = Callable[[str], str]

PENS: dict[Emphasis, Pen] = {"plain": Pen(0.22), "highlight": Pen(0.6), "pruned": Pen(0.22, 0.45, (1, 0.8))}
_WEIGHT_FRAME = Pen(0.12, 0.45)  # without it, a level edge looks like a minus sign, or hides one
_HALF_CIRCLE = [cmath.rect(1, math.pi * (step / 10 - 0.5)) for step in range(11)]


def draw(figure: Figure, translate: Translate = str) -> Drawing:
    translations = {"": ""}

    def translated(text: str) -> str:
        return text and translations.setdefault(text, translate(text))

    drawing = _drawn(figure, translated)
    drawing.source = figure, translations
    return drawing


def _drawn(figure: Figure, translated: Translate) -> Drawing:
    match figure:
        case Plot():
            return draw_plot(figure, translated)
        case Tree():
            return _tree(figure, translated, pruned=False)[0]
        case Network():
            return _network(figure, translated)
        case Digraph():
            return draw_digraph(figure, translated)
        case Panels():
            return _panels(figure, translated)
        case Grid():
            return _grid(figure, translated)
        case Row():
            return _row(figure, translated)
    raise ExamgenError(f"A {type(figure).__name__} is not a figure.")


def _pill(x: float, y: float, half_width: float, radius: float, pen: Pen, fill: float) -> Item:
    if half_width <= radius:
        return Circle(x, y, radius, pen, fill)
    end = [z * radius + half_width - radius for z in _HALF_CIRCLE]
    return Shape([[(x + side * z.real, y + side * z.imag) for side in (1, -1) for z in end]], pen, fill, True)


def _on_white(x: float, y: float, text: str, pen: Pen, frame: Pen | None = None) -> list[Item]:
    width = text_width(text, SMALL) + (1.6 if frame else 0.8)
    label = centred(x, y, text, SMALL, grey=pen.grey)
    return [rectangle(x - width / 2, y - 1.6, width, 3.2, frame, 1), label] if text else []


def _tree(tree: Tree, translate: Translate, pruned: bool) -> tuple[Drawing, float]:
    """Draw a tree, and say how far from its left edge the root is."""
    pruned = pruned or tree.emphasis == "pruned"
    pen = PENS["pruned" if pruned else tree.emphasis]
    label, note = translate(tree.label), translate(tree.note)
    half = max(text_width(label), text_width(note, SMALL - 1), 4) / 2 + 2
    height = 9.6 if note else 6.2
    drop = height + 12

    items: list[Item] = []
    edges = []
    width, total_height = 0.0, height + 0.5
    for text, child in tree.children:
        below, root = _tree(child, translate, pruned)
        reach = text_width(text := translate(text), SMALL) * 0.75 + 1.8
        width += max(0, reach - root)
        items += moved(below.items, width, drop)
        edges.append((width + root, text, PENS["pruned" if pruned else child.emphasis]))
        width += max(below.width, root + reach)
        total_height = max(total_height, drop + below.height)
    x = (edges[0][0] + edges[-1][0]) / 2 if edges else 0
    shift = max(0, half + 1.2 - x)

    items += [line((x, height), (end, drop), edge_pen) for end, _, edge_pen in edges]
    for end, text, edge_pen in edges:
        items += _on_white(x + 0.68 * (end - x), height + 0.68 * 12, text, edge_pen)
    if edges:
        items.append(rectangle(x - half, 0, 2 * half, height, pen, 1))
    else:
        items.append(_pill(x, height / 2, half, height / 2, pen, 1 if pruned else 0.92))
    items.append(centred(x, 3.1, label, bold=tree.emphasis == "highlight", grey=pen.grey))
    if note:
        items.append(centred(x, 6.9, note, SMALL - 1, grey=pen.grey))
    drawing = Drawing(
        max(width, x + half + 1.2) + shift, total_height, moved(items, shift, 0) if shift else items
    )
    return drawing, x + shift


@lru_cache(maxsize=256)
def _label_spots(edges: tuple[tuple[complex, complex, int], ...]) -> list[complex]:
    """Find for each (start, end, label width) the spot on it that is clearest of other edges and labels."""
    spots: list[complex] = []
    for start, end, width in edges:

        def crowding(share: float, start: complex = start, end: complex = end, width: int = width) -> float:
            spot = start + share * (end - start)
            cost = 0.1 * abs(share - 0.4)
            for other, (_, _, its_width) in zip(spots, edges, strict=False):
                apart = spot - other
                if its_width > 0 and abs(apart.real) < (width + its_width) / 2 and abs(apart.imag) < 3.4:
                    cost += 20
            for begin, finish, _ in edges:
                if (begin, finish) != (start, end) and begin.real < spot.real < finish.real:
                    slope = (finish - begin).imag / (finish - begin).real
                    away = abs(begin.imag + slope * (spot - begin).real - spot.imag)
                    cost += 10 / (1 + max(0, away - abs(slope) * width / 2)) ** 2
            return cost

        nearest = min(0.5, (width / 2 + 2.5) / (abs((end - start).real) or 1))
        shares = [nearest + (1 - 2 * nearest) * step / 12 for step in range(13)]
        spots.append(start + min(shares, key=crowding) * (end - start))
    return spots


def _network(network: Network, translate: Translate) -> Drawing:
    nodes = [node for layer in network.layers for node in layer]
    radius = 4.6
    half = max(radius, *(text_width(translate(node.label)) / 2 + 1.5 for node in nodes))
    texts = [translate(edge.label) for edge in network.edges]
    widest = max((text_width(text, SMALL) for text in texts), default=0)
    titles = [translate(title) for title in network.titles]
    margin = max([half, *(text_width(text) / 2 for text in titles + [translate(n.note) for n in nodes])]) + 1
    across = max(2 * half + 16 + 3.2 * widest, 2 * margin + 2)
    notes = any(node.note for node in nodes)
    down, top = (22 if widest or notes else 14), radius + 1 + (6 if titles else 0)
    tallest = max(map(len, network.layers))

    centres = {
        node.key or node.label: complex(
            margin + column * across, top + (row + (tallest - len(layer)) / 2) * down
        )
        for column, layer in enumerate(network.layers)
        for row, node in enumerate(layer)
    }
    if len(centres) < len(nodes):
        raise ExamgenError("Two nodes of a network have the same label. Give each its own `key`.")
    spans = []
    for edge, text in zip(network.edges, texts, strict=True):
        if edge.source not in centres or edge.target not in centres or edge.source == edge.target:
            raise ExamgenError(f"The network has no two nodes called {edge.source!r} and {edge.target!r}.")
        start, end = centres[edge.source], centres[edge.target]
        along = (end - start) / abs(end - start)
        inset = along * radius + math.copysign(half - radius, along.real)
        framed = text_width(text, SMALL) + 1 if text else 0
        spans.append((start + inset, end - inset, 2 * math.ceil(framed / 2)))

    items: list[Item] = [centred(margin + at * across, 2, title) for at, title in enumerate(titles)]
    for edge, (start, end, _) in zip(network.edges, spans, strict=True):
        items += arrow((start.real, start.imag), (end.real, end.imag), PENS[edge.emphasis])
    for edge, text, spot in zip(network.edges, texts, _label_spots(tuple(spans)), strict=True):
        items += _on_white(spot.real, spot.imag, text, PENS[edge.emphasis], _WEIGHT_FRAME)
    for node, centre in zip(nodes, centres.values(), strict=True):
        x, y, pen = centre.real, centre.imag, PENS[node.emphasis]
        items.append(_pill(x, y, half, radius, pen, 0.9 if node.emphasis == "highlight" else 1))
        items.append(centred(x, y, translate(node.label), grey=pen.grey))
        items += _on_white(x, y + radius + 2.3, translate(node.note), pen)
    height = top + (tallest - 1) * down + radius + 1 + (4 if notes else 0)
    return Drawing(2 * margin + (len(network.layers) - 1) * across, height, items)


def _cell_text(cell: str | Number, translate: Translate) -> str:
    if isinstance(cell, str):
        return translate(cell)
    return (f"{cell:.4g}" if isinstance(cell, float) else str(cell)).replace("-", "−")


def _grid(grid: Grid, translate: Translate) -> Drawing:
    texts = [[_cell_text(cell, translate) for cell in row] for row in grid.cells]
    row_labels = [translate(label) for label in grid.row_labels]
    column_labels = [translate(label) for label in grid.column_labels]
    height = 7.0
    width = max(height, *(text_width(text) + 2.5 for row in [*texts, column_labels] for text in row))
    left = max((text_width(label) + 2 for label in row_labels), default=0.4)
    top = 5 if column_labels else 0.4

    items: list[Item] = [centred(left + (at + 0.5) * width, 2, text) for at, text in enumerate(column_labels)]
    for at, text in enumerate(row_labels):
        items.append(Label(left - 1.5, top + (at + 0.5) * height + 1, text, anchor="end"))
    outline = []
    for row, cells in enumerate(texts):
        for column, text in enumerate(cells):
            x, y = left + column * width, top + row * height
            shade = min(1, max(0, float(grid.shades[row][column]))) if grid.shades else 0
            items.append(rectangle(x, y, width, height, fill=1 - 0.42 * shade))
            items.append(centred(x + width / 2, y + height / 2, text))
            if (row, column) in grid.highlight:
                around = corners(x, y, width, height)
                beyond = [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]
                outline += [[around[i], around[i - 3]] for i in range(4) if beyond[i] not in grid.highlight]
    items.append(Shape(outline, Pen(0.7)))
    return Drawing(left + max(map(len, texts)) * width + 0.4, top + len(texts) * height + 0.4, items)


def _panels(panels: Panels, translate: Translate) -> Drawing:
    items: list[Item] = []
    width = top = 0.0
    for start in range(0, len(panels.figures), 2):
        pair = _row(Row(panels.figures[start : start + 2], panels.captions[start : start + 2]), translate, 2)
        items += moved(pair.items, 0, top)
        width, top = max(width, pair.width), top + pair.height + 1
    return Drawing(width, top - 1, items)


def _row(row: Row, translate: Translate, gap: float = 7) -> Drawing:
    drawings = [
        draw_plot(figure, translate, legend_below=True)
        if isinstance(figure, Plot)
        else draw(figure, translate)
        for figure in row.figures
    ]
    height = max(drawing.height for drawing in drawings)
    items: list[Item] = []
    left = 0.0
    is_centred = any(isinstance(figure, Grid) for figure in row.figures)
    for drawing, caption in zip_longest(
        drawings, map(translate, row.captions[: len(drawings)]), fillvalue=""
    ):
        assert isinstance(drawing, Drawing) and isinstance(caption, str)
        width = max(drawing.width, text_width(caption))
        top = (height - drawing.height) / 2 if is_centred else 0
        items += moved(drawing.items, left + (width - drawing.width) / 2, top)
        items.append(centred(left + width / 2, height + 4, caption))
        left += width + gap
    return Drawing(left - gap, height + (6.5 if row.captions else 0), items)
