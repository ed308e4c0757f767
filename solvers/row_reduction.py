"""Gauss-Jordan elimination in exact arithmetic, with a record of its row operations."""

from fractions import Fraction
from typing import Literal, NamedTuple

from solvers.integers import EXACT, as_fractions, cleared
from solvers.linear_algebra import determinant
from solvers.values import Matrix, Number, Refusal, Vector

LARGEST_BY_CRAMER = 3


class Operation(NamedTuple):
    """Swap `row` and `source`, divide `row` by `factor`, or add `factor` times `source`. Rows count from 1."""

    kind: Literal["swap", "divide", "add"]
    row: int
    source: int
    factor: Number


class Stage(NamedTuple):
    operations: list[Operation]
    rows: Matrix


def clear_column(matrix: Matrix, row: int, column: int, above: bool = True) -> Stage:
    """Make one entry a pivot of 1, with zeros below it and, unless told otherwise, above it."""
    rows, operations = matrix.copy(), []
    source = next((index for index in range(row, len(rows)) if rows[index][column]), None)
    if source is None:
        raise Refusal("the matrix is singular")
    if source != row:
        rows[row], rows[source] = rows[source], rows[row]
        operations.append(Operation("swap", row + 1, source + 1, 1))
    if (pivot := Fraction(rows[row][column])) != 1:
        rows[row] = [entry / pivot for entry in rows[row]]
        operations.append(Operation("divide", row + 1, row + 1, pivot))
    for index in range(0 if above else row, len(rows)):
        if index != row and (factor := -rows[index][column]):
            rows[index] = [
                entry + factor * other for entry, other in zip(rows[index], rows[row], strict=True)
            ]
            operations.append(Operation("add", index + 1, row + 1, factor))
    return Stage(operations, rows)


class Solutions(NamedTuple):
    """All solutions of a system: one `point` or None, and `directions`, a basis of the null space."""

    point: Vector | None
    directions: list[Vector]


def _by_cramers_rule(rows: Matrix) -> Vector | None:
    """Solve a small, exact, square system quickly, in integers. Any other, or a singular one, gives None."""
    if not 0 < len(rows) == len(rows[0]) - 1 <= LARGEST_BY_CRAMER:
        return None
    if not EXACT.issuperset([type(entry) for row in rows for entry in row]):
        return None
    *columns, right = map(list, zip(*map(cleared, rows), strict=True))
    if not (det := determinant(columns)):
        return None
    return [Fraction(determinant([*columns[:j], right, *columns[j + 1 :]]), det) for j in range(len(rows))]


def solutions_of(matrix: Matrix, right: Vector) -> Solutions:
    """All solutions of a linear system, singular or not."""
    width = len(matrix[0]) if matrix else 0
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    if point := _by_cramers_rule(rows):
        return Solutions(point, [])
    rows = as_fractions(rows)
    pivots: list[int] = []
    for column in range(width):
        if any(row[column] for row in rows[len(pivots) :]):
            rows = clear_column(rows, len(pivots), column).rows
            pivots.append(column)

    def read_off(column: int) -> Vector:
        return [rows[pivots.index(j)][column] if j in pivots else Fraction(0) for j in range(width)]

    directions = [
        [(j == free) - entry for j, entry in enumerate(read_off(free))]
        for free in range(width)
        if free not in pivots
    ]
    consistent = not any(row[-1] for row in rows[len(pivots) :])
    return Solutions(read_off(width) if consistent else None, directions)
