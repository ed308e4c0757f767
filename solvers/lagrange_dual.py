"""The Lagrangian dual θ(λ) = min over x of f + Σλᵢgᵢ, its maximum, and the primal point that it leads to.

Over x ≥ 0, θ is quadratic piece by piece, according to which variables the inner minimum leaves at 0.
The steps work on the piece that holds the maximum.
"""

from solvers.graph import Graph
from solvers.linear_algebra import apply, transpose
from solvers.polynomial import Polynomial
from solvers.programme import (
    Case,
    Constraint,
    are_independent,
    cases_of,
    lower_bound,
    minimum_of,
    response_of,
    stationarity_of,
    valid_case,
    values_at,
)
from solvers.quadratic import Quadratic, affine, constant_of, degree_of, slope_of, spread, submatrix
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import add

graph = Graph()


def _inner_minimum(form: Quadratic, constraints: list[Constraint], at_zero: list[int]) -> Matrix:
    size = len(form.slope)
    moving = [i for i in range(size) if i not in at_zero]
    hessian = submatrix(form.hessian, moving)
    slopes = [form.slope, *(constraint.normal for constraint in constraints)]
    return transpose([spread(size, moving, minimum_of(hessian, [s[i] for i in moving])) for s in slopes])


def _never_negative(row: Vector, constraints: list[Constraint]) -> bool:
    """Whether a constant and the coefficients of λ give at least 0 for every λ that is allowed."""
    return min(row) >= 0 and not any(c.is_equality and k for c, k in zip(constraints, row[1:], strict=True))


@graph.step
def names(constraints: list[Constraint]) -> list[str]:
    return [f"lambda{i + 1}" for i in range(len(constraints))] if len(constraints) > 1 else ["lambda"]


@graph.step
def form(objective: Polynomial) -> Quadratic:
    return Quadratic.of(objective)


@graph.step
def stationarity(
    form: Quadratic, constraints: list[Constraint], variables: list[str], names: list[str]
) -> list[Polynomial]:
    return stationarity_of(form, constraints, [*variables, *names])


@graph.step
def piecewise(form: Quadratic, constraints: list[Constraint], domain: str) -> bool:
    """Whether x ≥ 0 gets in the way of the inner minimum for some λ."""
    if domain == "free":
        return False
    return not all(_never_negative(row, constraints) for row in _inner_minimum(form, constraints, []))


@graph.step
def at_zero(
    piecewise: bool, form: Quadratic, constraints: list[Constraint], variables: list[str]
) -> list[int]:
    """The variables, indexed from 0, that x ≥ 0 holds at 0 on the piece with the maximum."""
    if not piecewise:
        return []
    bounded = [*constraints, *(lower_bound(variables, i) for i in range(len(variables)))]
    offsets = values_at(bounded, minimum_of(form.hessian, form.slope))
    coupling = response_of(form.hessian, bounded).coupling
    case = valid_case(cases_of(offsets, coupling, [c.is_equality for c in bounded]))
    return [i for i, multiplier in enumerate(case.multipliers[len(constraints) :]) if multiplier]


@graph.step
def added(constraints: list[Constraint]) -> list[Constraint]:
    """The constraints whose terms λᵢgᵢ are added to f. One wrong sign here shows in both x(λ) and θ."""
    return constraints


@graph.step
def minimiser(form: Quadratic, added: list[Constraint], at_zero: list[int]) -> Matrix:
    """x(λ). Each variable's row holds its constant, then its coefficient of each λᵢ."""
    return _inner_minimum(form, added, at_zero)


@graph.step
def x_of_multipliers(minimiser: Matrix, names: list[str]) -> list[Polynomial]:
    return [affine(names, row[1:], row[0]) for row in minimiser]


@graph.step
def piece(
    piecewise: bool, at_zero: list[int], minimiser: Matrix, stationarity: list[Polynomial], names: list[str]
) -> list[Polynomial]:
    """What is at least 0 on the piece: the moving variables, and ∂L/∂xᵢ of those at 0."""
    size, conditions = len(minimiser), []
    for i, row in enumerate(minimiser if piecewise else []):
        if i in at_zero:
            slope = slope_of(stationarity[i])
            direct = [constant_of(stationarity[i]), *slope[size:]]
            through_x = apply(transpose(minimiser), slope[:size])
            row = add(direct, through_x)
        conditions.append(affine(names, row[1:], row[0]))
    return conditions


@graph.step
def f_of_multipliers(
    form: Quadratic, objective: Polynomial, minimiser: Matrix, names: list[str]
) -> Polynomial:
    start, *moves = transpose(minimiser)
    hessian = [apply(moves, apply(form.hessian, move)) for move in moves]
    return Quadratic(hessian, apply(moves, form.gradient(start)), objective(start)).polynomial(names)


@graph.step
def g_of_multipliers(added: list[Constraint], minimiser: Matrix, names: list[str]) -> list[Polynomial]:
    start, *moves = transpose(minimiser)
    pairs = zip(added, values_at(added, start), strict=True)
    return [affine(names, apply(moves, constraint.normal), offset) for constraint, offset in pairs]


@graph.step
def dual_function(f_of_multipliers: Polynomial, g_of_multipliers: list[Polynomial]) -> Polynomial:
    terms = dict(f_of_multipliers.terms)
    for i, g in enumerate(g_of_multipliers):
        for powers, coefficient in g.terms.items():
            times_multiplier = tuple(power + (j == i) for j, power in enumerate(powers))
            terms[times_multiplier] = terms.get(times_multiplier, 0) + coefficient
    return Polynomial(f_of_multipliers.variables, terms)


@graph.step
def dual_form(dual_function: Polynomial) -> Quadratic:
    form = Quadratic.of(dual_function)
    if degree_of(dual_function) > 2 or any(row[i] > 0 for i, row in enumerate(form.hessian)):
        raise Refusal("the dual function is not a concave quadratic")
    return form


@graph.step
def cases(dual_form: Quadratic, constraints: list[Constraint]) -> list[Case]:
    """The cases of the maximum over λ ≥ 0. Since ∂θ/∂λᵢ = gᵢ(x(λ)), they are those of the KKT conditions."""
    return list(cases_of(dual_form.slope, dual_form.hessian, [c.is_equality for c in constraints]))


@graph.step
def optimum(cases: list[Case]) -> Case:
    return valid_case(cases)


@graph.step
def multipliers_unique(
    optimum: Case,
    constraints: list[Constraint],
    variables: list[str],
    at_zero: list[int],
    piece: list[Polynomial],
) -> bool:
    margins = [condition(optimum.multipliers) for condition in piece]
    if min(margins, default=0) < 0:
        raise Refusal("the constraints and x ≥ 0 repeat each other at the optimum: leave out a redundant one")
    bounds = [lower_bound(variables, i) for i, margin in enumerate(margins) if i in at_zero or not margin]
    return are_independent([*optimum.touched(constraints), *bounds])


@graph.step
def multipliers(optimum: Case) -> Vector:
    return optimum.multipliers


@graph.step
def dual_value(dual_function: Polynomial, multipliers: Vector) -> Number:
    return dual_function(multipliers)


@graph.step
def x(minimiser: Matrix, multipliers: Vector) -> Vector:
    return apply(minimiser, [1, *multipliers])


@graph.step
def value(objective: Polynomial, x: Vector) -> Number:
    return objective(x)


@graph.step
def gap(value: Number, dual_value: Number) -> Number:
    return value - dual_value
