"""Vectors, entry by entry."""

from collections.abc import Sequence

from solvers.linear_algebra import dot
from solvers.values import Number, Vector, as_float


def add(left: Vector, right: Vector) -> Vector:
    return [a + b for a, b in zip(left, right, strict=True)]


def subtract(left: Vector, right: Vector) -> Vector:
    return [a - b for a, b in zip(left, right, strict=True)]


def multiply(left: Vector, right: Vector) -> Vector:
    return [a * b for a, b in zip(left, right, strict=True)]


def total(values: Sequence[Number]) -> Number:
    """Do as `sum` does, but sooner for fractions."""
    return dot(values, [1] * len(values))


def mean(values: Sequence[Number]) -> Number:
    return total(values) / len(values)


def descend(parameters: Vector, gradient: Vector, rate: Number) -> Vector:
    """One step against a gradient."""
    if {*map(type, gradient)} == {float}:  # the result is the same, but mixing in fractions is slow
        parameters, rate = list(map(as_float, parameters)), as_float(rate)
    return [value - rate * slope for value, slope in zip(parameters, gradient, strict=True)]
