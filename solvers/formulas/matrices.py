"""Matrix arithmetic for formulas' values. A matrix is a list of rows, and a vector is a column."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from solvers.values import Matrix, Number, each, entries, shape

LARGEST_POWER = 8


class Misfit(TypeError):
    """The sizes of a formula's vectors and matrices do not fit together."""


class Identity(NamedTuple):
    """A multiple of the identity matrix, of whatever size fits."""

    scale: Number


def is_scalar(value: Any) -> bool:
    return type(value) not in (list, Identity)


def is_column(value: Any) -> bool:
    return type(value) is list and len(value[0]) == 1


def unboxed(rows: Matrix) -> Any:
    return rows[0][0] if shape(rows) == (1, 1) else rows


def sized(value: Any, like: Any) -> Any:
    """An identity at the size of the matrix that it meets."""
    if type(value) is not Identity or type(like) is not list:
        return value
    return [[value.scale * (i == j) for j in range(len(like))] for i in range(len(like))]


def entrywise(function: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """A number goes with each entry of a vector, as in Xw + b. Added to a matrix it is an error: A + λ."""
    if type(left) is type(right) is Identity:
        return Identity(function(left.scale, right.scale))
    left, right = sized(left, right), sized(right, left)
    if is_scalar(left) and is_column(right):
        return each(lambda entry: function(left, entry), right)
    if is_column(left) and is_scalar(right):
        return each(lambda entry: function(entry, right), left)
    if Identity in (type(left), type(right)) or shape(left) != shape(right):
        raise Misfit
    if is_scalar(left):
        return function(left, right)
    return [list(map(function, one, other)) for one, other in zip(left, right, strict=True)]


def difference(left: Any, right: Any, noise: Number) -> Any:
    """Left minus right, with exactly 0 where only lost digits part them. A plain 0 fits any matrix."""
    if type(left) is list and is_scalar(right) and not right:
        return left
    if type(right) is list and is_scalar(left) and not left:
        return product(-1, right)
    gaps = entrywise(lambda a, b: (a - b) * (abs(a - b) > noise * abs(a)), left, right)
    return gaps.scale if type(gaps) is Identity else gaps


def product(left: Any, right: Any) -> Any:
    if type(left) is list and type(right) is list:
        if len(left[0]) != len(right):
            raise Misfit
        columns = transposed(right)
        return unboxed([[sum(map(operator.mul, row, column)) for column in columns] for row in left])
    a, b = (value.scale if type(value) is Identity else value for value in (left, right))
    if type(a) is list:
        return each(lambda entry: entry * b, a)
    if type(b) is list:
        return each(lambda entry: a * entry, b)
    return Identity(a * b) if Identity in (type(left), type(right)) else a * b


def transposed(value: Any) -> Any:
    return [list(column) for column in zip(*value, strict=True)] if type(value) is list else value


def square(value: Any) -> Matrix:
    if type(value) is not list or len(value) != len(value[0]):
        raise Misfit
    return value


def power(matrix: Any, exponent: int, noise: Number) -> Any:
    if type(matrix) is Identity:
        return Identity(matrix.scale**exponent)
    base = eliminated(matrix, noise)[1] if exponent < 0 else square(matrix)
    if not base:
        raise ZeroDivisionError
    result: Any = Identity(noise**0)
    for _ in range(abs(exponent)):
        result = product(result, base)
    return result


def eliminated(matrix: Any, noise: Number) -> tuple[Number, Matrix]:
    """The determinant and the inverse, by Gauss and Jordan. A singular matrix has an empty inverse."""
    size = len(square(matrix))
    negligible = noise * max(map(abs, entries(matrix)))
    rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    determinant = 1
    for at in range(size):
        best = max((abs(rows[i][at]), i) for i in range(at, size))[1]
        rows[at], rows[best] = rows[best], rows[at]
        pivot = rows[at][at]
        if abs(pivot) <= negligible:
            return 0 * pivot, []
        determinant *= pivot if best == at else -pivot
        lead = [entry / pivot for entry in rows[at]]
        rows = [[a - row[at] * b for a, b in zip(row, lead, strict=True)] for row in rows]
        rows[at] = lead
    return determinant, [row[size:] for row in rows]
