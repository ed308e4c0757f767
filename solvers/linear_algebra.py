"""Small matrices as lists of rows, exact whenever their entries are."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from operator import mul

from solvers.integers import EXACT, sum_of_products, times
from solvers.values import Matrix, Number, Vector


def dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    """Sum the products, sparing fractions their slow operators."""
    types = {*map(type, left), *map(type, right)}
    if Fraction in types and types <= EXACT:
        return sum_of_products(left, right)
    return sum(map(times if Fraction in types else mul, left, right))


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def apply(matrix: Matrix, vector: Vector) -> Vector:
    if Fraction in map(type, chain(vector, *matrix)):
        return [dot(row, vector) for row in matrix]
    return [sum(map(mul, row, vector)) for row in matrix]


def product(left: Matrix, right: Matrix) -> Matrix:
    columns = transpose(right)
    return [apply(columns, row) for row in left]


def with_intercept(rows: Matrix) -> Matrix:
    return [[Fraction(1), *row] for row in rows]


def minor(matrix: Matrix, row: int, column: int) -> Matrix:
    return [line[:column] + line[column + 1 :] for index, line in enumerate(matrix) if index != row]


def cofactor(matrix: Matrix, row: int, column: int) -> Number:
    value = determinant(minor(matrix, row, column))
    return -value if (row + column) % 2 else value


def determinant(matrix: Matrix) -> Number:
    """Expand a determinant along its first row, as on paper. It is meant for sizes up to six."""
    if len(matrix) < 2:
        return matrix[0][0] if matrix else Fraction(1)
    if len(matrix) == 2:
        (a, b), (c, d) = matrix
        return a * d - b * c
    if len(matrix) == 3:
        (a, b, c), (d, e, f), (g, h, i) = matrix
        return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    return dot(matrix[0], [cofactor(matrix, 0, column) for column in range(len(matrix))])


def _cross(left: Vector, right: Vector) -> Vector:
    (a, b, c), (d, e, f) = left, right
    return [b * f - c * e, c * d - a * f, a * e - b * d]


def adjugate_of(matrix: Matrix) -> Matrix:
    if len(matrix) == 3:
        first, second, third = transpose(matrix)
        return [_cross(second, third), _cross(third, first), _cross(first, second)]
    size = range(len(matrix))
    return [[cofactor(matrix, row, column) for row in size] for column in size]
