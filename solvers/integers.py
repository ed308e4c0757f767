"""Exact arithmetic in plain integers, which is many times as fast as in fractions."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from solvers.values import Number, Vector, as_float

EXACT = frozenset({int, Fraction})
ZERO, ONE = Fraction(0), Fraction(1)


def as_integers(value: Any) -> Any:
    """Turn each whole fraction in a number, vector or matrix into an int. Beware that `/` then gives a float."""
    if type(value) is list:
        return list(map(as_integers, value))
    return value.numerator if type(value) is Fraction and value.denominator == 1 else value


def as_fractions(value: Any) -> Any:
    """Undo `as_integers`. A step's result needs this, since an int there is a count, which is marked exactly."""
    if type(value) is list:
        return list(map(as_fractions, value))
    return Fraction(value) if type(value) is int else value


def cleared(vector: Vector) -> list[int]:
    """Multiply an exact vector by its entries' common denominator."""
    ratios = [entry.as_integer_ratio() for entry in vector]
    common = math.lcm(*[below for _, below in ratios])
    return [above * (common // below) for above, below in ratios]


def times(first: Number, second: Number) -> Number:
    """Multiply. A fraction times a float gives the same as `*` does, only sooner."""
    if type(first) is float and type(second) is Fraction:
        return first * as_float(second)
    if type(first) is Fraction and type(second) is float:
        return as_float(first) * second
    return first * second


def sum_of_products(left: Sequence[Number], right: Sequence[Number]) -> Number:
    """The dot product of two exact vectors, which is reduced only once, at the end."""
    total, common = 0, 1
    for first, second in zip(left, right, strict=False):
        (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
        below = b * d
        if common % below:
            total, common = total * below, common * below
        total += a * c * (common // below)
    return Fraction(total, common)
