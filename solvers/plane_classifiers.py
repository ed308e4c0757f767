"""Classifiers of points in the plane. Each is fitted to a score, which is positive where it predicts +1."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from statistics import fmean
from typing import TypeAlias

from solvers.activations import sigmoid
from solvers.linear_algebra import adjugate_of, apply, determinant, dot

Sample: TypeAlias = tuple[int, int, int]
"""(x₁, x₂, label), where the label is +1 or −1."""
Samples: TypeAlias = Sequence[Sample]
Score: TypeAlias = Callable[[float, float], float]

NEWTON_STEPS = 30
RIDGE = 1e-3  # keeps the weights finite on separable data, and a covariance invertible on collinear data


def of_class(samples: Samples, label: int) -> list[tuple[int, int]]:
    return [(x, y) for x, y, own in samples if own == label]


def nearest_neighbours(samples: Samples, k: int) -> Score:
    """Fit a vote of the k nearest samples.

    The vote of an odd k goes to the class whose (k + 1)/2-th nearest sample is the nearer.
    """
    positives, negatives = of_class(samples, 1), of_class(samples, -1)
    if min(len(positives), len(negatives)) <= k // 2:
        return lambda x, y: len(positives) - len(negatives)

    def reach(points: list[tuple[int, int]], x: float, y: float) -> float:
        return sorted([math.hypot(x - u, y - v) for u, v in points])[k // 2]

    return lambda x, y: reach(negatives, x, y) - reach(positives, x, y)


def splits(samples: Samples) -> Iterator[tuple[int, float, Samples, Samples]]:
    """Yield each feature and threshold, with the samples below it and above it."""
    for axis in (0, 1):
        values = sorted({sample[axis] for sample in samples})
        for low, high in pairwise(values):
            below = tuple(sample for sample in samples if sample[axis] <= low)
            yield axis, (low + high) / 2, below, tuple(sample for sample in samples if sample[axis] > low)


def _impurity(samples: Samples) -> float:
    """The Gini index, times the number of samples."""
    positives = len(of_class(samples, 1))
    return 2 * positives * (len(samples) - positives) / len(samples)


def tree(samples: Samples, depth: int) -> Score:
    """Grow a tree greedily by the Gini index. A tied leaf predicts −1."""
    if not depth or not _impurity(samples):
        label = 1 if sum(sample[2] for sample in samples) > 0 else -1
        return lambda x, y: label
    axis, threshold, below, above = min(splits(samples), key=lambda s: _impurity(s[2]) + _impurity(s[3]))
    left, right = tree(below, depth - 1), tree(above, depth - 1)
    return lambda x, y: left(x, y) if (x, y)[axis] < threshold else right(x, y)


def logistic_regression(samples: Samples) -> Score:
    """Maximise the likelihood by Newton's method."""
    w = [0.0, 0.0, 0.0]
    for _ in range(NEWTON_STEPS):
        gradient = [RIDGE * weight for weight in w]
        hessian = [[RIDGE if i == j else 0.0 for j in range(3)] for i in range(3)]
        for x, y, label in samples:
            row = [1, x, y]
            p = float(sigmoid(dot(w, row)))
            for i in range(3):
                gradient[i] += (p - (label > 0)) * row[i]
                hessian[i] = [h + p * (1 - p) * row[i] * r for h, r in zip(hessian[i], row, strict=True)]
        scale = determinant(hessian)
        w = [old - step / scale for old, step in zip(w, apply(adjugate_of(hessian), gradient), strict=True)]
        if max(map(abs, gradient)) < 0.01:
            break
    return lambda x, y: w[0] + w[1] * x + w[2] * y


def _log_joint(points: list[tuple[int, int]]) -> Score:
    """ln p(x, class) for a Gaussian that is fitted to one class, up to a constant."""
    mean_x, mean_y = map(fmean, zip(*points, strict=True))
    xx = fmean([(x - mean_x) ** 2 for x, _ in points]) + RIDGE
    yy = fmean([(y - mean_y) ** 2 for _, y in points]) + RIDGE
    xy = fmean([(x - mean_x) * (y - mean_y) for x, y in points])
    det = xx * yy - xy**2

    def score(x: float, y: float) -> float:
        u, v = x - mean_x, y - mean_y
        return math.log(len(points) / math.sqrt(det)) - (yy * u * u - 2 * xy * u * v + xx * v * v) / (2 * det)

    return score


def quadratic_discriminant(samples: Samples) -> Score:
    positive, negative = _log_joint(of_class(samples, 1)), _log_joint(of_class(samples, -1))
    return lambda x, y: positive(x, y) - negative(x, y)


MODELS: dict[str, Callable[[Samples], Score]] = {
    **{f"{k}-NN": partial(nearest_neighbours, k=k) for k in range(1, 20, 2)},
    "stump": partial(tree, depth=1),
    "tree": partial(tree, depth=2),
    "logistic": logistic_regression,
    "quadratic": quadratic_discriminant,
}


def fitted(model: str, samples: Samples) -> Score:
    return _fitted(model, tuple(samples))


@lru_cache(maxsize=64)
def _fitted(model: str, samples: Samples) -> Score:
    return MODELS[model](samples)


def misclassified(samples: Samples, score: Score) -> list[Sample]:
    return [(x, y, label) for x, y, label in samples if (score(x, y) > 0) != (label > 0)]
