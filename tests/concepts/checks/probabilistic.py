"""Logistic regression, Bayes classifiers, and probability."""

from itertools import product

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import BernoulliNB, CategoricalNB

from tests.concepts.checks.tools import (
    SQUARE,
    always,
    argmin,
    can,
    equals,
    is_affine,
    is_convex,
    less,
    same,
    slope,
    throughout,
)

GRID = np.linspace(0.0005, 0.9995, 1999)


def _noisy_classes(rng):
    x = rng.normal(size=(40, 2))
    return x, (x @ [1, 2] + rng.normal(0, 2, 40) > 2).astype(int)


def _logistic(rng):
    model = LogisticRegression().fit(*_noisy_classes(rng))
    return lambda point: expit(model.coef_[0] @ point + model.intercept_[0])


def _loss(w, x, y):
    return np.sum(np.logaddexp(0, x @ w) - y * (x @ w))


def sigmoid_symmetry(rng):
    z = rng.normal(size=9)
    return equals(expit(-z), 1 - expit(z), expit(z) - 1)


def logistic_boundary(rng):
    p = _logistic(rng)
    heights = [brentq(lambda y, x: p([x, y]) - 0.5, -50, 50, (x,)) for x in range(-3, 4)]
    return always(abs(np.diff(heights, 2)) < 1e-6)


def log_odds(rng):
    p = _logistic(rng)
    return is_affine(lambda x: logit(p(x)), rng, 2), is_affine(lambda x: np.log(p(x)), rng, 2)


def logistic_convex(rng):
    x, y = _noisy_classes(rng)
    return always([is_convex(lambda w: _loss(w, x, y), rng, 2)])


def logistic_gradient(rng):
    w, x = rng.normal(size=(2, 3))
    found = [slope(lambda v, y=y: -stats.bernoulli.logpmf(y, expit(v @ x)), w) for y in (0, 1)]
    claimed = np.outer(expit(w @ x) - np.array([0, 1]), x)
    return equals(found, claimed, -claimed)


def correct_points_pull(rng):
    pulls = np.array([slope(lambda w: np.logaddexp(0, -w), margin) for margin in (0.1, 1, 5, 10)])
    return all(pulls != 0), all(pulls == 0)


def separable_diverges(rng):
    x, w, sizes = np.array([1.0, 2.0]), 0.0, []
    for _ in range(10_000):
        w += x @ expit(-w * x)
        sizes.append(w)
    # Each tenfold run adds as much as the one before.
    gains = np.diff([sizes[99], sizes[999], sizes[9999]])
    return gains[1] > 0.9 * gains[0] > 1, gains[1] < 0.1 * gains[0]


def doubled_weights(rng):
    x, y = _noisy_classes(rng)
    model = LogisticRegression().fit(x, y)
    classes, probabilities = model.predict(x), model.predict_proba(x)
    model.coef_, model.intercept_ = 2 * model.coef_, 2 * model.intercept_
    return same(model.predict(x), classes), same(model.predict_proba(x), probabilities)


def zero_weights_loss(rng):
    return equals(log_loss([0, 1, 1], expit(np.zeros(3))), np.log(2), 1 / 2)


def softmax_shift(rng):
    z = rng.normal(size=4)
    return equals(softmax(z), softmax(z + 3), softmax(z * 3))


def odds_ratio(rng):
    x, y = _noisy_classes(rng)
    model = LogisticRegression().fit(x, y)
    (q, p), (raised_q, raised_p) = model.predict_proba([[1, 1], [2, 1]])
    return equals(np.exp(model.coef_[0, 0]), raised_p / raised_q / (p / q), raised_p / p)


def mean_probability(rng):
    x, y = _noisy_classes(rng)
    x = np.c_[x, np.ones(40)]
    p = expit(x @ argmin(lambda w: _loss(w, x, y), np.zeros(3)))
    return equals(y.mean(), p.mean(), np.mean(p > 0.5))


def _are_independent(table):
    table = table / table.sum()
    return same(table, np.outer(table.sum(1), table.sum(0)), 1e-9)


def _are_independent_given_last(joint):
    return all(_are_independent(joint[..., value]) for value in range(joint.shape[-1]))


def naive_assumption(rng):
    model = BernoulliNB().fit([[0, 0], [0, 0], [0, 1], [1, 1], [1, 1], [1, 0]], [0, 0, 0, 1, 1, 1])
    joint = np.exp(model.predict_joint_log_proba(SQUARE)).reshape(2, 2, 2)
    return _are_independent_given_last(joint), _are_independent(joint.sum(2))


JOINT = np.array([[0.5, 0.02], [0.3, 0.08], [0.02, 0.08]])  # a row for each x, a column for each class


def bayes_rule_optimal(rng):
    def accuracy(rule):
        return JOINT[range(3), list(rule)].sum()

    best = max(map(accuracy, product((0, 1), repeat=3)))
    posterior, likelihood = JOINT / JOINT.sum(1, keepdims=True), JOINT / JOINT.sum(0)
    return equals(best, accuracy(posterior.argmax(1)), accuracy(likelihood.argmax(1)))


def evidence_dropped(rng):
    evidence, prior = JOINT.sum(1, keepdims=True), JOINT.sum(0)
    posterior = JOINT / evidence
    return equals(posterior.argmax(1), (posterior * evidence).argmax(1), (posterior / prior).argmax(1))


def zero_count(rng):
    with np.errstate(divide="ignore"):
        model = CategoricalNB(alpha=0).fit([[0, 0], [0, 1], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1, 1])
    return always(np.exp(model.predict_joint_log_proba([[1, 0], [1, 1]]))[:, 0] == 0)


def _smoothed(added):
    """Class 0 has the value 0 in two of its three samples. There are three values and two classes."""
    model = CategoricalNB(alpha=added).fit([[0], [0], [1], [0], [2]], [0, 0, 0, 1, 1])
    return np.exp(model.feature_log_prob_[0][0])


def laplace_denominator(rng):
    return equals(_smoothed(1)[0], (2 + 1) / (3 + 3), (2 + 1) / (3 + 2))


def heavy_smoothing(rng):
    return equals(_smoothed(1e9), [1 / 3] * 3, [3 / 5, 1 / 5, 1 / 5])


def copied_feature(rng):
    x, y = rng.integers(0, 2, (15, 5)), np.arange(15) % 2
    before = BernoulliNB().fit(x, y).predict(x)
    return can(any(BernoulliNB().fit(more, y).predict(more) != before) for more in (np.c_[x, c] for c in x.T))


def log_scores(rng):
    return always(
        factors.prod(1).argmax() == np.log(factors).sum(1).argmax() for factors in rng.random((50, 3, 4))
    )


def naive_parameters(rng):
    def joint(p):
        given = [
            np.where(list(product((0, 1), repeat=4)), row, 1 - row).prod(1) for row in p[1:].reshape(2, 4)
        ]
        return np.r_[p[0] * given[0], (1 - p[0]) * given[1]]

    return equals(np.linalg.matrix_rank(slope(joint, rng.uniform(0.2, 0.8, 9)), 1e-6), 2 * 4 + 1, 2**4 + 1)


def shared_variance_linear(rng):
    def is_linear(first, second):
        def odds(x):
            return (
                np.sum(((x - 1) / second) ** 2 - (x / first) ** 2) / 2
                + np.log(np.divide(second, first)).sum()
            )

        return is_affine(odds, rng, 2)

    return is_linear([1, 2], [1, 2]), is_linear([1, 1], [2, 2])


def density_above_one(rng):
    return can([stats.norm.pdf(0, scale=0.1) > 1])


def costly_misses(rng):
    risk_of_negative, risk_of_positive = 3 * GRID, 1 - GRID
    return less(GRID[risk_of_positive < risk_of_negative].min(), 0.5)


def prior_moves_threshold(rng):
    x = np.linspace(-5, 5, 201)
    return less(*(np.sum((1 - p) * stats.norm.pdf(x, 1) > p * stats.norm.pdf(x, -1)) for p in (0.8, 0.5)))


def variance_estimate(rng):
    x = rng.normal(size=5)
    _, log_spread = argmin(lambda p: -stats.norm.logpdf(x, p[0], np.exp(p[1])).sum(), [0, 0])
    return equals(np.sum((x - x.mean()) ** 2) / np.exp(2 * log_spread), 5, 4, within=1e-3)


def coin_estimate(rng):
    return equals(GRID[stats.binom.pmf(3, 3, GRID).argmax()], 1, 0.8, within=1e-3)


def flat_prior(rng):
    posterior = stats.binom.pmf(1, 5, GRID) * stats.uniform.pdf(GRID)
    return equals(1 / 5, GRID[posterior.argmax()], np.average(GRID, weights=posterior), within=1e-3)


def prior_washes_out(rng):
    posterior = stats.binom.logpmf(8000, 10_000, GRID) + stats.beta.logpdf(GRID, 5, 5)
    return equals(GRID[posterior.argmax()], 0.8, 0.5, within=1e-3)


def uncorrelated(rng):
    values = np.array([-1, 0, 1])
    tables = [np.outer(*rng.dirichlet(np.ones(3), 2)) for _ in range(9)]
    tables.append(np.array([[0, 0, 1], [0, 1, 0], [0, 0, 1]]) / 3)
    cases = [
        (_are_independent(t), same(values @ t @ values, (values @ t.sum(1)) * (values @ t.sum(0))))
        for t in tables
    ]
    return throughout((flat or not free, free or not flat) for free, flat in cases)


def collider(rng):
    joint = np.einsum("x,y,xyz->xyz", *rng.dirichlet([1, 1], 2), rng.dirichlet([1, 1], (2, 2)))
    return _are_independent(joint.sum(2)), _are_independent_given_last(joint)


def chain(rng):
    joint = np.einsum("x,xz,zy->xyz", rng.dirichlet([1, 1]), *rng.dirichlet([1, 1], (2, 2)))
    return _are_independent_given_last(joint), _are_independent(joint.sum(2))


def divergence(rng):
    pairs = rng.dirichlet(np.ones(3), (20, 2))
    return throughout(
        (stats.entropy(p, q) >= 0, same(stats.entropy(p, q), stats.entropy(q, p))) for p, q in pairs
    )


def base_rate(rng):
    is_ill = rng.random(20_000) < 0.01
    is_positive = is_ill == (rng.random(20_000) < 0.9)
    return less(is_ill[is_positive].mean(), 0.5)
