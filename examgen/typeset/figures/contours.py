"""Finds where a function of the plane is positive, by marching squares."""

from collections.abc import Callable
from itertools import groupby, pairwise

from examgen.typeset.figures.drawing import Position, corners

CELLS = 60

Outlines = list[list[Position]]


def positive_part(
    score: Callable[[float, float], float], x_range: Position, y_range: Position
) -> tuple[Outlines, Outlines]:
    """Give polygons that together cover it, and the segments of its border."""
    xs, ys = ([low + (high - low) * i / CELLS for i in range(CELLS + 1)] for low, high in (x_range, y_range))
    values = {(x, y): float(score(x, y)) for x in xs for y in ys}
    pieces: Outlines = []
    border: Outlines = []
    for low, high in pairwise(ys):
        cells = ([(left, low), (right, low), (right, high), (left, high)] for left, right in pairwise(xs))
        for inside, group in groupby(cells, key=lambda cell: sum(values[corner] > 0 for corner in cell)):
            run = list(group)
            if inside == 4:
                left, right = run[0][0][0], run[-1][1][0]
                pieces.append(corners(left, low, right - left, high - low))
            elif inside:
                for cell in run:
                    piece, segments = _cut(cell, values)
                    pieces.append(piece)
                    border += segments
    return pieces, border


def _cut(cell: list[Position], values: dict[Position, float]) -> tuple[list[Position], Outlines]:
    """Walk round a cell from a positive corner, so that each way out is followed by its way back in."""
    first = next(at for at, corner in enumerate(cell) if values[corner] > 0)
    piece, crossings = [], []
    for start, end in pairwise(cell[first:] + cell[: first + 1]):
        if values[start] > 0:
            piece.append(start)
        if (values[start] > 0) != (values[end] > 0):
            share = values[start] / (values[start] - values[end])
            crossings.append((start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])))
            piece.append(crossings[-1])
    return piece, [crossings[at : at + 2] for at in range(0, len(crossings), 2)]
