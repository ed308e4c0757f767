"""Derive the Lagrangian dual function of a quadratic programme, maximise it, and recover the primal point."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Options, Part, ProblemType
from examgen.figures import Curve, Line, Plot, Points, Row, subscripted
from examgen.problems._lagrange import Programme, add_case_rules, captions, sample_programme
from solvers.elimination import ELIMINATIONS
from solvers.lagrange_dual import graph
from solvers.polynomial import Polynomial
from solvers.programme import Case, Constraint
from solvers.quadratic import Quadratic, constant_of, spread, submatrix
from solvers.values import Kept, Matrix, Number, Vector, entries

CURVE_POINTS = 40
MOST_PLOTS = 3

Domain = Literal["free", "nonnegative"]


class DualOptions(Options):
    domain: Domain = Field(
        "free", description="With `nonnegative`, the inner minimum is over x ≥ 0, which gets no multipliers."
    )


class DualGiven(Programme):
    domain: Domain = "free"


problem = ProblemType(DualGiven, DualOptions, graph)


@problem.sampler
def sample(rng: Random, options: DualOptions) -> DualGiven:
    """Draw a programme.

    Easy has one variable, the others two. Hard has a second constraint, and one of the two is inactive.
    """
    size, hard = 1 if options.difficulty == "easy" else 2, options.difficulty == "hard"
    positive = options.domain == "nonnegative"
    givens = sample_programme(
        rng, size, coupled=False, active=1, inactive=1 if hard else 0, positive=positive
    )
    return DualGiven(**givens, domain=options.domain)


@problem.requires
def no_answer_is_zero(minimiser: Matrix, dual_function: Polynomial, dual_value: Number) -> bool:
    return all([*entries(minimiser), constant_of(dual_function), dual_value])


@problem.parts
def parts(variables: list[str], names: list[str], multipliers_unique: bool) -> list[Part]:
    """List the parts, without the multipliers where those may have several right answers."""
    return [
        Part("minimiser", 2.5, rows=captions(variables), columns=["constant", *captions(names)], exact=True),
        Part("dual_function", 3.5, exact=True),
        *([Part("multipliers", 2, columns=captions(names))] if multipliers_unique else []),
        Part("dual_value"),
        Part("x", columns=captions(variables)),
        Part("value", optional=True),  # it equals the dual value
    ]


@problem.route("multipliers")
def in_decimals(dual_form: Quadratic, optimum: Case, kept: Kept) -> Iterator[Vector]:
    tight = [number - 1 for number in optimum.tight]
    for elimination in ELIMINATIONS:
        found = elimination.solve(
            submatrix(dual_form.hessian, tight), [-dual_form.slope[i] for i in tight], kept
        )
        yield spread(len(dual_form.slope), tight, found)


@problem.mistake("added")
def multipliers_subtracted(constraints: list[Constraint]) -> list[Constraint]:
    return [Constraint(c.right, c.relation, c.left) for c in constraints]


@problem.mistake("dual_function")
def constraint_terms_left_out(f_of_multipliers: Polynomial) -> Polynomial:
    return f_of_multipliers


add_case_rules(problem)


@problem.mistake("x")
def multipliers_not_substituted(minimiser: Matrix) -> Vector:
    return [row[0] for row in minimiser]


@problem.figure
def dual_curve(
    dual_function: Polynomial,
    names: list[str],
    constraints: list[Constraint],
    piece: list[Polynomial],
    multipliers: Vector,
    value: Number,
) -> Plot | Row | None:
    """With several multipliers, one plot for each, in which the others stay at the maximum."""
    if len(names) > MOST_PLOTS:
        return None
    reach = max(map(abs, multipliers)) or Fraction(1)
    plots = []
    for i, (name, best) in enumerate(zip(names, multipliers, strict=True)):
        along = [
            best + reach * Fraction(2 * step - CURVE_POINTS, CURVE_POINTS) for step in range(CURVE_POINTS + 1)
        ]
        points = [
            [*multipliers[:i], t, *multipliers[i + 1 :]]
            for t in along
            if t >= 0 or constraints[i].is_equality
        ]
        curve = [
            (point[i], dual_function(point)) for point in points if all(edge(point) >= 0 for edge in piece)
        ]
        layers: list[Line | Curve | Points] = [
            Line(0, 1, -value, "dashed", "primal minimum"),
            Curve(curve, "solid", "dual function"),
            Points([(best, value)], "star", legend="dual maximum"),
        ]
        plots.append(Plot(layers, subscripted("λ", name.removeprefix("lambda")), "θ"))
    return Row(plots) if len(plots) > 1 else plots[0]
