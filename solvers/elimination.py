"""Linear systems as a student with a calculator solves them, rounding each number that is written down."""

from collections.abc import Callable
from operator import mul
from typing import NamedTuple

from solvers.values import Kept, Matrix, Refusal, Vector, floats_of

NOISE = 1e-9


def swept(matrix: Matrix, column: int, kept: Kept) -> Matrix:
    """Divide a row by its diagonal entry, and clear the rest of that column with it."""
    diagonal = matrix[column][column]
    pivot = [kept(entry / diagonal) for entry in matrix[column]]
    return [
        pivot if index == column else _less(row, row[column], pivot, kept) for index, row in enumerate(matrix)
    ]


def _less(row: Vector, factor: float, other: Vector, kept: Kept) -> Vector:
    return [kept(a - factor * b) if b else a for a, b in zip(row, other, strict=True)] if factor else row


def _first_pivot(sizes: list[float]) -> int:
    """Choose the first entry that is not zero, nor what rounding has left of a zero."""
    least = max(sizes) / 200
    return next((index for index, size in enumerate(sizes) if size > least), 0)


def _largest_pivot(sizes: list[float]) -> int:
    return sizes.index(max(sizes))


class Elimination(NamedTuple):
    """One way to eliminate: Gauss-Jordan's, or Gauss's with substitution from the last row upwards."""

    jordan: bool
    choose_pivot: Callable[[list[float]], int]

    def solve(self, matrix: Matrix, right: Vector, kept: Kept) -> Vector:
        rows = [floats_of([*row, value]) for row, value in zip(matrix, right, strict=True)]
        for column in range(len(rows)):
            chosen = column + self.choose_pivot([abs(row[column]) for row in rows[column:]])
            rows[column], rows[chosen] = rows[chosen], rows[column]
            pivot = rows[column]
            if abs(pivot[column]) <= NOISE:
                raise Refusal("the system is singular")
            if self.jordan:
                rows = swept(rows, column, kept)
            else:
                below = rows[column + 1 :]
                rows[column + 1 :] = [_less(r, kept(r[column] / pivot[column]), pivot, kept) for r in below]
        return [row[-1] for row in rows] if self.jordan else _substituted(rows, kept)


def _substituted(triangular: Matrix, kept: Kept) -> Vector:
    found: Vector = []
    for index, row in reversed(list(enumerate(triangular))):
        known = sum(map(kept, map(mul, row[index + 1 : -1], found)))
        found.insert(0, kept((row[-1] - known) / row[index]))
    return found


ELIMINATIONS = [
    Elimination(jordan, pivot) for pivot in (_first_pivot, _largest_pivot) for jordan in (True, False)
]
