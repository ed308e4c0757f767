"""Fit a line, a plane or a polynomial by the normal equation, with or without a ridge penalty, and predict with it."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Table, labels
from examgen.authoring.givens import check
from examgen.figures import Curve, Layer, Line, Plot, Points
from examgen.problems._regression_stories import STORIES, curved_rows, flat_rows
from solvers.elimination import ELIMINATIONS
from solvers.linear_algebra import apply, dot
from solvers.linear_regression import design, graph
from solvers.values import Kept, Matrix, Number, Vector, as_float, each, floats_of

MOST_TERMS = 5  # beside the intercept
CURVE_POINTS = 40


class RegressionOptions(Options):
    features: Literal[1, 2] | None = Field(None, description="Number of features; two when hard, else one.")
    story: Literal["height-weight", "study-marks", "flat-rent"] | None = None
    ridge: Literal["none", "slopes", "all"] = Field(
        "none", description="Which coefficients a ridge penalty applies to: `all` includes the intercept."
    )
    basis: Literal["linear", "square", "quadratic"] = Field(
        "linear",
        description="Basis functions: `square` is 1 and x², and `quadratic` is 1, x and x². "
        "Both offer the design matrix as the part `X`.",
    )

    @model_validator(mode="after")
    def _a_curve_has_one_feature(self) -> Self:
        if self.basis != "linear" and self.features == 2:
            raise ValueError(f"the {self.basis} basis takes one feature")
        return self


class RegressionGiven(Given):
    data: Data
    query: list[list[Exact]] = Field([], max_length=20)
    story: str = ""
    powers: list[Annotated[int, Field(ge=1, le=MOST_TERMS)]] = Field([1], min_length=1)
    """The basis functions are 1, and each feature to each of these."""
    penalty: Exact = Fraction(0)
    """λ, which multiplies the sum of the squared coefficients."""
    penalise_intercept: bool = False

    @check
    def _query_fits_data(self) -> None:
        features = len(self.data.columns) - 1
        if not 1 <= features <= MOST_TERMS:
            raise ValueError(f"the data need 1 to {MOST_TERMS} features and a target")
        if features * len(self.powers) > MOST_TERMS:
            raise ValueError(f"the features and powers may make at most {MOST_TERMS} terms")
        if self.penalty < 0:
            raise ValueError("the penalty cannot be negative")
        if any(len(row) != features for row in self.query):
            raise ValueError(f"each query row needs {features} number(s), one per feature")


problem = ProblemType(RegressionGiven, RegressionOptions, graph)


ROWS = {"easy": 4, "standard": 6, "hard": 6}
POWERS = {"linear": [1], "square": [2], "quadratic": [1, 2]}
PENALTIES = (2, 3, 4, 5, 6, 8, 10)


@problem.sampler
def sample(rng: Random, options: RegressionOptions) -> RegressionGiven:
    story = STORIES[options.story or ""]
    count = ROWS[options.difficulty]
    if options.basis == "linear":
        features = story.features[: options.features or (2 if options.difficulty == "hard" else 1)]
        if options.difficulty == "hard" and len(features) == 1:
            count += 2
        rows, query = flat_rows(rng, story, features, count)
    else:
        features = story.features[1:]
        if options.difficulty == "standard":
            count -= 1
        rows, query = curved_rows(rng, story, features[0], count)
    return RegressionGiven(
        data=Table([*(feature.name for feature in features), story.target], each(str, rows)),
        query=[query],
        story=options.story or "",
        powers=POWERS[options.basis],
        penalty=0 if options.ridge == "none" else rng.choice(PENALTIES),
        penalise_intercept=options.ridge == "all",
    )


@problem.requires
def marks_stay_under_100(story: str, y: Vector) -> bool:
    return story != "study-marks" or max(y) <= 100


@problem.requires
def the_query_lies_among_the_data(samples: Matrix, query: Matrix) -> bool:
    """The rows are sorted by their first feature."""
    return bool(samples[0][0] < query[0][0] < samples[-1][0])


@problem.requires
def slopes_suit_the_story(story: str, theta: Vector, powers: list[int], penalise_intercept: bool) -> bool:
    if powers != [1] or penalise_intercept:
        return all(abs(coefficient) > 0.05 for coefficient in theta)  # they need not have the story's signs
    return all(
        slope / feature.slope > 0.3
        for slope, feature in zip(theta[1:], STORIES[story].features, strict=False)
    )


@problem.step
def term_numbers(data: Table, powers: list[int]) -> range:
    """The wording counts the terms by these, since it cannot see X where X is asked."""
    return range(1, (len(data.columns) - 1) * len(powers) + 1)


@problem.parts
def parts(XtX: Matrix, query: Matrix, penalty: Number, powers: list[int]) -> list[Part]:
    return [
        *([Part("X", exact=True, optional=True)] if powers != [1] else []),
        Part("XtX", weight=2, exact=True),
        Part("Xty", weight=2, exact=True),
        *([Part("penalised", weight=0.5, exact=True)] if penalty else []),
        Part("det", exact=True),
        Part("adjugate", weight=1 if len(XtX) == 2 else 3, exact=True),
        Part("theta", weight=3, columns=labels(r"\theta_#", len(XtX), start=0)),
        *(
            [Part("prediction", columns=labels(r"\hat y_#", len(query)) if len(query) > 1 else ())]
            if query
            else []
        ),
    ]


@problem.route("theta")
def slopes_first(XtX: Matrix, penalised: Matrix | None, Xty: Vector, theta: Vector, kept: Kept) -> Vector:
    """Find the slopes, and then the intercept with which the fit passes through the means."""
    count, *totals = (penalised or XtX)[0]
    slopes = list(map(kept, theta[1:]))
    return [kept(Xty[0] / count) - dot(slopes, [kept(total / count) for total in totals]), *slopes]


@problem.route("theta")
def about_the_means(XtX: Matrix, penalised: Matrix | None, Xty: Vector, kept: Kept) -> Vector:
    """With one feature, the slope is (Σxy − n x̄ ȳ) / (Σx² − n x̄²)."""
    (count, *totals), *rows = penalised or XtX
    means, mean_y = [kept(total / count) for total in totals], kept(Xty[0] / count)
    scatter = [
        [entry - count * mean * other for entry, other in zip(row[1:], means, strict=True)]
        for row, mean in zip(rows, means, strict=True)
    ]
    moments = [total - count * mean * mean_y for total, mean in zip(Xty[1:], means, strict=True)]
    slopes = ELIMINATIONS[0].solve(scatter, moments, kept)
    return [mean_y - dot(slopes, means), *slopes]


@problem.route("theta")
def by_elimination(XtX: Matrix, penalised: Matrix | None, Xty: Vector, kept: Kept) -> Iterator[Vector]:
    for elimination in ELIMINATIONS[:2]:
        yield elimination.solve(penalised or XtX, Xty, kept)


@problem.route("theta", unstable=True)
def times_one_over_det(scaled_theta: Vector, det: Number, kept: Kept) -> Vector:
    factor = kept(1 / as_float(det))
    return [factor * as_float(entry) for entry in scaled_theta]


@problem.route("theta", unstable=True)
def from_the_rounded_inverse(adjugate: Matrix, det: Number, Xty: Vector, kept: Kept) -> Iterator[Vector]:
    adjugate, det, Xty = list(map(floats_of, adjugate)), as_float(det), floats_of(Xty)
    yield [sum([kept(a / det) * b for a, b in zip(row, Xty, strict=True)]) for row in adjugate]
    factor = kept(1 / det)
    yield [sum([kept(a * factor) * b for a, b in zip(row, Xty, strict=True)]) for row in adjugate]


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
def no_intercept(theta: Vector, prediction: Vector) -> Vector:
    return [value - theta[0] for value in prediction]


@problem.mistake("penalise_intercept")
def other_intercept_rule(penalty: Number, penalise_intercept: bool) -> bool | None:
    return not penalise_intercept if penalty else None


@problem.mistake("XtX")
def squared_sum(XtX: Matrix) -> Matrix:
    totals: list[Number] = XtX[0]
    return [totals, *([total, *(total * other for other in totals[1:])] for total in totals[1:])]


@problem.figure
def fit(
    data: Table,
    samples: Matrix,
    X: Matrix,
    powers: list[int],
    theta: Vector,
    query: Matrix,
    prediction: Vector,
) -> Plot:
    """Plot the fit. With several features there is no line, so it sets fitted values against observed ones."""
    if len(data.columns) > 2:
        pairs = [(value, row[-1]) for value, row in zip(apply(X, theta), samples, strict=True)]
        return Plot(
            [Line(1, -1, 0, legend="perfect fit"), Points(pairs, legend="data")],
            "fitted value",
            data.columns[-1],
        )
    if powers == [1]:
        model: Layer = Line(theta[1], -1, theta[0], legend="fitted line")
    else:
        low, high = (extreme(row[0] for row in samples + query) for extreme in (min, max))
        grid = [float(low + (high - low) * step / CURVE_POINTS) for step in range(CURVE_POINTS + 1)]
        model = Curve([(x, dot(design([[x]], powers)[0], theta)) for x in grid], legend="fitted curve")
    layers = [model, Points(samples, legend="data")]
    if predicted := [(row[0], value) for row, value in zip(query, prediction, strict=True)]:
        layers.append(Points(predicted, "star", legend="prediction"))
    return Plot(layers, data.columns[0], data.columns[1])
