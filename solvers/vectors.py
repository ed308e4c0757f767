"""Vectors, entry by entry."""

from collections.abc import Sequence
from fractions import Fraction

from solvers.linear_algebra import dot
from solvers.values import Number, Vector, as_float

FLOAT_NOISE = 1e-12


def add(left: Vector, right: Vector) -> Vector:
    return [a + b for a, b in zip(left, right, strict=True)]


def subtract(left: Vector, right: Vector) -> Vector:
    return [a - b for a, b in zip(left, right, strict=True)]


def multiply(left: Vector, right: Vector) -> Vector:
    return [a * b for a, b in zip(left, right, strict=True)]


def total(values: Sequence[Number]) -> Number:
    """Do as `sum` does, but sooner for fractions."""
    return dot(values, [1] * len(values))


def net_total(terms: Sequence[Number]) -> Number:
    """Add terms that may cancel. Floats would then leave a trace, such as 7e-16, for a solution to print."""
    found = total(terms)
    return found if abs(found) > FLOAT_NOISE * max(map(abs, terms)) else Fraction(0)


def mean(values: Sequence[Number]) -> Number:
    return total(values) / len(values)


def descend(parameters: Vector, gradient: Vector, rate: Number) -> Vector:
    """One step against a gradient."""
    if {*map(type, gradient)} == {float}:  # the result is the same, but mixing in fractions is slow
        parameters, rate = list(map(as_float, parameters)), as_float(rate)
    return [value - rate * slope for value, slope in zip(parameters, gradient, strict=True)]
