"""A strictly convex quadratic objective under linear constraints, and the cases of its KKT conditions.

With every constraint written as g ≤ 0 or g = 0 and L = f + Σ mᵢgᵢ, stationarity makes x, and so each gᵢ, an
affine function of the multipliers m. A case assumes gᵢ = 0 for some inequalities and mᵢ = 0 for the others.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from solvers.integers import cleared
from solvers.linear_algebra import apply, determinant, dot, product, transpose
from solvers.polynomial import Polynomial
from solvers.quadratic import Quadratic, affine, constant_of, slope_of, spread, submatrix
from solvers.row_reduction import solutions_of
from solvers.values import Matrix, Refusal, Vector

Relation: TypeAlias = Literal["<=", ">=", "="]


@dataclass(frozen=True)
class Constraint:
    left: Polynomial
    relation: Relation
    right: Polynomial

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"

    def plain(self) -> str:
        return str(self)

    @property
    def is_equality(self) -> bool:
        return self.relation == "="

    @cached_property
    def g(self) -> Polynomial:
        """right − left for ≥, else left − right, unscaled."""
        low, high = (self.right, self.left) if self.relation == ">=" else (self.left, self.right)
        terms = low.terms | {p: low.terms[p] - c if p in low.terms else -c for p, c in high.terms.items()}
        return Polynomial(low.variables, terms)

    @cached_property
    def normal(self) -> Vector:
        return slope_of(self.g)


class Response(NamedTuple):
    """How x and the constraints' values move with the multipliers m."""

    shifts: Matrix
    """x = x₀ + shifts·m"""
    coupling: Matrix
    """g(x) = g(x₀) + coupling·m"""


def minimum_of(hessian: Matrix, slope: Vector) -> Vector:
    point = solutions_of(hessian, [-entry for entry in slope]).point
    assert point is not None, "the objective is strictly convex"
    return point


def response_of(hessian: Matrix, constraints: Sequence[Constraint]) -> Response:
    moves = [minimum_of(hessian, constraint.normal) for constraint in constraints]
    return Response(transpose(moves), [apply(moves, constraint.normal) for constraint in constraints])


def stationarity_of(form: Quadratic, constraints: Sequence[Constraint], names: list[str]) -> list[Polynomial]:
    """∂L/∂xᵢ for each i. `names` are those of the variables, then of the multipliers."""
    return [
        affine(names, [*row, *(constraint.normal[i] for constraint in constraints)], form.slope[i])
        for i, row in enumerate(form.hessian)
    ]


def lower_bound(variables: Sequence[str], index: int) -> Constraint:
    """xᵢ ≥ 0."""
    unit = [int(other == index) for other in range(len(variables))]
    return Constraint(affine(variables, unit), ">=", affine(variables, [0] * len(variables)))


def values_at(constraints: Sequence[Constraint], point: Vector) -> Vector:
    return [dot([*c.normal, constant_of(c.g)], [*point, 1]) for c in constraints]


class Case(NamedTuple):
    """One guess at which constraints are tight, and what follows from it.

    Constraints count from 1. Without `multipliers`, the assumed equations contradict each other.
    """

    tight: list[int]
    multipliers: Vector
    values: Vector
    negative: list[int]
    violated: list[int]
    redundant: bool
    """The equations have many solutions; any that is valid is also found by a case with fewer of them."""

    @property
    def valid(self) -> bool:
        return bool(self.multipliers) and not self.negative and not self.violated

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """A polynomial in the multipliers, without those that this case takes to be 0."""
        zeros = [i for i in range(len(polynomial.variables)) if i + 1 not in self.tight]
        terms = {powers: c for powers, c in polynomial.terms.items() if not any(powers[i] for i in zeros)}
        return Polynomial(polynomial.variables, terms)

    def touched(self, constraints: Sequence[Constraint]) -> list[Constraint]:
        """List the constraints with g = 0, whether assumed or not."""
        return [constraint for constraint, value in zip(constraints, self.values, strict=True) if not value]


def cases_of(offsets: Vector, coupling: Matrix, is_equality: Sequence[bool]) -> Iterator[Case]:
    """Every case for g = offsets + coupling·m, those with the fewest tight inequalities first."""
    everything = range(len(offsets))
    rows = [[offset, *row] for offset, row in zip(offsets, coupling, strict=True)]
    inequalities = [i for i in everything if not is_equality[i]]
    for count in range(len(inequalities) + 1):
        for chosen in combinations(inequalities, count):
            tight = [i for i in everything if is_equality[i] or i in chosen]
            numbers = [i + 1 for i in tight]
            point, directions = solutions_of(submatrix(coupling, tight), [-offsets[i] for i in tight])
            if point is None:
                yield Case(numbers, [], [], [], [], False)
                continue
            multipliers = spread(len(offsets), tight, point)
            values = apply(rows, [1, *multipliers])
            negative = [i + 1 for i in chosen if multipliers[i] < 0]
            violated = [i + 1 for i in inequalities if values[i] > 0]
            yield Case(numbers, multipliers, values, negative, violated, bool(directions))


def valid_case(cases: Iterable[Case]) -> Case:
    """Find the first valid case. A strictly convex objective has one wherever there is a feasible point."""
    for case in cases:
        if case.valid:
            return case
    raise Refusal("the problem is infeasible: no point satisfies all the constraints")


def are_independent(constraints: Sequence[Constraint]) -> bool:
    """Say whether constraints are linearly independent. Those tight at the optimum then have unique multipliers."""
    normals = [cleared(constraint.normal) for constraint in constraints]
    return len(normals) <= len(transpose(normals)) and determinant(product(normals, transpose(normals))) != 0
