import math
from itertools import combinations, pairwise
from random import Random

import pytest

from examgen.figures import Digraph, Panels, Plot, Points
from examgen.typeset.figures.contours import positive_part
from examgen.typeset.figures.diagrams import draw
from examgen.typeset.figures.drawing import Circle, Label, Shape


def test_a_disc_has_its_area_and_its_circumference():
    pieces, border = positive_part(lambda x, y: 4 - x * x - y * y, (-3, 3), (-4, 3))
    area = sum(a[0] * b[1] - a[1] * b[0] for piece in pieces for a, b in pairwise(piece + piece[:1])) / 2
    assert area == pytest.approx(4 * math.pi, rel=0.005)
    assert sum(math.dist(*segment) for segment in border) == pytest.approx(4 * math.pi, rel=0.005)


@pytest.mark.parametrize("density", [0.3, 1])
def test_no_arrow_passes_through_a_node(density):
    rng = Random(0)
    for count in range(2, 9):
        nodes = "ABCDEFGH"[:count]
        items = draw(
            Digraph(nodes, [pair for pair in combinations(nodes, 2) if rng.random() < density])
        ).items
        circles = [item for item in items if isinstance(item, Circle)]
        assert len({(circle.x, circle.y) for circle in circles}) == count
        for (x, y), (u, v) in (item.outlines[0] for item in items if isinstance(item, Shape) and item.pen):
            spots = [(x + (u - x) * step / 20, y + (v - y) * step / 20) for step in range(1, 21)]
            assert all(math.dist(spot, (c.x, c.y)) > c.radius for spot in spots for c in circles)


def test_panels_fit_a_phone_without_shrinking():
    plot = Plot([Points([(1, 0), (2, 10)])], small=True, x_names=["low", "high"])
    drawing = draw(Panels([plot] * 3, "ABC"))
    assert drawing.width < 100
    assert [item.text for item in drawing.items if isinstance(item, Label)].count("high") == 3
