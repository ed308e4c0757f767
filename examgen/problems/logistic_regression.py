"""Take one or two steps of gradient descent on the log loss, and predict with a trained model."""

import math
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, Table, decimal, labels
from examgen.authoring.givens import check
from examgen.figures import Curve, Layer, Plot, Points
from examgen.problems._numbers import NumericData, Rate, Real, check_classified
from solvers.activations import LOWEST_NET, sigmoid
from solvers.linear_algebra import apply, with_intercept
from solvers.logistic_regression import STEPS_BY_HAND, graph
from solvers.values import Matrix, Number, Vector

MOST_FEATURES = 12
MOST_STEPS = 10**6
MOST_WORK = 3 * 10**7  # steps × cells of the table: a few seconds
CURVE_POINTS = 60


class LogisticOptions(Options):
    steps: Literal[1, 2] | None = Field(None, description="Gradient steps; two when hard, else one.")
    start: Literal["zero", "given"] | None = Field(
        None, description="The starting θ; zero when easy, else given."
    )
    reduction: Literal["sum", "mean"] = Field("sum", description="Sum the loss over the rows, or average it.")
    story: Literal["gpa-admission", "study-pass", "tumour-size"] | None = None


class LogisticGiven(Given):
    data: NumericData
    theta0: list[Real] = []
    learning_rate: Rate = Fraction(1, 10)
    reduction: Literal["sum", "mean"] = "sum"
    steps: int = Field(1, ge=1, le=MOST_STEPS)
    query: list[list[Real]] = Field([], max_length=8)
    trained: list[Real] = []
    story: str = ""

    @check
    def _fits_data(self) -> None:
        check_classified(self.data, (0, 1), MOST_FEATURES, self.query)
        size = len(self.data.columns)
        for name, theta in (("theta0", self.theta0), ("trained", self.trained)):
            if theta and len(theta) != size:
                raise ValueError(f"{name} needs {size} numbers: the intercept, then one per feature")
        most = MOST_WORK // (size * len(self.data.rows))
        if self.steps > most:
            raise ValueError(f"a table of this size allows at most {most} steps")


problem = ProblemType(LogisticGiven, LogisticOptions, graph)


class Story(NamedTuple):
    columns: list[str]
    low: float
    high: float
    places: int


STORIES = {
    "gpa-admission": Story(["GPA", "Admitted"], 2.2, 3.95, 2),
    "study-pass": Story(["Study (h per day)", "Passed"], 0.5, 5, 1),
    "tumour-size": Story(["Diameter (cm)", "Malignant"], 0.6, 4.8, 1),
}
ROWS = {"easy": 4, "standard": 5, "hard": 6}
# Rows cost little from zero. An odd number keeps the intercept's gradient off 0 and ±1, which invite guessing.
ROWS_FROM_ZERO = {"easy": 5, "standard": 7, "hard": 9}
RATES = [Fraction(hundredths, 100) for hundredths in (2, 3, 4, 5, 6, 8, 10)]


@problem.sampler
def sample(rng: Random, options: LogisticOptions) -> LogisticGiven:
    story = STORIES[options.story or ""]
    from_zero = options.start == "zero" if options.start else options.difficulty == "easy"
    count = (ROWS_FROM_ZERO if from_zero else ROWS)[options.difficulty]
    scale, span = 10**story.places, story.high - story.low
    middle = story.low + span * rng.uniform(0.42, 0.58)
    slope = decimal(rng, 5 / span, 8 / span)
    trained = [Fraction(round(-10 * slope * middle), 10), slope]
    *xs, query = rng.sample(range(round(story.low * scale), round(story.high * scale) + 1), count + 1)
    rows = [
        [f"{x / scale:.{story.places}f}", str(int(rng.random() < sigmoid(slope * (x / scale - middle))))]
        for x in xs
    ]
    theta0 = [Fraction(0)] * 2
    if not from_zero:
        # Off centre, so that the errors do not cancel and leave a gradient that rounding would swamp.
        first_slope = decimal(rng, 0.2, 0.9)
        offset = rng.choice((-1, 1)) * rng.uniform(0.6, 1.4)
        theta0 = [Fraction(round(10 * (offset - first_slope * middle)), 10), first_slope]
    if len({row[1] for row in rows}) < 2:
        raise Refusal("both classes occur")
    return LogisticGiven(
        data=Table(story.columns, rows),
        theta0=theta0,
        learning_rate=rng.choice(RATES) * (5 if options.reduction == "mean" else 1),
        reduction=options.reduction,
        steps=options.steps or (2 if options.difficulty == "hard" else 1),
        query=[[Fraction(query, scale)]],
        trained=trained,
        story=options.story or "",
    )


@problem.requires
def the_decision_is_clear(stated_z: Vector) -> bool:
    return bool(0.3 <= abs(stated_z[0]) <= -LOWEST_NET)


@problem.requires
def no_probability_is_small(z: Vector, z2: Vector) -> bool:
    return bool(min(z + z2) >= LOWEST_NET)


@problem.requires
def the_classes_suit_the_story(samples: Matrix) -> bool:
    failures, successes = ([x for x, y in samples if y == target] for target in (0, 1))
    return bool(sum(successes) / len(successes) > sum(failures) / len(failures))


@problem.requires
def no_row_is_trivial(start: Vector, z: Vector) -> bool:
    return not any(start) or (all(start) and all(z))


@problem.requires
def every_step_moves_theta(sums: Vector, sums2: Vector) -> bool:
    return all(abs(total) >= 0.25 for total in sums + sums2)


@problem.parts
def parts(X: Matrix, start: Vector, steps: int, query: Matrix, stated_theta: Vector) -> list[Part]:
    rows, size = labels("h_#", len(X)), len(start)
    slopes, thetas = labels("g_#", size, start=0), labels(r"\theta_#", size, start=0)
    asked = []
    if any(start):  # from zero, h and the loss are the same for everyone
        asked += [Part("h", 2.5, columns=rows), *([] if steps == STEPS_BY_HAND else [Part("loss", 1.5)])]
    asked += [
        Part("gradient", 3 if any(start) else 5, columns=slopes),
        Part("theta1", 1 if any(start) else 2, columns=thetas),
    ]
    if steps == STEPS_BY_HAND:
        asked += [Part("h2", 2.5, columns=rows), Part("gradient2", 3, columns=slopes)]
        asked += [Part("theta2", columns=thetas)]
    if query and stated_theta:
        choices = ("0", "1") if len(query) == 1 else ()
        asked += [Part("probability"), Part("decision", 0.5, choices=choices, conclusion=True)]
    elif query:
        asked += [Part("prediction"), Part("label", 0.5, conclusion=True)]
    return asked


@problem.mistake("h")
def exponent_sign(z: Vector) -> Vector | None:
    return [sigmoid(-entry) for entry in z] if any(z) else None


@problem.mistake("loss")
def common_logarithm(loss: Number) -> Number:
    return loss / math.log(10)


@problem.mistake("divisor")
def other_reduction(divisor: int, y: Vector) -> int:
    return len(y) // divisor


@problem.mistake("gradient")
def errors_reversed(gradient: Vector) -> Vector:
    return [-entry for entry in gradient]


@problem.mistake("learning_rate")
def ascent(learning_rate: Number) -> Number:
    return -learning_rate


@problem.mistake("stated_z")
def no_intercept(stated_z: Vector, stated_theta: Vector) -> Vector:
    return [entry - stated_theta[0] for entry in stated_z]


@problem.figure
def curve(data: Table, samples: Matrix, theta: Vector, stated_theta: Vector, query: Matrix) -> Plot:
    """The model that predicts: over the feature if there is one, else over z."""
    model, single = stated_theta or theta, len(theta) == 2
    points = [row[:-1] for row in samples] + query
    scores = apply(with_intercept(points), model)
    places = [point[0] for point in points] if single else scores
    low, high = float(min(places)), float(max(places))
    margin = (high - low) / 10 or 1
    grid = [low - margin + (high - low + 2 * margin) * i / CURVE_POINTS for i in range(CURVE_POINTS + 1)]
    layers: list[Layer] = [
        Curve([(x, sigmoid(model[0] + model[1] * x if single else x)) for x in grid], legend="model"),
        Curve([(grid[0], 0.5), (grid[-1], 0.5)], "dotted", legend="threshold"),
        Points([(place, row[-1]) for place, row in zip(places, samples, strict=False)], legend="data"),
    ]
    if query:
        predicted = list(zip(places, map(sigmoid, scores), strict=True))[len(samples) :]
        layers.append(Points(predicted, "star", legend="prediction"))
    return Plot(layers, data.columns[0] if single else "z", "P(y = 1)", y_range=(-0.08, 1.08))
