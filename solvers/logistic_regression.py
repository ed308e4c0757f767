"""Logistic regression by batch gradient descent, with h = P(y = 1) and the intercept first."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from operator import add, mul
from typing import Any

from solvers.activations import cross_entropy, sigmoid
from solvers.graph import Graph
from solvers.linear_algebra import apply, transpose, with_intercept
from solvers.values import Matrix, Number, Table, Vector
from solvers.vectors import descend, subtract

STEPS_BY_HAND = 2
PRINTED_DECIMALS = 6

graph = Graph()


def classify(probabilities: Vector) -> list[int]:
    return [int(2 * probability >= 1) for probability in probabilities]


@lru_cache(maxsize=8)  # every paper of a pinned problem asks for the same run
def long_run(
    columns: tuple[tuple[float, ...], ...],
    y: tuple[float, ...],
    start: tuple[float, ...],
    rate: float,
    steps: int,
) -> tuple[float, ...]:
    """Many steps in floats. With σ(z) = ½ + ½ tanh(z/2), nothing overflows and `map` does the inner loops."""
    halves = [[x / 2 for x in column] for column in columns]
    constants = [sum(x * (0.5 - target) for x, target in zip(column, y, strict=True)) for column in columns]
    theta, features = list(start), range(1, len(start))
    for _ in range(steps):
        half_z: Any = repeat(theta[0] / 2)
        for j in features:
            half_z = map(add, half_z, map(mul, halves[j], repeat(theta[j])))
        swings = list(map(math.tanh, half_z))
        theta[0] -= rate * (constants[0] + sum(swings) / 2)
        for j in features:
            theta[j] -= rate * (constants[j] + sum(map(mul, halves[j], swings)))
    return tuple(theta)


@graph.step
def samples(data: Table) -> Matrix:
    return data.numbers()


@graph.step
def X(samples: Matrix) -> Matrix:
    return with_intercept([row[:-1] for row in samples])


@graph.step
def y(samples: Matrix) -> Vector:
    return [row[-1] for row in samples]


@graph.step
def start(theta0: Vector, X: Matrix) -> Vector:
    return theta0 or [Fraction(0)] * len(X[0])


@graph.step
def divisor(reduction: str, y: Vector) -> int:
    return len(y) if reduction == "mean" else 1


@graph.step
def z(X: Matrix, start: Vector) -> Vector:
    return apply(X, start)


@graph.step
def h(z: Vector) -> Vector:
    return list(map(sigmoid, z))


@graph.step
def losses(y: Vector, h: Vector, z: Vector) -> Vector:
    return list(map(cross_entropy, y, h, z))


@graph.step
def loss(losses: Vector, divisor: int) -> Number:
    return sum(losses) / divisor


@graph.step
def errors(h: Vector, y: Vector) -> Vector:
    return subtract(h, y)


@graph.step
def sums(X: Matrix, errors: Vector) -> Vector:
    return apply(transpose(X), errors)


@graph.step
def gradient(sums: Vector, divisor: int) -> Vector:
    return [total / divisor for total in sums]


@graph.step
def theta1(start: Vector, gradient: Vector, learning_rate: Number) -> Vector:
    return descend(start, gradient, learning_rate)


@graph.step
def z2(X: Matrix, theta1: Vector, steps: int) -> Vector:
    """The scores of the second step. Unless that is the last, it is not worked, and its steps are empty."""
    return z(X, theta1) if steps == STEPS_BY_HAND else []


@graph.step
def h2(z2: Vector) -> Vector:
    return h(z2)


@graph.step
def errors2(h2: Vector, y: Vector) -> Vector:
    return errors(h2, y) if h2 else []


@graph.step
def sums2(X: Matrix, errors2: Vector) -> Vector:
    return sums(X, errors2) if errors2 else []


@graph.step
def gradient2(sums2: Vector, divisor: int) -> Vector:
    return gradient(sums2, divisor)


@graph.step
def theta2(theta1: Vector, gradient2: Vector, learning_rate: Number) -> Vector:
    return descend(theta1, gradient2, learning_rate) if gradient2 else []


@graph.step
def iterate(
    X: Matrix, y: Vector, start: Vector, learning_rate: Number, divisor: int, steps: int
) -> tuple[float, ...]:
    """θ after more steps than anyone takes by hand. It need not be near the optimum."""
    if steps <= STEPS_BY_HAND:
        return ()
    *columns, targets, first = (tuple(map(float, vector)) for vector in (*transpose(X), y, start))
    return long_run(tuple(columns), targets, first, float(learning_rate / divisor), steps)


@graph.step
def theta(theta1: Vector, theta2: Vector, iterate: tuple[float, ...]) -> Vector:
    return list(iterate) or theta2 or theta1


@graph.step
def query_z(query: Matrix, theta: Vector) -> Vector:
    return apply(with_intercept(query), theta)


@graph.step
def prediction(query_z: Vector) -> Vector:
    return h(query_z)


@graph.step
def label(prediction: Vector) -> list[int]:
    return classify(prediction)


@graph.step
def stated_theta(trained: Vector, iterate: tuple[float, ...]) -> Vector:
    """A trained θ that the question states, so that predicting with it rests on no earlier answer."""
    return trained or [round(Fraction(entry), PRINTED_DECIMALS) for entry in iterate]


@graph.step
def stated_z(query: Matrix, stated_theta: Vector) -> Vector:
    return query_z(query, stated_theta) if stated_theta else []


@graph.step
def probability(stated_z: Vector) -> Vector:
    return h(stated_z)


@graph.step
def decision(probability: Vector) -> str | list[int]:
    classes = classify(probability)
    return str(classes[0]) if len(classes) == 1 else classes
