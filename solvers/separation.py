"""How two classes of points in the plane can be separated: by a line, a circle or a tree."""

import math
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from solvers.plane_classifiers import Samples, of_class, splits

CENTRE = (5, 5)


class Street(NamedTuple):
    """The band in which a·x₁ + b·x₂ runs from the highest negative sample to the lowest positive one."""

    a: int
    b: int
    low: int
    high: int

    @property
    def width(self) -> float:
        """The distance between its edges, which is negative where the classes overlap."""
        return (self.high - self.low) / math.hypot(self.a, self.b)


def widest_street(samples: Samples) -> Street:
    """Find the widest band between the two classes.

    It runs along two samples of one class, or square to the line between two of different classes.
    """
    positives, negatives = of_class(samples, 1), of_class(samples, -1)
    normals = set()
    for (x, y, label), (u, v, other) in combinations(samples, 2):
        a, b = (y - v, u - x) if label == other else (x - u, y - v)
        common = math.gcd(a, b)
        normals |= {(a // common, b // common), (-a // common, -b // common)}
    streets = (
        Street(a, b, max([a * x + b * y for x, y in negatives]), min([a * x + b * y for x, y in positives]))
        for a, b in sorted(normals)
    )
    return max(streets, key=lambda street: street.width)


def _gap(first: list[float], second: list[float]) -> float:
    return max(min(first) - max(second), min(second) - max(first))


def radial_gap(samples: Samples) -> float:
    """The width of the widest empty ring about the centre that has one class on each side."""
    return _gap(*([math.dist(point, CENTRE) for point in of_class(samples, label)] for label in (1, -1)))


@lru_cache(maxsize=4096)
def fits_tree(samples: Samples, depth: int) -> bool:
    """Say whether any tree of this depth, greedy or not, classifies every sample correctly."""
    if len({label for *_, label in samples}) == 1:
        return True
    return depth > 0 and any(
        fits_tree(below, depth - 1) and fits_tree(above, depth - 1) for *_, below, above in splits(samples)
    )


def least_depth(samples: Samples) -> int:
    return next(depth for depth in range(len(samples)) if fits_tree(tuple(samples), depth))


def tree_cuts(samples: Samples) -> list[tuple[int, float, float, float]]:
    """List the cuts of a shallowest tree: a feature, a threshold, and the range of the other feature."""

    def within(samples: Samples, box: list[tuple[float, float]]) -> list[tuple[int, float, float, float]]:
        if not (depth := least_depth(samples)):
            return []
        axis, at, *sides = next(s for s in splits(samples) if all(fits_tree(t, depth - 1) for t in s[2:]))
        cuts = [(axis, at, *box[1 - axis])]
        for side, span in zip(sides, [(box[axis][0], at), (at, box[axis][1])], strict=True):
            cuts += within(side, [span, box[1]] if axis == 0 else [box[0], span])
        return cuts

    return within(samples, [(0, 2 * middle) for middle in CENTRE])
