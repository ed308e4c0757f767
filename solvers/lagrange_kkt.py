"""Minimise a quadratic under linear constraints by the KKT conditions, with L = f + Σαᵢgᵢ + Σβⱼhⱼ."""

from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.polynomial import Polynomial
from solvers.programme import (
    Case,
    Constraint,
    Response,
    are_independent,
    cases_of,
    minimum_of,
    response_of,
    stationarity_of,
    valid_case,
    values_at,
)
from solvers.quadratic import Quadratic, affine
from solvers.values import Number, Vector

graph = Graph()


def _of_constraints(values: Vector, constraints: list[Constraint], equality: bool) -> Vector:
    return [value for value, c in zip(values, constraints, strict=True) if c.is_equality == equality]


@graph.step
def names(constraints: list[Constraint]) -> list[str]:
    """The multipliers' names. Each has its constraint's number."""
    return [f"{'beta' if c.is_equality else 'alpha'}{number}" for number, c in enumerate(constraints, 1)]


@graph.step
def form(objective: Polynomial) -> Quadratic:
    return Quadratic.of(objective)


@graph.step
def free_minimum(form: Quadratic) -> Vector:
    """x₀, where ∇f = 0."""
    return minimum_of(form.hessian, form.slope)


@graph.step
def offsets(constraints: list[Constraint], free_minimum: Vector) -> Vector:
    return values_at(constraints, free_minimum)


@graph.step
def stationarity(
    form: Quadratic, constraints: list[Constraint], variables: list[str], names: list[str]
) -> list[Polynomial]:
    return stationarity_of(form, constraints, [*variables, *names])


@graph.step
def response(form: Quadratic, constraints: list[Constraint]) -> Response:
    return response_of(form.hessian, constraints)


@graph.step
def x_of_multipliers(free_minimum: Vector, response: Response, names: list[str]) -> list[Polynomial]:
    return [affine(names, row, start) for row, start in zip(response.shifts, free_minimum, strict=True)]


@graph.step
def g_of_multipliers(offsets: Vector, response: Response, names: list[str]) -> list[Polynomial]:
    return [affine(names, row, offset) for row, offset in zip(response.coupling, offsets, strict=True)]


@graph.step
def cases(offsets: Vector, response: Response, constraints: list[Constraint]) -> list[Case]:
    return list(cases_of(offsets, response.coupling, [c.is_equality for c in constraints]))


@graph.step
def optimum(cases: list[Case]) -> Case:
    return valid_case(cases)


@graph.step
def multipliers_unique(optimum: Case, constraints: list[Constraint]) -> bool:
    return are_independent(optimum.touched(constraints))


@graph.step
def multipliers(optimum: Case) -> Vector:
    return optimum.multipliers


@graph.step
def alpha(multipliers: Vector, constraints: list[Constraint]) -> Vector:
    return _of_constraints(multipliers, constraints, equality=False)


@graph.step
def beta(multipliers: Vector, constraints: list[Constraint]) -> Vector:
    return _of_constraints(multipliers, constraints, equality=True)


@graph.step
def active(multipliers: Vector, optimum: Case, constraints: list[Constraint]) -> frozenset[int]:
    """Tight inequalities: those with a multiplier, and any that x touches without pressing on it."""
    return frozenset(
        i + 1
        for i, constraint in enumerate(constraints)
        if not constraint.is_equality and (multipliers[i] or optimum.values[i] == optimum.multipliers[i] == 0)
    )


@graph.step
def x(free_minimum: Vector, response: Response, multipliers: Vector) -> Vector:
    return [start + dot(row, multipliers) for row, start in zip(response.shifts, free_minimum, strict=True)]


@graph.step
def value(objective: Polynomial, x: Vector) -> Number:
    return objective(x)
