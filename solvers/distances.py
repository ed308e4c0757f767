"""Lengths and distances, exact wherever they are rational."""

import math
from fractions import Fraction

from solvers.linear_algebra import dot
from solvers.values import Number, Vector
from solvers.vectors import mean, subtract


def squared_distance(point: Vector, origin: Vector) -> Number:
    difference = subtract(point, origin)
    return dot(difference, difference)


def manhattan_distance(point: Vector, origin: Vector) -> Number:
    return sum(map(abs, subtract(point, origin)))


def square_root(value: Number) -> Number:
    if type(value) is not float:
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return math.sqrt(value)


def centre(points: list[Vector]) -> Vector:
    return [mean(column) for column in zip(*points, strict=True)]
