"""Samples of the classes +1 and −1 in a plot."""

from examgen.figures import CLASS_MARKERS, Points
from solvers.values import Matrix


def points_by_class(samples: Matrix) -> list[Points]:
    """Each row holds two features and its class, and is labelled with its number."""
    layers = []
    for sign, legend, marker in zip((1, -1), ("y = +1", "y = −1"), CLASS_MARKERS, strict=False):
        if members := {str(number): row[:2] for number, row in enumerate(samples, 1) if row[-1] == sign}:
            layers.append(Points(list(members.values()), marker, labels=list(members), legend=legend))
    return layers
