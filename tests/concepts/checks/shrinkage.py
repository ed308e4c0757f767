"""The lasso, dropout and the pseudoinverse."""

from itertools import product

import numpy as np
from numpy.linalg import norm, pinv, qr, svd
from scipy.linalg import null_space, orth
from sklearn.linear_model import Lasso, LassoLars

from tests.concepts.checks.tools import equals, is_convex, regression_data, same, slope


def lasso_all_zero(rng):
    x, y = regression_data(rng)
    is_zero = [not Lasso(strength).fit(x, y).coef_.any() for strength in (100, 1000, 10**6)]
    return all(is_zero), not any(is_zero)


def lasso_convex(rng):
    x, y = regression_data(rng)

    def objective(w):
        return np.sum((x @ w - y) ** 2) + 5 * np.abs(w).sum()

    left, right = (slope(objective, np.array([side, 1, 1]), 1e-7)[0] for side in (-1e-5, 1e-5))
    convex, smooth = is_convex(objective, rng, 3), abs(left - right) < 0.1
    return convex and not smooth, smooth and not convex


def lasso_threshold(rng):
    x, plain = qr(rng.normal(size=(10, 3)))[0], np.array([3, -5, 8])
    shrunk = Lasso(0.1, fit_intercept=False).fit(x, x @ plain).coef_
    return np.ptp(abs(plain) - abs(shrunk)) < 1e-6, np.ptp(shrunk / plain) < 1e-6


def lasso_count(rng):
    x, y = rng.normal(size=(10, 100)), rng.normal(size=10)
    fits = [LassoLars(strength, fit_intercept=False).fit(x, y).coef_ for strength in (0.3, 0.03, 0.001)]
    kept = [np.sum(abs(weights) > 1e-12) for weights in fits]
    return max(kept) <= 10, 100 - min(kept) <= 10


def dropout_gradient(rng):
    x, others, outgoing = rng.normal(size=3), rng.normal(size=(3, 3)), rng.normal(size=4)

    def gradient(mask):
        def loss(incoming):
            return (outgoing @ (mask * np.tanh(np.vstack([incoming, others]) @ x)) - 1) ** 2

        return slope(loss, np.full(3, 0.2))

    return equals(gradient(np.array([0, 2, 2, 2])), np.zeros(3), gradient(np.ones(4)))


def dropout_penalty(rng):
    x, y = regression_data(rng)
    masks = 2 * np.array(list(product((0, 1), repeat=3)))

    def penalty(w):
        return np.mean([np.sum((x * mask @ w - y) ** 2) for mask in masks]) - np.sum((x @ w - y) ** 2)

    w, scales = rng.normal(size=3), np.array([penalty(unit) for unit in np.eye(3)])
    return equals(penalty(w), scales @ w**2, scales @ abs(w))


def dropout_masks(rng):
    return equals(len(np.unique(rng.random((2000, 5)) < 0.5, axis=0)), 2**5, 5**2)


def _singular(rng):
    return rng.normal(size=(4, 2)) @ rng.normal(size=(2, 4))


def pseudoinverse_projection(rng):
    x = _singular(rng)
    return equals(x @ pinv(x), *(orth(spanned) @ orth(spanned).T for spanned in (x, x.T)))


def pseudoinverse_least_norm(rng):
    x = rng.normal(size=(2, 4))
    picked = pinv(x) @ x[:, 0]  # (1, 0, 0, 0) is a solution too
    others = picked + rng.normal(size=(100, 2)) @ null_space(x).T
    assert same(x @ picked, x[:, 0])
    return norm(picked) < norm(others, axis=1).min(), np.count_nonzero(picked) == 1


def pseudoinverse_singular_values(rng):
    x = _singular(rng)
    own, inverted = (svd(matrix)[1][:2] for matrix in (x, pinv(x)))
    return equals(inverted, 1 / own[::-1], np.sqrt(own))
