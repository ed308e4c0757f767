"""Vectors, entry by entry."""

from solvers.values import Number, Vector


def subtract(left: Vector, right: Vector) -> Vector:
    return [a - b for a, b in zip(left, right, strict=True)]


def multiply(left: Vector, right: Vector) -> Vector:
    return [a * b for a, b in zip(left, right, strict=True)]


def descend(parameters: Vector, gradient: Vector, rate: Number) -> Vector:
    """One step against a gradient."""
    return [value - rate * slope for value, slope in zip(parameters, gradient, strict=True)]
