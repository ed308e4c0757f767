"""Polynomials of degree one and two in matrix form."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from solvers.integers import ZERO
from solvers.linear_algebra import apply, determinant
from solvers.polynomial import Polynomial
from solvers.values import Matrix, Number, Vector
from solvers.vectors import add


@cache
def _powers(size: int, *factors: int) -> tuple[int, ...]:
    return tuple(map(factors.count, range(size)))


def _affine_terms(size: int, slope: Vector, constant: Number) -> dict[tuple[int, ...], Number]:
    terms = {_powers(size, i): Fraction(entry) for i, entry in enumerate(slope) if entry}
    return {**terms, _powers(size): Fraction(constant)} if constant else terms


def affine(variables: Sequence[str], slope: Vector, constant: Number = 0) -> Polynomial:
    return Polynomial(tuple(variables), _affine_terms(len(variables), slope, constant))


def slope_of(polynomial: Polynomial) -> Vector:
    size = len(polynomial.variables)
    return [polynomial.coefficient(*_powers(size, i)) for i in range(size)]


def constant_of(polynomial: Polynomial) -> Number:
    return polynomial.coefficient(*_powers(len(polynomial.variables)))


def degree_of(polynomial: Polynomial) -> int:
    return max(map(sum, polynomial.terms), default=0)


class Quadratic(NamedTuple):
    """½ xᵀ·hessian·x + slope·x + constant"""

    hessian: Matrix
    slope: Vector
    constant: Number = 0

    @classmethod
    def of(cls, polynomial: Polynomial) -> "Quadratic":
        size = len(polynomial.variables)
        hessian = [[polynomial.coefficient(*_powers(size, i, j)) for j in range(size)] for i in range(size)]
        for i in range(size):
            hessian[i][i] *= 2
        return cls(hessian, slope_of(polynomial), constant_of(polynomial))

    def polynomial(self, variables: Sequence[str]) -> Polynomial:
        size = len(variables)
        terms = _affine_terms(size, self.slope, self.constant)
        for i, j in combinations_with_replacement(range(size), 2):
            above, below = self.hessian[i][j].as_integer_ratio()
            terms[_powers(size, i, j)] = Fraction(above, 2 * below if i == j else below)
        return Polynomial(tuple(variables), terms)

    def gradient(self, point: Vector) -> Vector:
        return add(apply(self.hessian, point), self.slope)

    def derivatives(self, variables: Sequence[str]) -> list[Polynomial]:
        return [affine(variables, row, entry) for row, entry in zip(self.hessian, self.slope, strict=True)]


def submatrix(matrix: Matrix, kept: Sequence[int]) -> Matrix:
    return [[matrix[i][j] for j in kept] for i in kept]


def is_positive_definite(matrix: Matrix) -> bool:
    """Say whether all leading principal minors are positive: Sylvester's criterion."""
    return all(determinant(submatrix(matrix, range(size + 1))) > 0 for size in range(len(matrix)))


def is_positive_semidefinite(matrix: Matrix) -> bool:
    """Say whether no principal minor is negative."""
    indices = range(len(matrix))
    subsets = (kept for size in indices for kept in combinations(indices, size + 1))
    return all(determinant(submatrix(matrix, kept)) >= 0 for kept in subsets)


def spread(size: int, positions: Sequence[int], values: Vector) -> Vector:
    """A vector with these values at these positions, and zeros elsewhere."""
    placed = dict(zip(positions, values, strict=True))
    return [placed.get(index, ZERO) for index in range(size)]
