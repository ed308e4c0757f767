"""Two rounds of AdaBoost over a list of candidate decision stumps, with labels +1 and −1."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal

from solvers.graph import Graph
from solvers.values import Matrix, Number, Refusal, Table, Vector

MOST_STUMPS = 30
FLOAT_NOISE = 1e-12

graph = Graph()


@dataclass(frozen=True)
class Stump:
    """Predicts `above` where a feature, counted from 1, exceeds the threshold, and the opposite elsewhere."""

    feature: int
    threshold: Number
    above: Literal[1, -1]

    def __call__(self, point: Vector) -> int:
        return self.above if point[self.feature - 1] > self.threshold else -self.above


def weighted_errors(missed: list[tuple[int, ...]], weights: Vector) -> Vector:
    return [sum((weights[row - 1] for row in rows), Fraction(0)) for rows in missed]


def best(errors: Vector) -> int:
    """Number the candidate with the least error, from 1. A tie goes to the first."""
    least = min(errors)
    return next(number for number, error in enumerate(errors, 1) if error - least < FLOAT_NOISE)


def odds(error: Number) -> Number:
    if error <= 0:
        raise Refusal("one stump classifies every sample correctly, so its coefficient is infinite")
    if error > 0.5 - FLOAT_NOISE:
        raise Refusal("no stump does better than chance, so boosting stops before its second round is done")
    return (1 - error) / error


@graph.step
def samples(data: Table) -> Matrix:
    rows = data.numbers()
    if any(abs(row[-1]) != 1 for row in rows):
        raise Refusal("the labels in the last column must be +1 or -1")
    return rows


@graph.step
def candidates(stumps: list[Any], samples: Matrix) -> list[Stump]:
    """The stumps that are listed, or else both stumps at each midpoint where the label changes."""
    if stumps:
        return [Stump(stump.feature, stump.threshold, stump.above) for stump in stumps]
    found = []
    for feature in range(1, len(samples[0])):
        labels_at: dict[Number, set[Number]] = {}
        for row in samples:
            labels_at.setdefault(row[feature - 1], set()).add(row[-1])
        for low, high in pairwise(sorted(labels_at)):
            if len(labels_at[low] | labels_at[high]) > 1:
                found += [Stump(feature, (low + high) / 2, -1), Stump(feature, (low + high) / 2, 1)]
    if not found:
        raise Refusal("no stump separates samples with different labels")
    if len(found) > MOST_STUMPS:
        raise Refusal(f"the data allow {len(found)} stumps: list at most {MOST_STUMPS} of them as `stumps`")
    return found


@graph.step
def missed(candidates: list[Stump], samples: Matrix) -> list[tuple[int, ...]]:
    """The rows that each candidate gets wrong."""
    return [tuple(i for i, row in enumerate(samples, 1) if stump(row) != row[-1]) for stump in candidates]


@graph.step
def weights1(weights: Vector, samples: Matrix) -> Vector:
    return weights or [Fraction(1, len(samples))] * len(samples)


@graph.step
def errors1(missed: list[tuple[int, ...]], weights1: Vector) -> Vector:
    return weighted_errors(missed, weights1)


@graph.step
def choice1(errors1: Vector) -> int:
    return best(errors1)


@graph.step
def odds1(errors1: Vector, choice1: int) -> Number:
    return odds(errors1[choice1 - 1])


@graph.step
def alpha1(odds1: Number) -> float:
    return math.log(odds1) / 2


@graph.step
def factors(alpha1: Number) -> Vector:
    """What a weight is multiplied by if the first stump gets its sample right, and if it gets it wrong."""
    return [math.exp(-alpha1), math.exp(alpha1)]


@graph.step
def unnormalised(weights1: Vector, factors: Vector, missed: list[tuple[int, ...]], choice1: int) -> Vector:
    if_right, if_wrong = factors
    wrong = missed[choice1 - 1]
    return [float(w) * (if_wrong if row in wrong else if_right) for row, w in enumerate(weights1, 1)]


@graph.step
def subtotals(unnormalised: Vector, missed: list[tuple[int, ...]], choice1: int) -> Vector:
    """The total weight of the samples that the first stump gets right, and of those that it gets wrong."""
    rows = list(enumerate(unnormalised, 1))
    return [sum(w for row, w in rows if (row in missed[choice1 - 1]) == wrong) for wrong in (False, True)]


@graph.step
def normaliser(subtotals: Vector) -> Number:
    return sum(subtotals)


@graph.step
def weights2(unnormalised: Vector, normaliser: Number) -> Vector:
    return [weight / normaliser for weight in unnormalised]


@graph.step
def errors2(missed: list[tuple[int, ...]], weights2: Vector) -> Vector:
    return weighted_errors(missed, weights2)


@graph.step
def choice2(errors2: Vector) -> int:
    return best(errors2)


@graph.step
def odds2(errors2: Vector, choice2: int) -> Number:
    return odds(errors2[choice2 - 1])


@graph.step
def alpha2(odds2: Number) -> float:
    return math.log(odds2) / 2


@graph.step
def votes(candidates: list[Stump], choice1: int, choice2: int, query: Vector) -> list[int] | None:
    return [candidates[choice - 1](query) for choice in (choice1, choice2)] if query else None


@graph.step
def score(alpha1: Number, alpha2: Number, votes: list[int] | None) -> Number:
    if votes is None:
        return None
    total = alpha1 * votes[0] + alpha2 * votes[1]
    return total if abs(total) > FLOAT_NOISE else Fraction(0)


@graph.step
def label(score: Number) -> str | None:
    if score is None:
        return None
    return "+1" if score >= 0 else "-1"
