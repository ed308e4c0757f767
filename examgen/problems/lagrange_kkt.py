"""Minimise a quadratic under linear constraints by examining every case of the KKT conditions."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from examgen.authoring import Options, Part, ProblemType
from examgen.figures import Curve, HalfPlanes, Layer, Line, Plot, Points, subscripted
from examgen.problems._lagrange import Programme, add_case_rules, captions, sample_programme
from solvers.elimination import ELIMINATIONS, Elimination
from solvers.lagrange_kkt import graph
from solvers.linear_algebra import apply, transpose
from solvers.polynomial import Polynomial
from solvers.programme import Case, Constraint, Response
from solvers.quadratic import Quadratic, constant_of, spread, submatrix
from solvers.row_reduction import solutions_of
from solvers.values import Kept, Number, Vector, each

CONTOUR_POINTS = 48


class KktOptions(Options):
    variables: Literal[2, 3] | None = Field(
        None, description="Number of variables: three when hard with an equality, else two. Two get a figure."
    )
    constraints: Literal["inequalities", "equalities", "mixed"] = Field(
        "inequalities", description="`mixed` adds an equality to the inequalities."
    )
    inequalities: Literal[1, 2, 3] | None = Field(
        None, description="One when easy, else two. Three make eight cases, which can take most of an hour."
    )

    def offering(self, shapes: Mapping[str, tuple[int, ...]]) -> Self:
        if self.constraints == "equalities" or not shapes.get("offsets"):
            return self
        equalities = 1 if self.constraints == "mixed" else 0
        return self.model_copy(update={"inequalities": shapes["offsets"][0] - equalities})

    @property
    def fewest_variables(self) -> int:
        """A hard problem has two tight constraints. With an equality among them, a plane would leave no choice."""
        return 3 if self.difficulty == "hard" and self.constraints != "inequalities" else 2

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.variables and self.variables < self.fewest_variables:
            raise ValueError("a hard problem with an equality needs three variables")
        if self.inequalities and self.constraints == "equalities":
            raise ValueError('with constraints = "equalities" there are no inequalities')
        return self


problem = ProblemType(Programme, KktOptions, graph)

INEQUALITIES = {"easy": 1, "standard": 2, "hard": 2}


@problem.sampler
def sample(rng: Random, options: KktOptions) -> Programme:
    """Draw a programme.

    A hard objective has a cross term. So has a standard one where there are no cases to examine.
    """
    size, hard = options.variables or options.fewest_variables, options.difficulty == "hard"
    if options.constraints == "equalities":
        inequalities, equalities, coupled = 0, 2 if hard else 1, options.difficulty != "easy"
    else:
        inequalities = options.inequalities or INEQUALITIES[options.difficulty]
        equalities, coupled = 1 if options.constraints == "mixed" else 0, hard
    two_active = hard and (inequalities == 3 or not equalities)
    active = min(inequalities, 2 if two_active else 1)
    givens = sample_programme(
        rng, size, coupled=coupled, active=active, inactive=inequalities - active, equalities=equalities
    )
    return Programme(**givens)


@problem.requires
def no_answer_is_zero(free_minimum: Vector, offsets: Vector, value: Number) -> bool:
    return all([*free_minimum, *offsets, value])


@problem.requires
def the_multipliers_are_unique(multipliers_unique: bool) -> bool:
    return multipliers_unique


@problem.parts
def parts(
    variables: list[str], constraints: list[Constraint], names: list[str], multipliers_unique: bool
) -> list[Part]:
    """List the parts, without the multipliers where those may have several right answers."""
    inequalities = [str(number) for number, c in enumerate(constraints, 1) if not c.is_equality]
    functions = [f"{'h' if c.is_equality else 'g'}{number}" for number, c in enumerate(constraints, 1)]
    asked = [
        Part("free_minimum", 1.5, columns=captions(variables), exact=True),
        Part("offsets", columns=captions(functions), exact=True),
    ]
    if multipliers_unique:
        asked.append(Part("multipliers", 2 + min(len(inequalities), 3), columns=captions(names)))
        if len(inequalities) > 1:
            asked.append(Part("active", 0.5, choices=inequalities))
    return [*asked, Part("x", 1.5, columns=captions(variables)), Part("value")]


def _add_routes(elimination: Elimination) -> None:
    def whole_system(form: Quadratic, constraints: list[Constraint], optimum: Case, kept: Kept) -> Vector:
        """Solve stationarity and the tight constraints together, for x and then the multipliers."""
        tight = [constraints[number - 1] for number in optimum.tight]
        matrix = [[*row, *(c.normal[i] for c in tight)] for i, row in enumerate(form.hessian)]
        matrix += [[*c.normal, *[0] * len(tight)] for c in tight]
        right = [-entry for entry in (*form.slope, *(constant_of(c.g) for c in tight))]
        return elimination.solve(matrix, right, kept)

    @problem.route("x")
    def x_in_decimals(form: Quadratic, constraints: list[Constraint], optimum: Case, kept: Kept) -> Vector:
        return whole_system(form, constraints, optimum, kept)[: len(form.slope)]

    @problem.route("multipliers")
    def multipliers_in_decimals(
        form: Quadratic, constraints: list[Constraint], optimum: Case, kept: Kept
    ) -> Vector:
        found = whole_system(form, constraints, optimum, kept)[len(form.slope) :]
        return spread(len(constraints), [number - 1 for number in optimum.tight], found)

    @problem.route("multipliers")
    def x_eliminated_first(offsets: Vector, response: Response, optimum: Case, kept: Kept) -> Vector:
        tight = [number - 1 for number in optimum.tight]
        coupling = each(kept, submatrix(response.coupling, tight))
        return spread(len(offsets), tight, elimination.solve(coupling, [-offsets[i] for i in tight], kept))


for _elimination in ELIMINATIONS:
    _add_routes(_elimination)


@problem.route("x")
def x_on_a_tight_constraint(
    form: Quadratic, constraints: list[Constraint], multipliers: Vector
) -> Iterator[Vector | None]:
    """Put a tight constraint in place of one equation of stationarity.

    After one slip in solving the whole system, x and the multipliers meet all its equations but one.
    """
    pulls = apply(transpose([constraint.normal for constraint in constraints]), multipliers)
    rows = [(row, -slope - pull) for row, slope, pull in zip(form.hessian, form.slope, pulls, strict=True)]
    for constraint, multiplier in zip(constraints, multipliers, strict=True):
        for others in combinations(rows, len(rows) - 1) if multiplier else ():
            matrix, right = zip(*others, (constraint.normal, -constant_of(constraint.g)), strict=True)
            found = solutions_of(list(matrix), list(right))
            yield None if found.directions else found.point


@problem.mistake("free_minimum")
def sign_of_linear_terms(free_minimum: Vector) -> Vector:
    return [-entry for entry in free_minimum]


@problem.mistake("offsets")
def not_turned_round(offsets: Vector, constraints: list[Constraint]) -> Vector | None:
    signs = [-1 if constraint.relation == ">=" else 1 for constraint in constraints]
    return [sign * offset for sign, offset in zip(signs, offsets, strict=True)] if -1 in signs else None


@problem.mistake("multipliers")
def multipliers_subtracted(multipliers: Vector) -> Vector:
    return [-entry for entry in multipliers]


add_case_rules(problem)


@problem.mistake("value")
def constant_left_out(objective: Polynomial, value: Number) -> Number:
    return value - constant_of(objective) if constant_of(objective) else None


def _contour(form: Quadratic, centre: Vector, rise: float) -> list[tuple[float, float]]:
    """The ellipse on which f is `rise` above its least value."""
    (a, b), (_, c) = (map(float, row) for row in form.hessian)
    points = []
    for step in range(CONTOUR_POINTS + 1):
        angle = 2 * math.pi * step / CONTOUR_POINTS
        down = math.sin(angle) * math.sqrt(2 * rise / (c - b * b / a))
        across = math.cos(angle) * math.sqrt(2 * rise / a) - b / a * down
        points.append((float(centre[0]) + across, float(centre[1]) + down))
    return points


@problem.figure
def contours(
    variables: list[str],
    objective: Polynomial,
    form: Quadratic,
    constraints: list[Constraint],
    free_minimum: Vector,
    x: Vector,
    value: Number,
) -> Plot | None:
    if len(variables) != 2:
        return None
    rise = float(value - objective(free_minimum)) or 1.0
    edges = [(*constraint.normal, constant_of(constraint.g)) for constraint in constraints]
    sides = [edge for edge, constraint in zip(edges, constraints, strict=True) if not constraint.is_equality]
    lines = [edge for edge, constraint in zip(edges, constraints, strict=True) if constraint.is_equality]
    layers: list[Layer] = (
        [HalfPlanes(sides, "inequalities hold" if lines else "feasible set")] if sides else []
    )
    layers += [
        Curve(_contour(form, free_minimum, rise / 4), "faint", "contours of f"),
        Curve(_contour(form, free_minimum, rise), "solid"),
        Curve(_contour(form, free_minimum, rise * 2.25), "faint"),
        *(Line(a, b, c, "dashed") for a, b, c in sides),
        *(Line(a, b, c, "bold", "" if i else "equality") for i, (a, b, c) in enumerate(lines)),
        Points([free_minimum], "cross", legend="unconstrained minimum"),
        Points([x], "star", legend="optimum"),
    ]
    across, up = (subscripted(name[0], name[1:]) for name in variables)
    return Plot(layers, across, up, equal_aspect=True)
