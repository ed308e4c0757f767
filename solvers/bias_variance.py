"""Bias and variance: read from learning and validation curves, judged for a change, and worked out."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.choices import letter_of, letters_where
from solvers.graph import Graph
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import mean

LARGE = 5
"""In percentage points of error."""
DIAGNOSES = ["bias", "variance", "both", "neither"]
INTERPRETATIONS = [("solid", "left"), ("solid", "right"), ("dashed", "left"), ("dashed", "right")]
"""Which curve is the training error, and which end overfits."""
FLEXIBLE_END = {"degree": "right", "depth": "right", "k": "left", "lambda": "left"}


class Effect(NamedTuple):
    """What a change usually does: +1 raises, −1 lowers and 0 leaves much as it was."""

    bias: int
    variance: int
    training_error: int


FREER, STIFFER = Effect(-1, 1, -1), Effect(1, -1, 1)
REMEDIES = {
    **dict.fromkeys(["weaker-penalty", "more-features", "larger-model"], FREER),
    **dict.fromkeys(["stronger-penalty", "fewer-features", "smaller-model", "stop-earlier"], STIFFER),
    "more-data": Effect(0, -1, 1),
    "less-data": Effect(0, 1, -1),
}
"""Changes that can be made to almost any model."""
CHANGES = {
    **dict.fromkeys(
        ["lower-lambda", "higher-degree", "deeper-tree", "lower-k", "higher-c", "wider-net"], FREER
    ),
    **dict.fromkeys(
        ["higher-lambda", "lower-degree", "prune", "higher-k", "lower-c", "tighter-prior"], STIFFER
    ),
    "more-rows": REMEDIES["more-data"],
    "fewer-rows": REMEDIES["less-data"],
}

graph = Graph(branches=True)


# Learning curves


def gaps_of(end: Sequence[Number], target: Number) -> Vector:
    """How far the training error lies above the target, and the validation error above that."""
    training, validation = end
    return [training - target, validation - training]


def diagnosis_of(end: Sequence[Number], target: Number) -> str:
    bias, variance = (gap >= LARGE for gap in gaps_of(end, target))
    if bias:
        return "both" if variance else "bias"
    return "variance" if variance else "neither"


@graph.step
def all_gaps(ends: Matrix, target: Number) -> Matrix:
    return [gaps_of(end, target) for end in ends]


@graph.step
def gaps(ends: Matrix, target: Number) -> Vector:
    return gaps_of(ends[0], target)


@graph.step
def diagnoses(ends: Matrix, target: Number) -> list[str]:
    return [letter_of(diagnosis_of(end, target), DIAGNOSES) for end in ends]


@graph.step
def trouble(ends: Matrix, target: Number) -> str:
    if (found := diagnosis_of(ends[0], target)) not in ("bias", "variance"):
        raise Refusal("the first model must have either high bias or high variance, for a remedy to be clear")
    return found


@graph.step
def helpful(trouble: str, remedies: list[str]) -> frozenset[str]:
    return letters_where(getattr(REMEDIES[name], trouble) < 0 for name in remedies)


# A validation curve


@graph.step
def flexible_end(knob: str) -> str:
    return FLEXIBLE_END[knob]


@graph.step
def reading(training_stroke: str, flexible_end: str) -> str:
    return letter_of((training_stroke, flexible_end), INTERPRETATIONS)


@graph.step
def best(validation: Vector) -> str:
    if validation.count(min(validation)) > 1:
        raise Refusal("two settings share the lowest validation error")
    return letter_of(min(validation), validation)


@graph.step
def overfitting(training: Vector, validation: Vector) -> frozenset[str]:
    """The settings that fit the training set better than the best one does, and the validation set worse."""
    at_best = training[validation.index(min(validation))]
    return letters_where(error < at_best for error in training)


@graph.step
def widest_gap(training: Vector, validation: Vector) -> Number:
    return max(above - below for below, above in zip(training, validation, strict=True))


# The effect of a change


@graph.step
def less_variance(changes: list[list[str]]) -> frozenset[str]:
    return letters_where(CHANGES[name].variance < 0 for name in changes[0])


@graph.step
def less_bias(changes: list[list[str]]) -> frozenset[str]:
    return letters_where(CHANGES[name].bias < 0 for name in changes[1])


@graph.step
def more_training_error(changes: list[list[str]]) -> frozenset[str]:
    return letters_where(CHANGES[name].training_error > 0 for name in changes[2])


@graph.step
def effects(changes: list[list[str]]) -> dict[str, Effect]:
    return {name: CHANGES[name] for names in changes for name in names}


# The decomposition. A row of `predictions` belongs to one test point, and a column to one training set.


@graph.step
def means(predictions: Matrix) -> Vector:
    return list(map(mean, predictions))


@graph.step
def squared_biases(means: Vector, truths: Vector) -> Vector:
    return [(average - truth) ** 2 for average, truth in zip(means, truths, strict=True)]


@graph.step
def squares(predictions: Matrix, means: Vector) -> Matrix:
    return [
        [(value - average) ** 2 for value in row] for row, average in zip(predictions, means, strict=True)
    ]


@graph.step
def variances(squares: Matrix) -> Vector:
    return list(map(mean, squares))


@graph.step
def expected_error(squared_biases: Vector, variances: Vector, noise: Number) -> Number:
    return mean(squared_biases) + mean(variances) + noise


@graph.step
def ensemble_error(squared_biases: Vector, variances: Vector, noise: Number, members: int) -> Number:
    """The expected error of an average of independent models, which divides only the variance."""
    return mean(squared_biases) + mean(variances) / members + noise
