"""The perceptron in its primal form. Parameters are (w, b), and each round corrects the first misclassified row."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from solvers.graph import Graph
from solvers.linear_algebra import apply, dot
from solvers.values import Matrix, Number, Refusal, Table, Vector

MOST_UPDATES = 60
SEARCHED_UPDATES = 1000  # well past the limit, to tell inseparable data from data that are only slow

graph = Graph()


class Update(NamedTuple):
    margins: Vector
    row: int
    """The misclassified row, from 1."""
    before: Vector
    after: Vector


def first_wrong(margins: Vector) -> int | None:
    return next((index for index, margin in enumerate(margins) if margin <= 0), None)


def corrected(parameters: Vector, margins: Vector, signed_rows: Matrix, rate: Number) -> Vector:
    """w ← w + ηyx and b ← b + ηy, unless no row is misclassified."""
    wrong = first_wrong(margins)
    if wrong is None:
        return parameters
    return [old + rate * change for old, change in zip(parameters, signed_rows[wrong], strict=True)]


def training(parameters: Vector, signed_rows: Matrix, rate: Number) -> Iterator[Update]:
    """Yield each update. It never ends if the data are not linearly separable."""
    while (wrong := first_wrong(margins := apply(signed_rows, parameters))) is not None:
        after = corrected(parameters, margins, signed_rows, rate)
        yield Update(margins, wrong + 1, parameters, after)
        parameters = after


def train(parameters: Vector, signed_rows: Matrix, rate: Number) -> list[Update]:
    """List every update, or refuse data that the perceptron does not separate."""
    done: dict[tuple[Number, ...], Update] = {}
    for update in islice(training(parameters, signed_rows, rate), SEARCHED_UPDATES):
        if tuple(update.before) in done:
            raise Refusal("the updates go round in a cycle, so the data are not linearly separable")
        done[tuple(update.before)] = update
    if len(done) == SEARCHED_UPDATES:
        raise Refusal(
            f"rows are still misclassified after {SEARCHED_UPDATES} updates: "
            "the data are not linearly separable, or too narrowly to work by hand"
        )
    return list(done.values())


@graph.step
def samples(data: Table) -> Matrix:
    return data.numbers()


@graph.step
def signed_rows(samples: Matrix) -> Matrix:
    """y (x, 1) for each row. Its dot product with (w, b) is the margin y (w·x + b)."""
    return [[*(y * entry for entry in x), y] for *x, y in samples]


@graph.step
def start(weights: Vector, bias: Number, samples: Matrix) -> Vector:
    return [*(weights or [Fraction(0)] * (len(samples[0]) - 1)), bias]


@graph.step
def updates(start: Vector, signed_rows: Matrix, learning_rate: Number) -> list[Update]:
    """The whole run, for the worked solution."""
    run = train(start, signed_rows, learning_rate)
    if len(run) > MOST_UPDATES:
        raise Refusal(f"separating these data takes {len(run)} updates; the limit is {MOST_UPDATES}")
    return run


@graph.step
def margins0(signed_rows: Matrix, start: Vector) -> Vector:
    return apply(signed_rows, start)


@graph.step
def parameters1(start: Vector, margins0: Vector, signed_rows: Matrix, learning_rate: Number) -> Vector:
    return corrected(start, margins0, signed_rows, learning_rate)


@graph.step
def margins1(signed_rows: Matrix, parameters1: Vector) -> Vector:
    return apply(signed_rows, parameters1)


@graph.step
def parameters2(parameters1: Vector, margins1: Vector, signed_rows: Matrix, learning_rate: Number) -> Vector:
    return corrected(parameters1, margins1, signed_rows, learning_rate)


@graph.step
def parameters(parameters2: Vector, signed_rows: Matrix, learning_rate: Number) -> Vector:
    rest = train(parameters2, signed_rows, learning_rate)
    return rest[-1].after if rest else parameters2


@graph.step
def final_margins(signed_rows: Matrix, parameters: Vector) -> Vector:
    return apply(signed_rows, parameters)


@graph.step
def score(query: Vector, parameters: Vector) -> Number | None:
    return dot([*query, 1], parameters) if query else None


@graph.step
def label(score: Number | None) -> str | None:
    if score is None:
        return None
    return "+1" if score >= 0 else "-1"
