"""Naive Bayes on discrete attributes: choose the class c with the largest P(c) ∏ P(xⱼ | c).

Outer lists follow the classes, inner lists the attributes.
"""

import math
from fractions import Fraction
from functools import reduce

from solvers.graph import Graph, Step
from solvers.integers import times
from solvers.samples import attribute_values, in_order
from solvers.values import Matrix, Number, Refusal, Table, Vector

RUNNING_PRODUCTS = 4

graph = Graph()


@graph.step
def class_names(data: Table, classes: list[str]) -> list[str]:
    return in_order((row[-1] for row in data.rows), classes)


@graph.step
def sample(data: Table, query: Table | None) -> dict[str, str]:
    """What is to be classified: the query, or else the first row."""
    return attribute_values(data, query or data)


@graph.step
def discrete(data: Table) -> list[str]:
    return data.columns[:-1]


@graph.step
def groups(data: Table, class_names: list[str]) -> list[Table]:
    return [Table(data.columns, [row for row in data.rows if row[-1] == name]) for name in class_names]


@graph.step
def class_sizes(groups: list[Table]) -> list[int]:
    return [len(group.rows) for group in groups]


@graph.step
def counts(groups: list[Table], discrete: list[str], sample: dict[str, str]) -> list[list[int]]:
    """How many rows of each class share the sample's value."""
    return [[group.column(name).count(sample[name]) for name in discrete] for group in groups]


@graph.step
def value_counts(data: Table, discrete: list[str], sample: dict[str, str]) -> list[int]:
    return [len({*data.column(name), sample[name]}) for name in discrete]


@graph.step
def priors(class_sizes: list[int], smoothing: Number, smooth_prior: bool) -> Vector:
    added = smoothing if smooth_prior else Fraction(0)
    return [(size + added) / (sum(class_sizes) + added * len(class_sizes)) for size in class_sizes]


@graph.step
def likelihoods(
    counts: list[list[int]], class_sizes: list[int], value_counts: list[int], smoothing: Number
) -> Matrix:
    return [
        [
            (count + smoothing) / (size + smoothing * values)
            for count, values in zip(row, value_counts, strict=True)
        ]
        for row, size in zip(counts, class_sizes, strict=True)
    ]


@graph.step
def factors(priors: Vector, likelihoods: Matrix, log_scores: bool) -> Matrix:
    return [] if log_scores else [[prior, *row] for prior, row in zip(priors, likelihoods, strict=True)]


def _product(rows: Matrix, *earlier: Vector) -> Vector:
    """Each row's product, going on from the last of the running products."""
    done = list(filter(None, earlier))
    start = done[-1] if done else [row[0] for row in rows]
    return [reduce(times, row[len(done) + 1 :], value) for value, row in zip(start, rows, strict=True)]


def _running_product(rows: Matrix, *earlier: Vector) -> Vector:
    """Take in one more factor of each row, unless it is the last."""
    column = len(earlier) + 1
    if not rows or column + 1 >= len(rows[0]):
        return []
    so_far = earlier[-1] if earlier else [row[0] for row in rows]
    return list(map(times, so_far, [row[column] for row in rows]))


def _multiply_in_steps(name: str, rows: str) -> None:
    """Add a product as a step, and its running products too, since a student may round each."""
    needs: tuple[str, ...] = (rows,)
    for number in range(1, RUNNING_PRODUCTS + 1):
        step = Step(f"{name}_{number}", needs, _running_product)
        graph.steps[step.name] = step
        needs += (step.name,)
    graph.steps[name] = Step(name, needs, _product)


_multiply_in_steps("products", "factors")


@graph.step
def logs(priors: Vector, likelihoods: Matrix, log_scores: bool) -> Matrix:
    """The terms of each log score, the prior's first."""
    rows = factors(priors, likelihoods, not log_scores)
    if any(min(row) <= 0 for row in rows):
        raise Refusal("a likelihood is zero and has no logarithm: use smoothing, or plain scores")
    return [[math.log(factor) for factor in row] for row in rows]


@graph.step
def scores(products: Vector, logs: Matrix) -> Vector:
    if not logs and not any(products):
        raise Refusal("every class has a zero likelihood, so all scores are zero: zero counts need smoothing")
    return products or [sum(row) for row in logs]


@graph.step
def exponentials(scores: Vector, log_scores: bool) -> Vector:
    return [math.exp(score) for score in scores] if log_scores else []


@graph.step
def evidence(scores: Vector, exponentials: Vector) -> Number:
    if not (total := sum(exponentials or scores)):
        raise Refusal("the sample is so unlikely in every class that all scores vanish")
    return total


@graph.step
def posteriors(scores: Vector, exponentials: Vector, evidence: Number) -> Vector:
    return [score / evidence for score in exponentials or scores]


@graph.step
def label(scores: Vector, class_names: list[str]) -> str:
    return class_names[scores.index(max(scores))]


@graph.step
def unsmoothed_factors(counts: list[list[int]], class_sizes: list[int]) -> Matrix:
    """The prior, then the likelihoods."""
    return [
        [Fraction(size, sum(class_sizes)), *(Fraction(count, size) for count in row)]
        for row, size in zip(counts, class_sizes, strict=True)
    ]


_multiply_in_steps("unsmoothed_scores", "unsmoothed_factors")
