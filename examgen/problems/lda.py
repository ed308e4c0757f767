"""Find Fisher's discriminant of two classes: the scatter matrices, the direction, and a point's projection."""

import math
from random import Random
from typing import Annotated

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.figures import CLASS_MARKERS, Arrow, Line, Plot, Points
from examgen.problems._numbers import Pair
from solvers import lda as solver
from solvers.distances import centre
from solvers.linear_algebra import adjugate_of, apply, dot, transpose
from solvers.values import Kept, Matrix, Number, Vector, each
from solvers.vectors import descend, subtract

MOST_POINTS = 20
Samples = Annotated[list[Pair], Field(min_length=1, max_length=MOST_POINTS)]


class LdaGiven(Given):
    classes: list[Samples] = Field(min_length=2, max_length=2)
    query: Pair
    asks_criterion: bool = True


problem = ProblemType(LdaGiven, Options, solver.graph)

POINTS = {"easy": 3, "standard": 4, "hard": 6}


def _around(rng: Random, mean: Vector, count: int, trend: int) -> Matrix:
    """Draw points about a mean. The last deviation brings the sum to 0, so that the mean is whole."""
    across = [rng.randint(-3, 3) for _ in range(count - 1)]
    up = [round(0.6 * trend * value + rng.uniform(-1.6, 1.6)) for value in across]
    deviations = transpose([[*across, -sum(across)], [*up, -sum(up)]])
    if max(map(abs, deviations[-1])) > 3 or len(set(map(tuple, deviations))) < count:
        raise Refusal("the samples of a class differ, and lie close together")
    return [[mean[0] + first, mean[1] + second] for first, second in sorted(deviations)]


@problem.sampler
def sample(rng: Random, options: Options) -> LdaGiven:
    trend, count = rng.choice((-1, 1)), POINTS[options.difficulty]
    means = [[rng.randint(3, 9), rng.randint(3, 9)] for _ in solver.CLASSES]
    if min(map(abs, subtract(*means))) < 2:
        raise Refusal("the means differ in both features")
    classes = [_around(rng, mean, count, trend) for mean in means]
    query = [round(middle + rng.uniform(-2.5, 2.5)) for middle in centre(means)]
    if len({tuple(point) for point in (*classes[0], *classes[1], query)}) <= 2 * count:
        raise Refusal("the points all differ")
    return LdaGiven(classes=classes, query=query, asks_criterion=options.difficulty != "easy")


@problem.requires
def spread_turns_the_direction(
    direction: Vector, difference: Vector, scatter1: Matrix, within: Matrix
) -> bool:
    is_turned = dot(direction, difference) < 0.98 * math.hypot(*difference)
    return bool(
        is_turned and min(map(abs, direction)) > 0.2 and min(abs(scatter1[0][1]), abs(within[0][1])) > 1
    )


@problem.requires
def classes_are_separated(classes: list[Matrix], direction: Vector, midpoint: Number) -> bool:
    return bool(min(apply(classes[0], direction)) > midpoint > max(apply(classes[1], direction)))


@problem.requires
def projections_are_clear(projection: Number, midpoint: Number, projected_means: Vector) -> bool:
    return all(abs(value) > 0.3 for value in (projection - midpoint, projection, *projected_means))


@problem.parts
def parts(asks_criterion: bool) -> list[Part]:
    return [
        Part("derivation", weight=4, by_hand=True, optional=True),
        Part("means", rows=labels("m_#", 2)),
        Part("scatter1", weight=1.5),
        Part("within", weight=1.5),
        Part("between", weight=0.75),
        Part("direction", weight=2.5, columns=labels("w_#", 2)),
        Part("projected_means", columns=labels(r"w^\top m_#", 2)),
        *([Part("criterion", weight=1.25)] if asks_criterion else []),
        Part("projection", weight=0.75),
        Part("label", weight=0.5, choices=solver.CLASSES),
    ]


@problem.route("solution")
def by_the_inverse(within: Matrix, within_det: Number, difference: Vector, kept: Kept) -> Vector:
    return apply(each(lambda entry: kept(entry / within_det), adjugate_of(within)), difference)


@problem.route("solution")
def as_an_eigenvector(within: Matrix, within_det: Number, between: Matrix, difference: Vector) -> Vector:
    """Take a column of S_W⁻¹S_B. It has rank 1, so each column is the eigenvector."""
    index = 0 if difference[0] else 1
    return solver.solution(within, within_det * difference[index], transpose(between)[index])


@problem.route("separation")
def from_the_matrix(between: Matrix, direction: Vector, kept: Kept) -> Number:
    return dot(direction, each(kept, apply(between, direction)))


@problem.route("criterion")
def as_an_eigenvalue(solution: Vector, difference: Vector, kept: Kept) -> Number:
    return dot(each(kept, solution), difference)


@problem.mistake("scatter1")
def averaged_scatter(scatter1: Matrix, centred1: Matrix) -> Matrix:
    return list(each(lambda entry: entry / len(centred1), scatter1))


@problem.mistake("within")
def total_scatter(classes: list[Matrix]) -> Matrix:
    points = classes[0] + classes[1]
    return solver.scatter1([subtract(point, centre(points)) for point in points])


@problem.mistake("solution")
def spread_ignored(difference: Vector) -> Vector:
    return difference


@problem.mistake("solution")
def not_inverted(within: Matrix, difference: Vector) -> Vector:
    return apply(within, difference)


@problem.mistake("direction")
def not_normalised(solution: Vector) -> Vector:
    return solution


@problem.mistake("direction")
def reversed_sign(direction: Vector) -> Vector:
    return [-entry for entry in direction]


@problem.figure
def discriminant(
    classes: list[Matrix], means: Matrix, query: Vector, direction: Vector, midpoint: Number
) -> Plot:
    middle = centre(means)
    layers: list[Arrow | Line | Points] = [
        Line(direction[0], direction[1], -midpoint, "dashed", "boundary"),
        Arrow(middle, descend(middle, direction, -2), legend="direction w"),
        *(
            Points(*shown[:2], legend=shown[2])
            for shown in zip(classes, CLASS_MARKERS, solver.CLASSES, strict=False)
        ),
        Points([query], "star", legend="new point"),
    ]
    return Plot(layers, "x₁", "x₂", equal_aspect=True)
