"""Draws a figure again for a phone's screen, on which it could not be read if it were only made smaller."""

from itertools import zip_longest

from examgen.figures import Figure, Network, Panels, Plot, Row, Tree
from examgen.typeset.figures.diagrams import PENS, Translate, draw
from examgen.typeset.figures.drawing import Drawing, Item, Label, Shape, centred, moved, text_width
from examgen.typeset.figures.plots import SMALL, draw_plot

PHONE_MM = 88
_INDENT, _LINE = 5.0, 5.5


def narrow_drawings(figure: Figure, translate: Translate) -> list[Drawing]:
    """Give pieces to show under one another; none if the figure has only one layout."""
    match figure:
        case Plot():
            return [draw_plot(figure, translate, legend_below=True)]
        case Row(figures=figures, captions=captions) | Panels(figures=figures, captions=captions):
            pieces = []
            for one, caption in zip_longest(figures, captions[: len(figures)]):
                drawn = narrow_drawings(one, translate) or [draw(one, translate)]
                pieces += [*drawn[:-1], _captioned(drawn[-1], translate(caption or ""))]
            return pieces
        case Tree():
            return [_outline(figure, translate)]
        case Network():
            return _in_stages(figure, translate)
    return []


def _in_stages(network: Network, translate: Translate) -> list[Drawing]:
    """Draw a few layers at a time, each piece beginning with the last one's final layer."""
    layer_of = {node.key or node.label: at for at, layer in enumerate(network.layers) for node in layer}
    if any(abs(layer_of[edge.source] - layer_of[edge.target]) > 1 for edge in network.edges):
        return []  # no piece would hold an edge that skips a layer

    def drawn(start: int, end: int) -> Drawing:
        edges = [e for e in network.edges if all(start <= layer_of[n] < end for n in (e.source, e.target))]
        return draw(Network(network.layers[start:end], edges, network.titles[start:end]), translate)

    pieces, start = [], 0
    while (end := start + 2) <= len(network.layers):
        while end < len(network.layers) and drawn(start, end + 1).width <= PHONE_MM:
            end += 1
        pieces.append(drawn(start, end))
        start = end - 1
    return pieces


def _captioned(drawing: Drawing, caption: str) -> Drawing:
    width = max(drawing.width, text_width(caption))
    items = [
        *moved(drawing.items, (width - drawing.width) / 2, 0),
        centred(width / 2, drawing.height + 4, caption),
    ]
    return Drawing(width, drawing.height + 6.5, items) if caption else drawing


def _outline(tree: Tree, translate: Translate) -> Drawing:
    """Give each node a line of its own, indented under its parent."""
    items: list[Item] = []
    ends: list[float] = []

    def add(node: Tree, edge: str, x: float, parent_y: float | None, is_pruned: bool) -> None:
        is_pruned = is_pruned or node.emphasis == "pruned"
        pen, y = PENS["pruned" if is_pruned else node.emphasis], _LINE * (len(ends) + 0.6)
        if parent_y is not None:
            corner = x - _INDENT + 1.5
            items.append(Shape([[(corner, parent_y + 1.5), (corner, y - 1), (x - 0.8, y - 1)]], pen))
        end = x
        texts = (
            (edge and f"{translate(edge)}:", SMALL),
            (translate(node.label), 9),
            (translate(node.note), SMALL),
        )
        for text, size in texts:
            if text:
                items.append(Label(end, y, text, size, bold=size > SMALL and not is_pruned, grey=pen.grey))
                end += text_width(text, size) + 1.8
        ends.append(end)
        for branch, child in node.children:
            add(child, branch, x + _INDENT, y, is_pruned)

    add(tree, "", 0, None, False)
    return Drawing(max(ends), _LINE * len(ends), items)
