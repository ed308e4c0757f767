"""Generalisation, evaluation and optimisation."""

from itertools import combinations

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold, LeaveOneOut

from tests.concepts.checks.tools import (
    always,
    bias_and_variance,
    can,
    equals,
    fit_error,
    is_convex,
    is_separable,
    labellings,
    less,
    never_rises,
    polynomial,
    regression_data,
    same,
    slope,
    throughout,
)


def _errors(rng, degree, samples):
    """Give a polynomial's errors on its training set and on new samples of a noisy sine."""
    x, new = np.linspace(-1, 1, samples), np.linspace(-1, 1, 500)
    y, new_y = (np.sin(3 * at) + rng.normal(0, 0.2, len(at)) for at in (x, new))
    return [np.mean((polynomial(degree)(x, y, at) - target) ** 2) for at, target in ((x, y), (new, new_y))]


def overfit_sign(rng):
    flexible, rigid = _errors(rng, 11, 12), _errors(rng, 0, 12)
    return tuple(training < 0.01 and new > 10 * training for training, new in (flexible, rigid))


def underfit_remedy(rng):
    return less(_errors(rng, 5, 50)[1], _errors(rng, 1, 5000)[1])


def degree_variance(rng):
    (bias, variance), (less_bias, more_variance) = (bias_and_variance(polynomial(d), rng) for d in (1, 7))
    return less(np.array([less_bias, variance]), np.array([bias, more_variance]))


def more_data_variance(rng):
    few, many = (bias_and_variance(polynomial(1), rng, samples) for samples in (20, 200))
    bias_kept, variance_kept = np.divide(many, few)
    return variance_kept < 0.5, bias_kept < 0.5


def decomposition(rng):
    predictions, targets = rng.normal(3, 2, 50_000), rng.normal(0, 1, 50_000)
    return equals(np.mean((predictions - targets) ** 2), 1 + 3**2 + 4, 1 + 3 + 4**2, within=0.3)


def noise_floor(rng):
    targets = rng.normal(0, 2, 20_000)
    return equals(
        min(np.mean((targets - guess) ** 2) for guess in np.linspace(-1, 1, 21)), 4, 4 / 10, within=0.2
    )


def training_error_grows(rng):
    def mean_error(samples):
        return np.mean(
            [fit_error(*np.split(rng.normal(size=(samples, 4)), [3], 1)) / samples for _ in range(100)]
        )

    return less(mean_error(4), mean_error(40))


def interpolation(rng):
    x, y = np.arange(5.0), rng.normal(size=5)
    return equals(y, polynomial(5 - 1)(x, y, x), polynomial(5 - 2)(x, y, x))


def vc_lines(rng):
    def can_shatter(count):
        return any(all(is_separable(x, y) for y in labellings(count)) for x in rng.normal(size=(6, count, 2)))

    return equals(max(filter(can_shatter, (2, 3, 4))), 3, 4)


TRUTH, PREDICTED = [1, 1, 1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 0, 1, 0, 0]


def precision_denominator(rng):
    return equals(metrics.precision_score(TRUTH, PREDICTED), 2 / sum(PREDICTED), 2 / sum(TRUTH))


def threshold_recall(rng):
    precision, recall, _ = metrics.precision_recall_curve(np.arange(30) % 2, rng.random(30))
    return never_rises(recall)[0], never_rises(precision[:-1])[0]  # the thresholds rise


def f1_mean(rng):
    both = [score(TRUTH, PREDICTED) for score in (metrics.precision_score, metrics.recall_score)]
    return equals(metrics.f1_score(TRUTH, PREDICTED), stats.hmean(both), stats.gmean(both))


def auc_monotone(rng):
    y, scores = np.arange(30) % 2, rng.normal(size=30)
    area = metrics.roc_auc_score(y, scores)
    return always(
        same(metrics.roc_auc_score(y, rising(scores)), area) for rising in (np.exp, np.cbrt, np.tanh)
    )


def auc_random(rng):
    return equals(metrics.roc_auc_score(np.arange(10_000) < 1000, rng.random(10_000)), 0.5, 0.1, within=0.04)


def majority_accuracy(rng):
    y, predicted = np.arange(100) < 1, np.zeros(100, dtype=bool)
    return equals(0.99, metrics.accuracy_score(y, predicted), metrics.recall_score(y, predicted))


def tuning_on_test(rng):
    """Each of 30 models has the true error 0.3."""
    return less((rng.binomial(100, 0.3, (200, 30)) / 100).min(1).mean(), 0.3)


def fold_use(rng):
    training, validation = (
        np.bincount(np.concatenate(rows)) for rows in zip(*KFold(5).split(range(20)), strict=True)
    )
    return throughout(equals(uses, (1, 4), (4, 1)) for uses in zip(validation, training, strict=True))


def selection_leak(rng):
    """The labels are noise, so the true error is one half."""
    x, y = rng.normal(size=(40, 2000)), np.tile([-1, 1], 20)
    x = x[:, abs(y @ x).argsort()[-20:]]
    error = np.mean([np.sign(x[out] @ (y[kept] @ x[kept])) != y[out] for kept, out in KFold(5).split(x)])
    return error < 0.2, same(error, 0.5, 0.2)


def leave_one_out_majority(rng):
    y = np.arange(100) % 2
    wrong = [
        DummyClassifier().fit(kept, y[kept]).predict(out) != y[out] for kept, out in LeaveOneOut().split(y)
    ]
    return equals(np.mean(wrong), 1, 0.5)


def sample_size(rng):
    return equals(stats.binom.std(100, 0.8) / 100 / 2, *(stats.binom.std(n, 0.8) / n for n in (400, 200)))


def _descent(f, w, rate, steps):
    for _ in range(steps):
        w = w - rate * slope(f, w)
    return w


def gradient_direction(rng):
    def f(x):
        return np.sin(x[0]) + x[0] * x[1] ** 2

    x, angles = np.array([0.5, 1]), np.linspace(0, 2 * np.pi, 720)
    directions = np.c_[np.cos(angles), np.sin(angles)]
    reached, gradient = f((x + 1e-4 * directions).T), slope(f, x)
    return equals(
        gradient / np.linalg.norm(gradient), *directions[[reached.argmax(), reached.argmin()]], within=0.01
    )


def large_step(rng):
    return can(_descent(np.square, 1.0, rate, 1) ** 2 > 1 for rate in (0.1, 2))


def step_limit(rng):
    converges = {
        rate: abs(_descent(np.square, 1.0, rate, 150)) < 0.01 for rate in (0.05, 0.5, 0.95, 1.02, 1.05)
    }
    return throughout((ok == (rate < 1), ok == (rate < 2)) for rate, ok in converges.items())


def stationary_start(rng):
    return always([_descent(np.cos, 0.0, 0.1, 100) == 0])


def minibatch_unbiased(rng):
    x, y = regression_data(rng, 5)
    gradients = -2 * y[:, None] * x  # of each squared error, at zero
    means = (np.mean(list(combinations(gradients, size)), (0, 1)) for size in range(1, 6))
    return always(same(mean, slope(lambda w: np.mean((x @ w - y) ** 2), np.zeros(3))) for mean in means)


def sgd_keeps_moving(rng):
    targets, w, distances = np.array([0.0, 1, 5]), 0.0, []
    for target in rng.choice(targets, 3000):
        w -= 0.05 * 2 * (w - target)
        distances.append(w - targets.mean())
    late = np.array(distances[-1000:])
    return abs(late.mean()) < late.std() > 0.1, abs(late).max() < 1e-3


def newton_quadratic(rng):
    def ends_at_minimum(condition):
        def gradient(x):
            return slope(lambda v: (v[0] + v[1] - 3) ** 2 + condition * (v[0] - v[1] - 1) ** 2, x, 0.1)

        start = rng.normal(size=2)
        return same(start - np.linalg.solve(slope(gradient, start, 0.1), gradient(start)), [2, 1])

    return always(map(ends_at_minimum, (1, 100, 10_000)))


def maximum_convex(rng):
    return tuple(is_convex(lambda x, pick=pick: pick((x - 1) ** 2, (x + 1) ** 2), rng) for pick in (max, min))


def saddle(rng):
    near = 1e-3 * rng.normal(size=(500, 2))
    return always(
        min((near**2) @ [up, -down] + (near**4).sum(1)) < 0 for up, down in rng.uniform(0.1, 3, (9, 2))
    )


def factorisation_convex(rng):
    assert all(is_convex(lambda u, v=v: (u * v - 1) ** 2, rng) for v in (-2, 0, 1))
    return can([not is_convex(lambda both: (both.prod() - 1) ** 2, rng, 2)])
