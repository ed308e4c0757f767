"""What the Lagrange types share: formulas as givens, and programmes built around a chosen optimum."""

import math
import re
from functools import cache, lru_cache
from random import Random
from typing import Annotated, Any, cast

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, ValidationInfo

from examgen.answers import DOUBTS, read
from examgen.answers.plain import read_plain_polynomial
from examgen.authoring import Given, ProblemType, Refusal
from examgen.authoring.givens import STORED
from examgen.notation import symbol
from examgen.problems._numbers import either_sign
from examgen.wording import as_math
from solvers.linear_algebra import adjugate_of, apply, determinant, dot, transpose
from solvers.polynomial import Polynomial
from solvers.programme import Case, Constraint, Relation
from solvers.quadratic import Quadratic, affine, degree_of, is_positive_definite, is_positive_semidefinite
from solvers.values import Matrix, Vector

MOST_VARIABLES = 4
MOST_CONSTRAINTS = 6

_VARIABLE = re.compile(r"[A-Za-z]\d{0,2}")
_RELATION = re.compile(r"(<=|>=|==|[=≤≥⩽⩾≦≧<>]|\\[lg]eq?(?![a-z]))")
_RELATIONS = {
    **dict.fromkeys(["<=", "≤", "⩽", "≦", r"\le", r"\leq"], "<="),
    **dict.fromkeys([">=", "≥", "⩾", "≧", r"\ge", r"\geq"], ">="),
    **dict.fromkeys(["=", "=="], "="),
}


def _variables(typed: list[str]) -> list[str]:
    names = [name.strip().replace("_", "") for name in typed]
    if not all(map(_VARIABLE.fullmatch, names)) or len(set(names)) < len(names):
        raise ValueError("each variable needs its own name: a letter, perhaps with a number, such as x or x1")
    return names


def _variables_of(info: ValidationInfo) -> tuple[str, ...]:
    if "variables" not in info.data:
        raise ValueError("it cannot be read without valid `variables`")
    return tuple(info.data["variables"])


def _polynomial(typed: Any, variables: tuple[str, ...]) -> Polynomial:
    text = str(typed).strip()
    if plain := read_plain_polynomial(text, variables):
        return plain
    reading = read(text, "expression", variables=variables)
    if reading.status != "read":
        raise ValueError(
            f"{text[:60]!r}: {DOUBTS[reading.doubt]['en'] if reading.doubt else 'a formula is missing'}"
        )
    polynomial: Polynomial | None = reading.value.polynomial()
    if polynomial is None or reading.earlier:
        raise ValueError(f"{text[:60]!r} is not one polynomial with rational coefficients")
    return polynomial


def _objective(typed: Any, info: ValidationInfo) -> Polynomial:
    """Read a strictly convex quadratic. A sampler passes its polynomial as it is, which saves parsing it."""
    if isinstance(typed, Polynomial):
        return typed
    objective = _polynomial(typed, _variables_of(info))
    if info.context == STORED:
        return objective
    if degree_of(objective) != 2:
        raise ValueError("it must be quadratic")
    hessian = Quadratic.of(objective).hessian
    if is_positive_definite(hessian):
        return objective
    if not is_positive_semidefinite(hessian):
        raise ValueError("it is non-convex, so the KKT conditions and the dual need not give its minimum")
    raise ValueError("it must be strictly convex, but its matrix of second derivatives is singular")


def _constraint(typed: Any, info: ValidationInfo) -> Constraint:
    return typed if isinstance(typed, Constraint) else _read_constraint(str(typed), _variables_of(info))


@lru_cache(maxsize=4096)  # classmates share many
def _read_constraint(text: str, variables: tuple[str, ...]) -> Constraint:
    pieces = _RELATION.split(text)
    if len(pieces) != 3 or pieces[1] not in _RELATIONS:
        raise ValueError("a constraint needs exactly one of <=, >= and =")
    relation = cast(Relation, _RELATIONS[pieces[1]])
    constraint = Constraint(_polynomial(pieces[0], variables), relation, _polynomial(pieces[2], variables))
    if degree_of(constraint.g) != 1:
        raise ValueError("a constraint must be linear, and hold a variable")
    return constraint


_AS_TEXT = PlainSerializer(str, return_type=str)


class Programme(Given):
    """Minimise the objective subject to the constraints."""

    variables: Annotated[
        list[str], Field(min_length=1, max_length=MOST_VARIABLES), AfterValidator(_variables)
    ]
    objective: Annotated[Polynomial, PlainValidator(_objective), _AS_TEXT]
    constraints: list[Annotated[Constraint, PlainValidator(_constraint), _AS_TEXT]] = Field(
        min_length=1, max_length=MOST_CONSTRAINTS
    )


def captions(names: list[str]) -> list[str]:
    return list(map(_caption, names))


@cache
def _caption(name: str) -> str:
    return as_math(symbol(name))


def add_case_rules(problem: ProblemType) -> None:
    """Add the requirement and the mistakes that concern the cases.

    The first of the `cases` has no tight inequality, and the last has them all.
    """

    @problem.requires
    def the_cases_must_be_examined(cases: list[Case], optimum: Case) -> bool:
        """If some inequality is inactive, the active ones are not just those that the first case violates."""
        return optimum.tight == cases[-1].tight or {*cases[0].tight, *cases[0].violated} != {*optimum.tight}

    @problem.mistake("multipliers")
    def all_assumed_tight(cases: list[Case]) -> Vector | None:
        return None if cases[-1].valid else cases[-1].multipliers or None

    @problem.mistake("multipliers")
    def feasibility_unchecked(cases: list[Case]) -> Vector | None:
        return next((case.multipliers for case in cases[1:] if case.violated and not case.negative), None)


# Each determinant divides a power of ten, so the working has short decimals.
_CURVATURES = (2, 2, 4)
_COUPLED = ((2, 2, 4), (4, 2, 2), (2, 2, 6), (6, 2, 2), (4, 2, 6), (6, 2, 4))
_COORDINATES = (-6, -5, -4, -3, -2, -1, 2, 3, 4, 5, 6)


def _hessian(rng: Random, size: int, coupled: bool) -> Matrix:
    hessian = [[rng.choice(_CURVATURES) * (i == j) for j in range(size)] for i in range(size)]
    if coupled:
        hessian[0][0], cross, hessian[1][1] = rng.choice(_COUPLED)
        hessian[0][1] = hessian[1][0] = cross * rng.choice((1, -1))
    return hessian


def _normals(rng: Random, size: int, count: int, coefficients: Vector) -> Matrix:
    """Draw the constraints' normals: no two parallel, and in lowest terms, so that no one rescales them."""
    normals: Matrix = []
    while len(normals) < count:
        new = rng.choices(coefficients, k=size)
        reduced = size == 1 or math.gcd(*new) == 1
        if reduced and all(dot(new, old) ** 2 < dot(new, new) * dot(old, old) for old in normals):
            normals.append(new)
    return normals


def _violates_just_the_active(hessian: Matrix, normals: Matrix, push: Vector, slacks: Vector) -> bool:
    """Tell in integers, from the free minimum x + H⁻¹·push, that the cases need not be examined."""
    det, rises = determinant(hessian), apply(normals, apply(adjugate_of(hessian), push))
    return all((rise > det * slack) == (not slack) for rise, slack in zip(rises, slacks, strict=True))


def sample_programme(
    rng: Random,
    size: int,
    *,
    coupled: bool,
    active: int,
    inactive: int,
    equalities: int = 0,
    positive: bool = False,
) -> dict[str, Any]:
    """Givens for which the optimum and its multipliers are whole numbers. Inequalities come first.

    With `positive`, each multiplier pushes every coordinate up from a positive start, so x ≥ 0 never binds.
    """
    variables = [f"x{i + 1}" for i in range(size)] if size > 1 else ["x"]
    hessian = _hessian(rng, size, coupled)
    normals = _normals(
        rng, size, active + inactive + equalities, [-3, -2, -1, *([] if positive else [1, 2, 3])]
    )
    multipliers = rng.sample(range(2, 8), active) + [0] * inactive
    rng.shuffle(multipliers)
    multipliers += [either_sign(rng, 2, 6) for _ in range(equalities)]
    push = apply(transpose(normals), multipliers)
    if positive:
        x = [-push[i] // hessian[i][i] + rng.randint(1, 5) for i in range(size)]
    else:
        x = rng.choices(_COORDINATES, k=size)
    slope = [-a - b for a, b in zip(apply(hessian, x), push, strict=True)]
    slacks = [0 if multiplier else rng.randint(1, 6) for multiplier in multipliers]
    # With one variable there is little else to vary, and a large class still needs different data.
    constant = rng.randint(1, 12) if size > 1 else rng.randint(-60, 60)
    if inactive and not equalities and _violates_just_the_active(hessian, normals, push, slacks):
        raise Refusal("the cases must be examined")
    constraints = []
    for index, (normal, slack) in enumerate(zip(normals, slacks, strict=True)):
        bound = dot(normal, x) + slack
        sign = 1 if normal[0] > 0 else -1
        relation: Relation = "<=" if sign > 0 else ">="
        if index >= active + inactive:
            relation = "="
        left = affine(variables, [sign * entry for entry in normal])
        constraints.append(Constraint(left, relation, affine(variables, [0] * size, sign * bound)))
    objective = Quadratic(hessian, slope, constant).polynomial(variables)
    return {"variables": variables, "objective": objective, "constraints": constraints}
