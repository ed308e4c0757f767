"""A drawing's shapes as SVG. Each writer sets the labels itself, in the font of its text."""

from functools import cache
from itertools import chain

from examgen.typeset.figures.drawing import Circle, Drawing, Pen, Shape


def colour(grey: float) -> str:
    return "#" + f"{round(255 * grey):02x}" * 3


@cache
def _paint(pen: Pen | None, fill: float | None) -> str:
    paint = f"fill='{'none' if fill is None else colour(fill)}'"
    if pen:
        paint += f" stroke='{colour(pen.grey)}' stroke-width='{pen.width}'"
    if pen and pen.dash:
        paint += f" stroke-dasharray='{' '.join(map(str, pen.dash))}'"
    return paint


def shapes(drawing: Drawing) -> str:
    elements = []
    for item in drawing.items:
        if isinstance(item, Circle):
            position = f"cx='{item.x:.2f}' cy='{item.y:.2f}' r='{item.radius:.2f}'"
            elements.append(f"<circle {position} {_paint(item.pen, item.fill and round(item.fill, 2))}/>")
        elif isinstance(item, Shape) and item.outlines:
            ending = "Z" if item.closed else ""
            pattern = "".join(
                ["M" + " ".join(["%.2f %.2f"] * len(outline)) + ending for outline in item.outlines]
            )
            path = pattern % tuple(chain.from_iterable(chain.from_iterable(item.outlines)))
            elements.append(f"<path d='{path}' {_paint(item.pen, item.fill and round(item.fill, 2))}/>")
    return "".join(elements)


def svg(drawing: Drawing, content: str) -> str:
    """Wrap content in an SVG with a millimetre to spare all round, so that no stroke along the edge is cut."""
    width, height = drawing.width + 2, drawing.height + 2
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{width:.2f}mm' height='{height:.2f}mm' "
        f"viewBox='-1 -1 {width:.2f} {height:.2f}' stroke-linejoin='round'>{content}</svg>"
    )
