"""Draws a `Digraph`."""

import cmath
import math
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from random import Random

from examgen.errors import ExamgenError
from examgen.figures import Digraph
from examgen.typeset.figures.drawing import Circle, Drawing, Item, Pen, arrow, centred, text_width

MOST_LAYOUTS = 300
SHIFTS = (0, 0, 0.5, -0.5)
CLEARANCE = 1.5
PEN = Pen(0.3)

Places = dict[str, complex]


def _levels(graph: Digraph) -> list[list[str]]:
    sorter = TopologicalSorter({node: [a for a, b in graph.arrows if b == node] for node in graph.nodes})
    try:
        sorter.prepare()
    except CycleError:
        raise ExamgenError("The arrows of a Digraph form a cycle.") from None
    levels = []
    while level := sorted(sorter.get_ready()):
        levels.append(level)
        sorter.done(*level)
    return levels


def _layered(levels: list[list[str]], radius: float) -> Iterator[Places]:
    """Yield layouts with a row for each level, the same ones each time. A shifted row lets an arrow pass it."""
    rng = Random(0)
    for _ in range(MOST_LAYOUTS):
        places = {}
        for depth, level in enumerate(levels):
            start = rng.choice(SHIFTS) - (len(level) - 1) / 2
            for at, node in enumerate(rng.sample(level, len(level))):
                places[node] = complex((start + at) * 4.8 * radius, depth * 3.6 * radius)
        yield places


def _ring(levels: list[list[str]], radius: float) -> Places:
    """Put the nodes on a ring, so large that a chord clears the node that it skips."""
    nodes = [node for level in levels for node in level]
    turn = 2 * math.pi / len(nodes)
    size = max(4.5 * radius, (radius + CLEARANCE) / (1 - math.cos(turn)))
    return {node: cmath.rect(size, at * turn - math.pi / 2) for at, node in enumerate(nodes)}


def _is_clear(graph: Digraph, places: Places, radius: float) -> bool:
    for source, target in graph.arrows:
        along = places[target] - places[source]
        for node in places.keys() - {source, target}:
            offset = (places[node] - places[source]) / along
            if 0 < offset.real < 1 and abs(offset.imag * along) < radius + CLEARANCE:
                return False
    return True


def _untidiness(graph: Digraph, places: Places) -> tuple[int, float]:
    """Count the crossings, then the length of the arrows."""

    def straddles(a: complex, b: complex, c: complex, d: complex) -> bool:
        return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < -1e-9

    spans = [(places[source], places[target]) for source, target in graph.arrows]
    crossings = sum(straddles(*u, *v) and straddles(*v, *u) for u, v in combinations(spans, 2))
    return crossings, round(sum(abs(end - start) ** 2 for start, end in spans), 6)


def draw_digraph(graph: Digraph, translate: Callable[[str], str]) -> Drawing:
    radius = max(4.2, *(text_width(translate(node)) / 2 + 1.2 for node in graph.nodes))
    levels = _levels(graph)
    clear = [places for places in _layered(levels, radius) if _is_clear(graph, places, radius)]
    places = min(clear, key=lambda places: _untidiness(graph, places)) if clear else _ring(levels, radius)
    margin = (radius + 0.5) * (1 + 1j)
    corner = complex(min(z.real for z in places.values()), min(z.imag for z in places.values())) - margin
    places = {node: place - corner for node, place in places.items()}

    items: list[Item] = []
    for source, target in graph.arrows:
        inset = cmath.rect(radius, cmath.phase(places[target] - places[source]))
        start, end = places[source] + inset, places[target] - inset
        items += arrow((start.real, start.imag), (end.real, end.imag), PEN)
    for node, z in places.items():
        items += [Circle(z.real, z.imag, radius, PEN, 1), centred(z.real, z.imag, translate(node), 10)]
    ends = [place + margin for place in places.values()]
    return Drawing(max(z.real for z in ends), max(z.imag for z in ends), items)
