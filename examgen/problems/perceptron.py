"""Correct a perceptron, one misclassified row at a time, until it separates the data."""

from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, Table, labels
from examgen.authoring.givens import check
from examgen.figures import Layer, Line, Plot, Points
from examgen.problems._numbers import NumericData, Rate, Real, check_classified
from examgen.problems._signs import points_by_class
from solvers.linear_algebra import dot
from solvers.perceptron import Update, graph, signed_rows, training
from solvers.values import Matrix, Number, Vector

MOST_FEATURES = 8
MOST_ROWS = 30


class PerceptronOptions(Options):
    rate: Literal["one", "half"] = Field("one", description="The learning rate η: 1 or 0.5.")
    story: Literal["machine-faults", "loan-approval", "fruit-ripeness"] | None = None


class PerceptronGiven(Given):
    data: NumericData
    weights: list[Real] = []
    bias: Real = Fraction(0)
    learning_rate: Rate = Fraction(1)
    query: list[Real] = []
    story: str = ""

    @check
    def _fits_data(self) -> None:
        check_classified(self.data, (-1, 1), MOST_FEATURES, [self.query] if self.query else [])
        if len(self.data.rows) > MOST_ROWS:
            raise ValueError(f"the data may have at most {MOST_ROWS} rows")
        if self.weights and len(self.weights) != len(self.data.columns) - 1:
            raise ValueError(f"weights need {len(self.data.columns) - 1} number(s), one per feature")


problem = ProblemType(PerceptronGiven, PerceptronOptions, graph)

STORIES = {
    "machine-faults": ["Temperature", "Vibration", "Faulty"],
    "loan-approval": ["Income", "Savings", "Approved"],
    "fruit-ripeness": ["Colour", "Softness", "Ripe"],
}
ROWS_AND_UPDATES = {"easy": (4, 2), "standard": (4, 3), "hard": (5, 4)}
SCORES = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]
POINTS = list(product(SCORES, repeat=2))
STARTS_PER_TABLE = 30


@problem.sampler
def sample(rng: Random, options: PerceptronOptions) -> PerceptronGiven:
    """Draw separable rows, and a start that needs the planned number of updates.

    Negating the points, classes and biases together gives as likely a variant, so labels are balanced.
    """
    count, wanted = ROWS_AND_UPDATES[options.difficulty]
    boundary = [rng.uniform(0.3, 1), rng.uniform(0.3, 1), rng.uniform(-1.5, 1.5)]
    *points, query = rng.sample(POINTS, count + 1)
    rows = [[*point, 1 if dot([*point, 1], boundary) > 0 else -1] for point in points]
    if abs(sum(row[-1] for row in rows)) > 1:
        raise Refusal("the classes are balanced")
    signed, rate = signed_rows(rows), 1 if options.rate == "one" else 0.5
    for _ in range(STARTS_PER_TABLE):
        *weights, bias = start = rng.choices(SCORES, k=3)
        if dot(signed[0], start) <= 0:
            continue  # whoever skips the margins would take row 1
        if len(updates := list(islice(training(start, signed, rate), wanted + 1))) == wanted:
            _require_plain_training(updates)
            return PerceptronGiven(
                data=Table(STORIES[options.story or ""], [[str(a), str(b), f"{y:+}"] for a, b, y in rows]),
                weights=weights,
                bias=bias,
                learning_rate=rate,
                query=query,
                story=options.story or "",
            )
    raise Refusal(f"training takes {wanted} updates")


def _require_plain_training(updates: list[Update]) -> None:
    if not all(all(update.margins) for update in updates):
        raise Refusal("no row lies on a boundary")
    if updates[0].row == updates[1].row:
        raise Refusal("the first corrections differ")
    if any(sum(abs(n) <= 1 for n in update.after) > 1 for update in (*updates[:2], updates[-1])):
        raise Refusal("no answer is mostly zeros and ones")


@problem.requires
def the_label_is_clear(score: Number) -> bool:
    return bool(abs(score) >= 2)


@problem.parts
def parts(start: Vector, samples: Matrix, updates: list[Update], query: Vector) -> list[Part]:
    margins, names = labels("m_#", len(samples)), [*labels("w_#", len(start) - 1), Markup("$b$")]
    asked = [Part("margins0", 3, columns=margins, exact=True)] if any(start) else []
    asked += [Part("parameters1", 1.5, columns=names, exact=True)]
    asked += [Part("margins1", 3, columns=margins, exact=True)]
    if len(updates) > 2:  # otherwise it is the final answer
        asked += [Part("parameters2", 1.5, columns=names, exact=True)]
    asked += [Part("parameters", 2, columns=names, exact=True)]
    return [*asked, Part("label", 0.5, choices=("+1", "-1"))] if query else asked


@problem.mistake("margins0")
def class_left_out(margins0: Vector, samples: Matrix) -> Vector:
    return [margin * row[-1] for margin, row in zip(margins0, samples, strict=True)]


@problem.mistake("parameters1")
def bias_not_updated(parameters1: Vector, start: Vector) -> Vector:
    return [*parameters1[:-1], start[-1]]


@problem.mistake("parameters1")
def subtracted(parameters1: Vector, start: Vector) -> Vector:
    return [2 * old - new for old, new in zip(start, parameters1, strict=True)]


@problem.mistake("learning_rate")
def rate_left_out(learning_rate: Number) -> Number | None:
    return None if learning_rate == 1 else Fraction(1)


@problem.figure
def boundaries(data: Table, samples: Matrix, start: Vector, parameters: Vector, query: Vector) -> Plot | None:
    if len(start) != 3:
        return None
    layers: list[Layer] = []
    if any(start[:2]):
        layers.append(Line(start[0], start[1], start[2], "dashed", "at the start"))
    if any(parameters[:2]):
        layers.append(Line(parameters[0], parameters[1], parameters[2], legend="at the end"))
    layers += points_by_class(samples)
    if query:
        layers.append(Points([query], "star", legend="new point"))
    return Plot(layers, data.columns[0], data.columns[1], equal_aspect=True)
