"""The plots of the decision-boundary problem."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

from examgen.figures import Curve, HalfPlanes, Layer, Line, Panels, Plot, Points, Zone, numbered
from solvers import decision_boundary as solver
from solvers.plane_classifiers import MODELS, Samples, of_class
from solvers.separation import CENTRE, Street, radial_gap, tree_cuts, widest_street
from solvers.values import Number


def two_classes(
    layers: Sequence[Layer], samples: Samples, small: bool = True, with_numbers: bool = False
) -> Plot:
    classes = [
        Points(
            of_class(samples, label),
            "dot" if label > 0 else "circle",
            labels=[str(n) for n, sample in enumerate(samples, 1) if with_numbers and sample[2] == label],
        )
        for label in (1, -1)
    ]
    names = ("", "") if small else ("x₁", "x₂")
    return Plot([*layers, *classes], *names, (0, 10), (0, 10), equal_aspect=True, small=small, grid_step=1)


def _middle(street: Street) -> Line:
    return Line(street.a, street.b, -(street.low + street.high) / 2)


def boundaries(samples: Samples, models: list[str]) -> Panels:
    plots = [two_classes([Zone(MODELS[model](samples))], samples) for model in models]
    return Panels(plots, numbered(len(plots), "({})"))


def around_query(samples: Samples, query: tuple[int, int]) -> Plot:
    return two_classes([Points([query], "star", labels=["q"])], samples, small=False)


def data_sets(sets: list[Samples]) -> Panels:
    return Panels([two_classes([], samples) for samples in sets], ascii_uppercase)


def separating_lines(sets: list[Samples]) -> Panels:
    streets = map(widest_street, sets)
    pairs = zip(streets, sets, strict=True)
    return Panels(
        [two_classes([_middle(s)] if s.width > 0 else [], samples) for s, samples in pairs], ascii_uppercase
    )


def separating_circles(sets: list[Samples]) -> Panels | None:
    plots = {}
    for letter, samples in zip(ascii_uppercase, sets, strict=False):
        if (gap := radial_gap(samples)) > 0:
            inner = min(max(math.dist(point, CENTRE) for point in of_class(samples, c)) for c in (1, -1))
            radius, turns = inner + gap / 2, (step * math.pi / 30 for step in range(61))
            circle = [(CENTRE[0] + radius * math.cos(t), CENTRE[1] + radius * math.sin(t)) for t in turns]
            plots[letter] = two_classes([Curve(circle)], samples)
    return Panels(list(plots.values()), list(plots)) if plots else None


def shallowest_tree(sets: list[Samples], for_tree: int) -> Plot:
    samples = sets[for_tree - 1]
    cuts = [
        Curve([(at, end) if axis == 0 else (end, at) for end in ends])
        for axis, at, *ends in tree_cuts(samples)
    ]
    return two_classes(cuts, samples)


def _half_plane(weights: solver.Line, small: bool) -> Plot:
    reach = max(5, *(abs(at) + 1 for at in solver.intercepts(weights)))
    axes = [Line(1, 0, 0, "faint"), Line(0, 1, 0, "faint")]
    layers: list[Layer] = [HalfPlanes([[-weight for weight in weights]]), *axes, Line(*weights)]
    names = ("", "") if small else ("x₁", "x₂")
    return Plot(
        layers,
        *names,
        (-reach, reach),
        (-reach, reach),
        equal_aspect=True,
        small=small,
        grid_step=1 if reach <= 10 else 0,
    )


def half_planes(regions: list[solver.Line]) -> Panels:
    return Panels([_half_plane(weights, small=True) for weights in regions], ascii_uppercase)


def positive_side(weights: solver.Line) -> Plot:
    return _half_plane(weights, small=False)


def trained_svm(points: Samples, boundary: tuple[Number, ...]) -> Plot:
    a, b, c = boundary
    return two_classes([Line(a, b, c)], points, small=False, with_numbers=True)


def margins(points: Samples, street: Street) -> Plot:
    edges = [Line(street.a, street.b, -edge, "dashed") for edge in (street.low, street.high)]
    return two_classes([_middle(street), *edges], points, small=False, with_numbers=True)


def retrained(points: Samples, street: Street, without: dict[int, Street]) -> Panels:
    old = Line(street.a, street.b, -(street.low + street.high) / 2, "dotted")
    plots = [
        two_classes(
            [old, _middle(new), Points([points[n - 1][:2]], "cross")], [*points[: n - 1], *points[n:]]
        )
        for n, new in without.items()
    ]
    return Panels(plots, list(map(str, without)))


FIGURES = (
    *(boundaries, around_query, data_sets, separating_lines, separating_circles, shallowest_tree),
    *(half_planes, positive_side, trained_svm, margins, retrained),
)
