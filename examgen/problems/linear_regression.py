"""Fit a line or a plane by the normal equation, and predict with it."""

from collections.abc import Iterator
from random import Random
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Table, labels
from examgen.figures import Line, Plot, Points
from solvers.elimination import ELIMINATIONS
from solvers.linear_algebra import apply, dot, transpose
from solvers.linear_regression import graph
from solvers.values import Kept, Matrix, Number, Vector, each

MOST_FEATURES = 4


class RegressionOptions(Options):
    features: Literal[1, 2] | None = Field(None, description="Number of features; two when hard, else one.")
    story: Literal["height-weight", "study-marks", "flat-rent"] | None = None


class RegressionGiven(Given):
    data: Data
    query: list[list[Exact]] = Field([], max_length=20)
    story: str = ""

    @model_validator(mode="after")
    def _query_fits_data(self) -> Self:
        features = len(self.data.columns) - 1
        if not 1 <= features <= MOST_FEATURES:
            raise ValueError(f"the data need 1 to {MOST_FEATURES} features and a target")
        if any(len(row) != features for row in self.query):
            raise ValueError(f"each query row needs {features} number(s), one per feature")
        return self


problem = ProblemType(RegressionGiven, RegressionOptions, graph)


class Feature(NamedTuple):
    name: str
    values: range
    slope: float


class Story(NamedTuple):
    features: list[Feature]
    target: str
    typical: float
    noise: float


STORIES = {
    "height-weight": Story(
        [Feature("Height (in)", range(60, 78), 4.5), Feature("Exercise (h per week)", range(1, 10), -2.5)],
        "Weight (lb)",
        155,
        6,
    ),
    "study-marks": Story(
        [Feature("Study (h per week)", range(2, 21), 2.1), Feature("Absences", range(8), -2.2)],
        "Mark",
        62,
        3.5,
    ),
    "flat-rent": Story(
        [Feature("Area (m²)", range(30, 91), 2.6), Feature("Distance to centre (km)", range(1, 13), -5)],
        "Rent (€ per week)",
        230,
        10,
    ),
}
ROWS = {"easy": 4, "standard": 6, "hard": 6}


@problem.sampler
def sample(rng: Random, options: RegressionOptions) -> RegressionGiven:
    story = STORIES[options.story or ""]
    features = story.features[: options.features or (2 if options.difficulty == "hard" else 1)]
    count = ROWS[options.difficulty] + 2 * (options.difficulty == "hard" and len(features) == 1)
    *points, query = transpose([rng.sample(feature.values, count + 1) for feature in features])
    slopes = [feature.slope * rng.uniform(0.8, 1.2) for feature in features]
    middle = [(feature.values[0] + feature.values[-1]) / 2 for feature in features]
    intercept = story.typical * rng.uniform(0.95, 1.05) - dot(slopes, middle)
    rows = [
        [*point, round(intercept + dot(slopes, point) + rng.gauss(0, story.noise))]
        for point in sorted(points)
    ]
    data = Table(
        [*(feature.name for feature in features), story.target], [list(map(str, row)) for row in rows]
    )
    return RegressionGiven(data=data, query=[query], story=options.story or "")


@problem.requires
def marks_stay_under_100(story: str, y: Vector) -> bool:
    return story != "study-marks" or max(y) <= 100


@problem.requires
def the_query_lies_among_the_data(samples: Matrix, query: Matrix) -> bool:
    """The rows are sorted by their first feature."""
    return bool(samples[0][0] < query[0][0] < samples[-1][0])


@problem.requires
def slopes_suit_the_story(story: str, theta: Vector) -> bool:
    return all(
        slope / feature.slope > 0.3
        for slope, feature in zip(theta[1:], STORIES[story].features, strict=False)
    )


@problem.parts
def parts(data: Table, query: Matrix) -> list[Part]:
    return [
        Part("XtX", weight=2, exact=True),
        Part("Xty", weight=2, exact=True),
        Part("det", exact=True),
        Part("adjugate", exact=True),
        Part("theta", weight=3, columns=labels(r"\theta_#", len(data.columns), start=0)),
        *(
            [Part("prediction", columns=labels(r"\hat y_#", len(query)) if len(query) > 1 else ())]
            if query
            else []
        ),
    ]


@problem.route("theta")
def slopes_first(XtX: Matrix, Xty: Vector, theta: Vector, kept: Kept) -> Vector:
    """The fit passes through the means, which gives the intercept."""
    count, *totals = XtX[0]
    slopes = list(map(kept, theta[1:]))
    return [kept(Xty[0] / count) - dot(slopes, [kept(total / count) for total in totals]), *slopes]


@problem.route("theta")
def about_the_means(XtX: Matrix, Xty: Vector, kept: Kept) -> Vector:
    """With one feature, the slope is (Σxy − n x̄ ȳ) / (Σx² − n x̄²)."""
    count, *totals = XtX[0]
    means, mean_y = [kept(total / count) for total in totals], kept(Xty[0] / count)
    scatter = [
        [entry - count * mean * other for entry, other in zip(row[1:], means, strict=True)]
        for row, mean in zip(XtX[1:], means, strict=True)
    ]
    moments = [total - count * mean * mean_y for total, mean in zip(Xty[1:], means, strict=True)]
    slopes = ELIMINATIONS[0].solve(scatter, moments, kept)
    return [mean_y - dot(slopes, means), *slopes]


@problem.route("theta")
def by_elimination(XtX: Matrix, Xty: Vector, kept: Kept) -> Iterator[Vector]:
    for elimination in ELIMINATIONS[:2]:
        yield elimination.solve(XtX, Xty, kept)


@problem.route("theta")
def times_one_over_det(scaled_theta: Vector, det: Number, kept: Kept) -> Vector:
    factor = kept(1 / det)
    return [factor * entry for entry in scaled_theta]


@problem.route("theta", unstable=True)
def from_the_rounded_inverse(adjugate: Matrix, det: Number, Xty: Vector, kept: Kept) -> Iterator[Vector]:
    yield apply(each(lambda entry: kept(entry / det), adjugate), Xty)
    factor = kept(1 / det)
    yield apply(each(lambda entry: kept(entry * factor), adjugate), Xty)


@problem.mistake("X")
def intercept_last(X: Matrix) -> Matrix:
    return [[*row[1:], row[0]] for row in X]


@problem.mistake("adjugate")
def cofactor_signs(adjugate: Matrix) -> Matrix:
    return [[entry * (-1) ** (i + j) for j, entry in enumerate(row)] for i, row in enumerate(adjugate)]


@problem.mistake("theta")
def not_divided(scaled_theta: Vector) -> Vector:
    return scaled_theta


@problem.mistake("prediction")
def no_intercept(theta: Vector, query: Matrix) -> Vector:
    return apply(query, theta[1:])


@problem.mistake("XtX")
def squared_sum(XtX: Matrix) -> Matrix:
    totals: list[Number] = XtX[0]
    return [totals, *([total, *(total * other for other in totals[1:])] for total in totals[1:])]


@problem.figure
def fit(data: Table, samples: Matrix, theta: Vector, query: Matrix, prediction: Vector) -> Plot:
    """With several features there is no line to draw, so it sets fitted values against observed ones."""
    if len(theta) > 2:
        pairs = [(theta[0] + dot(theta[1:], row[:-1]), row[-1]) for row in samples]
        return Plot(
            [Line(1, -1, 0, legend="perfect fit"), Points(pairs, legend="data")],
            "fitted value",
            data.columns[-1],
        )
    predicted = [(row[0], value) for row, value in zip(query, prediction, strict=True)]
    layers: list[Line | Points] = [
        Line(theta[1], -1, theta[0], legend="fitted line"),
        Points(samples, legend="data"),
    ]
    if predicted:
        layers.append(Points(predicted, "star", legend="prediction"))
    return Plot(layers, data.columns[0], data.columns[1])
