"""The confusion matrix, precision, recall, F1, ROC curve and AUC of a classifier that gives scores."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from solvers.graph import Graph
from solvers.values import Matrix, Number, Refusal, Table, Vector, exact

MOST_SCORES = 40

graph = Graph()


class Level(NamedTuple):
    """A score, and how many samples of each class have it."""

    score: Number
    positives: int
    negatives: int


def confusion_of(levels: list[Level], accepted: int) -> list[list[int]]:
    """[[TP, FN], [FP, TN]] when the first so many levels are predicted positive."""
    sides = levels[:accepted], levels[accepted:]
    return [
        [sum(level.positives for level in side) for side in sides],
        [sum(level.negatives for level in side) for side in sides],
    ]


def _count(cell: str) -> int:
    count = exact(cell)
    if count < 0 or count.denominator != 1:
        raise Refusal(f"{cell!r} is not a count of samples")
    return int(count)


@graph.step
def levels(data: Table, positive: str) -> list[Level]:
    """Count the samples at each score, highest first. A row holds a score and two counts, or a score and a label."""
    counts: dict[Number, tuple[int, int]] = {}
    for score, *rest in data.rows:
        more = list(map(_count, rest)) if len(rest) == 2 else [rest[0] == positive, rest[0] != positive]
        positives, negatives = counts.get(exact(score), (0, 0))
        counts[exact(score)] = positives + more[0], negatives + more[1]
    if not 2 <= len(counts) <= MOST_SCORES:
        raise Refusal(f"the data need 2 to {MOST_SCORES} different scores")
    return [Level(score, *counts[score]) for score in sorted(counts, reverse=True)]


@graph.step
def totals(levels: list[Level]) -> list[int]:
    sizes = [row[0] for row in confusion_of(levels, len(levels))]
    if not all(sizes):
        raise Refusal("the data need both positive and negative samples")
    return sizes


@graph.step
def accepted(levels: list[Level], threshold: Number) -> int:
    return sum(level.score >= threshold for level in levels)


@graph.step
def confusion(levels: list[Level], accepted: int) -> list[list[int]]:
    return confusion_of(levels, accepted)


@graph.step
def precision(confusion: Matrix) -> Number:
    (true_positives, _), (false_positives, _) = confusion
    if true_positives + false_positives == 0:
        raise Refusal("no sample reaches the threshold, so precision is undefined")
    return Fraction(true_positives) / (true_positives + false_positives)


@graph.step
def recall(confusion: Matrix) -> Number:
    return Fraction(confusion[0][0]) / sum(confusion[0])


@graph.step
def f1_terms(precision: Number, recall: Number) -> Vector:
    return [precision * recall, precision + recall]


@graph.step
def f1(f1_terms: Vector) -> Number:
    """The harmonic mean of precision and recall. With no true positive it is 0, as 2TP / (2TP + FP + FN) shows."""
    product, total = f1_terms
    return 2 * product / total if total else Fraction(0)


@graph.step
def cuts(levels: list[Level]) -> Vector:
    """The thresholds of the curve's inner points. The lowest score always gives (1, 1)."""
    return [level.score for level in levels[:-1]]


@graph.step
def roc_confusions(levels: list[Level], accepted: int, confusion: Matrix) -> list[Matrix]:
    """The confusion matrix at each cut. One is known already, and a student may reuse it."""
    return [
        confusion if count == accepted else confusion_of(levels, count) for count in range(1, len(levels))
    ]


@graph.step
def roc(roc_confusions: list[Matrix], totals: list[int], accepted: int, recall: Number) -> Matrix:
    """(FPR, TPR) at each cut. At the threshold itself, TPR is the recall."""
    points = [[Fraction(fp) / totals[1], Fraction(tp) / totals[0]] for (tp, _), (fp, _) in roc_confusions]
    if 0 < accepted <= len(points):
        points[accepted - 1][1] = recall
    return points


@graph.step
def corners(roc: Matrix) -> list[tuple[Number, ...]]:
    return [(0, 0), *map(tuple, roc), (1, 1)]


@graph.step
def doubled_strips(corners: list[tuple[Number, ...]]) -> Vector:
    """Twice the area of each trapezium under the curve."""
    return [(right - left) * (low + high) for (left, low), (right, high) in pairwise(corners)]


@graph.step
def strips(doubled_strips: Vector) -> Vector:
    return [area / 2 for area in doubled_strips]


@graph.step
def auc(strips: Vector) -> Number:
    return sum(strips)
