"""Find the principal components of some samples, the variance that the first explains, and a projection."""

import math
from collections.abc import Iterator
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Refusal, Table, labels
from examgen.authoring.givens import check
from examgen.figures import Line, Plot, Points
from solvers.linear_algebra import dot, transpose
from solvers.pca import graph
from solvers.values import Kept, Matrix, Number, Vector, each

MOST_POINTS = 40
MOST_FEATURES = 6


class PcaOptions(Options):
    divisor: Literal["n-1", "n"] = Field("n-1", description="What the covariance is divided by.")
    story: Literal["quiz-marks", "shells", "cars"] | None = None


class PcaGiven(Given):
    data: Data
    query: list[list[Exact]] = Field([], max_length=MOST_POINTS)
    ddof: Literal[0, 1] = 1
    """The covariance is divided by the number of rows less this."""
    story: str = ""

    @check
    def _query_fits_data(self) -> None:
        features = len(self.data.columns)
        if not 2 <= features <= MOST_FEATURES or not 2 <= len(self.data.rows) <= MOST_POINTS:
            raise ValueError(f"the data need 2 to {MOST_FEATURES} columns, and 2 to {MOST_POINTS} rows")
        if any(len(row) != features for row in self.query):
            raise ValueError(f"each query row needs {features} numbers")


problem = ProblemType(PcaGiven, PcaOptions, graph)


class Story(NamedTuple):
    columns: list[str]
    means: tuple[range, range]
    trend: int


STORIES = {
    "quiz-marks": Story(["Algebra mark", "Physics mark"], (range(9, 24), range(9, 24)), 1),
    "shells": Story(["Length (mm)", "Width (mm)"], (range(44, 62), range(18, 30)), 1),
    "cars": Story(["Age (years)", "Price (€1000)"], (range(7, 13), range(10, 25)), -1),
}
POINTS_AND_QUERIES = {"easy": (4, 1), "standard": (5, 1), "hard": (6, 3)}
SPREAD = 6


def _centred(values: list[int]) -> list[int]:
    """Add one more value that brings the sum to 0, so that the mean is whole."""
    if abs(sum(values)) > SPREAD or max(map(abs, values)) > SPREAD:
        raise Refusal("the samples lie close together")
    return [*values, -sum(values)]


@problem.sampler
def sample(rng: Random, options: PcaOptions) -> PcaGiven:
    story = STORIES[options.story or ""]
    count, queries = POINTS_AND_QUERIES[options.difficulty]
    first = _centred(rng.sample(range(1 - SPREAD, SPREAD), count - 1))
    slope = story.trend * rng.uniform(0.5, 1.2)
    second = _centred([round(slope * value + rng.gauss(0, 1.7)) for value in first[:-1]])
    steps = [step for step in range(-4, 5) if step]
    mean = [rng.choice(means) for means in story.means]
    others = transpose([rng.sample(steps, queries), rng.sample(steps, queries)])
    rows = [[mean[0] + across, mean[1] + up] for across, up in [*transpose([first, second]), *others]]
    if len(set(map(tuple, rows))) < len(rows):
        raise Refusal("the points all differ")
    return PcaGiven(
        data=Table(story.columns, each(str, rows[:count])),
        query=rows[count:],
        ddof=1 if options.divisor == "n-1" else 0,
        story=options.story or "",
    )


@problem.requires
def features_correlate_as_in_the_story(covariance: Matrix, story: str) -> bool:
    return bool(covariance[0][1] * STORIES[story].trend >= 2)


@problem.requires
def variances_differ(covariance: Matrix) -> bool:
    """Equal ones always give the diagonals as components."""
    return bool(covariance[0][0] != covariance[1][1])


@problem.requires
def second_component_matters(explained: Number) -> bool:
    return bool(0.7 < explained < 0.97)


@problem.requires
def projections_are_clear_of_zero(projection: Vector) -> bool:
    return all(abs(value) > 0.5 for value in projection)


@problem.parts
def parts(data: Table, projected: Matrix) -> list[Part]:
    return [
        Part("mean", weight=0.5, columns=data.columns),
        Part("centred", rows=labels("x_#", len(data.rows)), columns=data.columns),
        Part("covariance", weight=2),
        Part("eigenvalues", weight=2, columns=labels(r"\lambda_#", len(data.columns))),
        Part("eigenvectors", weight=2.5, rows=labels("w_#", len(data.columns)), columns=data.columns),
        Part("explained", weight=0.5),
        Part("projection", weight=1.5, columns=labels("z_#", len(projected)) if len(projected) > 1 else ()),
    ]


@problem.route("directions")
def from_either_row(covariance: Matrix, eigenvalues: Vector, kept: Kept) -> Iterator[Matrix]:
    """Either row of (C − λI)w = 0 serves, and either entry of w may be set to 1."""
    if len(covariance) > 2:
        return
    (first, shared), (_, second) = covariance
    by_first_row = [[shared, value - first] for value in eigenvalues]
    by_second_row = [[value - second, shared] for value in eigenvalues]
    for rows in (by_first_row, by_second_row) if shared else ():
        yield [[1, kept(down / across)] for across, down in rows]
        yield [[abs(kept(across / down)), math.copysign(1, across / down)] for across, down in rows]


@problem.route("eigenvectors")
def second_at_right_angles(eigenvectors: Matrix) -> Matrix | None:
    if len(eigenvectors) > 2:
        return None
    across, down = eigenvectors[0]
    return [[across, down], [abs(down), -across if down > 0 else across]]


@problem.route("explained")
def of_the_trace(eigenvalues: Vector, trace: Number) -> Number:
    return eigenvalues[0] / trace


@problem.mistake("divisor")
def other_divisor(points: Matrix, ddof: int) -> int:
    return len(points) - (1 - ddof)


@problem.mistake("covariance")
def not_divided(scatter: Matrix) -> Matrix:
    return scatter


@problem.mistake("eigenvalues")
def smaller_first(eigenvalues: Vector) -> Vector:
    return eigenvalues[::-1]


@problem.mistake("eigenvectors")
def not_normalised(directions: Matrix) -> Matrix | None:
    return directions if len(directions) == 2 else None


@problem.mistake("eigenvectors")
def both_signs(eigenvectors: Matrix) -> Matrix:
    return [[-entry for entry in row] for row in eigenvectors]


@problem.mistake("eigenvectors")
def second_sign(eigenvectors: Matrix) -> Matrix:
    return [eigenvectors[0], [-entry for entry in eigenvectors[1]], *eigenvectors[2:]]


@problem.mistake("centred_query")
def not_centred(projected: Matrix) -> Matrix:
    return projected


@problem.figure
def components(data: Table, points: Matrix, query: Matrix, mean: Vector, eigenvectors: Matrix) -> Plot | None:
    if len(mean) > 2:
        return None
    first, second = eigenvectors
    layers: list[Line | Points] = [
        Line(second[0], second[1], -dot(second, mean), legend="first component"),
        Line(first[0], first[1], -dot(first, mean), "dashed", "second component"),
        Points(points, legend="data"),
    ]
    if query:
        layers.append(Points(query, "star", legend="new point"))
    return Plot(layers, data.columns[0], data.columns[1], equal_aspect=True)
