from fractions import Fraction
from itertools import combinations

import pytest

from examgen import figures as f
from examgen.errors import ExamgenError
from examgen.typeset.figures.diagrams import draw
from examgen.typeset.figures.drawing import Circle, Label, Shape, text_width
from examgen.typeset.figures.plots import PENS, SHADE

UNIT = {"x_range": (0, 1), "y_range": (0, 1), "equal_aspect": True}


def in_data_units(drawing, wanted):
    """The outlines of the wanted shapes in a plot of the unit square."""
    shapes = [item for item in drawing.items if isinstance(item, Shape)]
    (left, top), _, (right, bottom), _ = next(s for s in shapes if s.closed and s.fill is None).outlines[0]
    return [
        {(round((x - left) / (right - left), 6), round((bottom - y) / (bottom - top), 6)) for x, y in outline}
        for shape in filter(wanted, shapes)
        for outline in shape.outlines
    ]


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        (f.Line(1, 1, Fraction(-1, 2), "bold"), [{(0.5, 0), (0, 0.5)}]),
        (f.Line(1, -1, 0, "bold"), [{(0, 0), (1, 1)}]),
        (f.Line(1, 0, 5, "bold"), []),
        (f.Curve([(0, 0), (0.5, 2), (1, 0)], "bold"), [{(0, 0), (0.25, 1)}, {(0.75, 1), (1, 0)}]),
    ],
)
def test_lines_end_at_the_frame(layer, expected):
    assert in_data_units(draw(f.Plot([layer], **UNIT)), lambda shape: shape.pen == PENS["bold"]) == expected


def test_feasible_side_is_shaded():
    drawing = draw(f.Plot([f.HalfPlanes([(1, 1, -1), (-1, 0, 0.5)])], **UNIT))
    assert in_data_units(drawing, lambda shape: shape.fill == SHADE) == [{(0.5, 0), (1, 0), (0.5, 0.5)}]


def test_single_point_gets_a_frame():
    drawing = draw(f.Plot([f.Points([(3, 3)])]))
    (dot,) = [item for item in drawing.items if isinstance(item, Circle)]
    assert 0 < dot.x < drawing.width and 0 < dot.y < drawing.height


def test_tree_is_translated_and_its_labels_do_not_overlap():
    leaves = [
        ("a rather long value", f.Tree("yes")),
        ("another long value", f.Tree("no")),
        ("c", f.Tree("no")),
    ]
    drawing = draw(f.Tree("root", [("left", f.Tree("x", leaves)), ("right", f.Tree("y", leaves))]), str.upper)
    labels = [item for item in drawing.items if isinstance(item, Label)]
    assert len(labels) == 17 and all(label.text.isupper() for label in labels)
    for one, other in combinations(labels, 2):
        reach = (text_width(one.text, one.size) + text_width(other.text, other.size)) / 2
        assert one.y != other.y or abs(one.x - other.x) > reach


def test_edge_to_an_unknown_node_is_named():
    with pytest.raises(ExamgenError, match="'a' and 'z'"):
        draw(f.Network([[f.Node("a")], [f.Node("b")]], [f.Edge("a", "z")]))


def test_a_weight_is_framed_so_that_its_edge_is_no_minus_sign():
    drawing = draw(f.Network([[f.Node("a")], [f.Node("b")]], [f.Edge("a", "b", "3")]))
    (weight,) = (item for item in drawing.items if isinstance(item, Label) and item.text == "3")
    (frame,) = (item for item in drawing.items if isinstance(item, Shape) and item.pen and item.fill == 1)
    (left, top), _, (right, bottom), _ = frame.outlines[0]
    assert left < weight.x - 1 < weight.x + 1 < right
    assert top < weight.y < bottom
