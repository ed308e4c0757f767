"""Duality, support vector machines and kernels."""

from itertools import product

import numpy as np
from numpy.linalg import eigvalsh, matrix_rank, norm
from scipy.optimize import minimize
from sklearn.metrics import hinge_loss
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from tests.concepts.checks.tools import (
    SMALL,
    SQUARE,
    XOR,
    always,
    can,
    equals,
    fit,
    is_separable,
    labellings,
    less,
    never_falls,
    never_rises,
    same,
    slope,
    throughout,
)

LINE = np.linspace(-3, 3, 601)
MULTIPLIERS = np.linspace(0, 10, 201)


def _dual(f, g):
    """Give the dual function at each of MULTIPLIERS, from values on LINE."""
    return (f + MULTIPLIERS[:, None] * g).min(1)


def _solved(f, g, kind="ineq", start=(0.3,)):
    """Minimise f subject to g ≤ 0, or g = 0. Gives the point, and the multiplier that makes f + αg stationary."""
    x = minimize(f, start, constraints={"type": kind, "fun": lambda x: -g(x)}, tol=1e-12).x
    return x, fit(slope(g, x)[:, None], -slope(f, x))[0]


def weak_duality(rng):
    problems = ((f, LINE - 0.5) for f in (-(LINE**2) - LINE, np.sin(3 * LINE) - LINE, (LINE - 2) ** 2))
    return throughout(never_falls([_dual(f, g).max(), f[g <= 0].min()]) for f, g in problems)


def max_min(rng):
    return throughout(never_falls([f.min(0).max(), f.max(1).min()]) for f in rng.normal(size=(20, 3, 3)))


def dual_concave(rng):
    return always(np.diff(_dual(f, g), 2).max() < SMALL for f, g in rng.normal(size=(5, 2, len(LINE))))


def multiplier_sign(rng):
    multipliers = np.array([_solved(lambda x, c=c: (x[0] - c) ** 2, lambda x: x[0])[1] for c in (-1, 1, 2)])
    return all(multipliers > -1e-4), all(multipliers < 1e-4)


def equality_multiplier(rng):
    multipliers = [_solved(lambda x, c=c: (x[0] - c) ** 2, lambda x: x[0], "eq")[1] for c in (-1, 1)]
    return can([min(multipliers) < -1 and max(multipliers) > 1])


def slack_constraint(rng):
    _, multiplier = _solved(lambda x: (x[0] + 1) ** 2, lambda x: x[0])
    return same(multiplier, 0), multiplier > 1e-4


def active_zero_multiplier(rng):
    x, multiplier = _solved(lambda x: x[0] ** 2, lambda x: x[0])
    return can([same(x[0], 0) and same(multiplier, 0)])


def kkt_sufficient(rng):
    """The point 0 is stationary and strictly feasible in both problems."""
    problems = ((LINE**2, LINE**2 - 1), (-(LINE**2), -(LINE**2) - 1))
    return tuple(same(f[g <= 0].min(), f[LINE.searchsorted(-SMALL)]) for f, g in problems)


def quadratic_no_gap(rng):
    problems = (((LINE - centre) ** 2, LINE - 0.5) for centre in (-1, 1, 2, 2.5))
    return always(same(_dual(f, g).max(), f[g <= SMALL].min(), 1e-3) for f, g in problems)


def gradients_parallel(rng):
    f, h = (lambda x: x[0] + 2 * x[1]), (lambda x: x[0] ** 2 + 3 * x[1] ** 2 - 1)
    x, _ = _solved(f, h, "eq", (-1, -1))
    a, b = slope(f, x), slope(h, x)
    return equals(abs(a @ b) / norm(a) / norm(b), 1, 0)


def extra_constraint(rng):
    allowed = np.cumprod(rng.random((6, len(LINE))) < 0.6, 0) > 0
    return never_falls([((LINE - 1) ** 2)[kept].min() for kept in allowed])


def scaled_constraint(rng):
    once, twice = (_solved(lambda x: (x[0] - 1) ** 2, lambda x, k=k: k * x[0])[1] for k in (1, 2))
    return equals(twice / once, 1 / 2, 2)


POINTS = np.array([[1, 3], [3, 3], [2, 5], [4, 6], [2, 1], [0, -2], [5, -1]], dtype=float)
SIGNS = np.array([1, 1, 1, 1, -1, -1, -1])


def _svm(x=POINTS, y=SIGNS, c=1e6):
    return SVC(kernel="linear", C=c, tol=1e-9).fit(x, y)


def _plane(model):
    return np.r_[model.coef_[0], model.intercept_]


def _without(index):
    return _svm(np.delete(POINTS, index, 0), np.delete(SIGNS, index))


def _overlapping(rng):
    y = np.tile([1, -1], 30)
    return rng.normal(size=(60, 2)) + 0.7 * y[:, None], y


def margin_width(rng):
    w = _svm(2 * POINTS).coef_[0]
    heights = 2 * POINTS @ w / norm(w)
    return equals(heights[SIGNS > 0].min() - heights[SIGNS < 0].max(), 2 / norm(w), 2 * norm(w), within=1e-3)


def remove_non_support(rng):
    (outside,) = np.nonzero(SIGNS * _svm().decision_function(POINTS) > 1.01)
    return always(same(_plane(_without(index)), _plane(_svm()), 1e-3) for index in outside)


def remove_support(rng):
    widths = np.array([1 / norm(_without(index).coef_) for index in _svm().support_]) - 1 / norm(_svm().coef_)
    return widths.max() > 0.01 and widths.min() > -1e-4, widths.min() < -0.01 and widths.max() < 1e-4


def positive_multiplier(rng):
    margins = (SIGNS * _svm().decision_function(POINTS))[_svm().support_]
    return same(margins, np.ones_like(margins), 1e-3), all(margins > 1.001)


def dual_balance(rng):
    signed = _svm().dual_coef_[0]
    return same(signed[signed > 0].sum(), -signed[signed < 0].sum()), same(*_svm().n_support_)


def dual_size(rng):
    """Solve the dual, and see that it gives the weights of the primal."""
    rows = SIGNS[:, None] * POINTS
    balance = {"type": "eq", "fun": lambda a: a @ SIGNS}
    bounds = [(0, None)] * len(rows)
    a = minimize(
        lambda a: norm(a @ rows) ** 2 / 2 - a.sum(), np.zeros(len(rows)), bounds=bounds, constraints=balance
    ).x
    assert same(a @ rows, _svm().coef_[0], 0.01)
    return equals(len(a), *POINTS.shape)


def two_points(rng):
    x = rng.normal(size=(2, 2))
    w = _svm(x, [1, -1]).coef_[0]
    along = np.array([-w[1], w[0]])
    return equals(abs(along @ (x[0] - x[1])) / norm(along) / norm(x[0] - x[1]), 0, 1)


def larger_c(rng):
    x, y = _overlapping(rng)
    return less(*(1 / norm(_svm(x, y, c).coef_) for c in (10, 0.01)))


def slack_half(rng):
    scores = [(y, score) for y in (-1, 1) for score in LINE if same(max(0, 1 - y * score), 0.5)]
    return throughout((np.sign(score) == y, np.sign(score) != y) for y, score in scores)


def hinge_bounds_error(rng):
    return throughout(never_rises([hinge_loss([1, -1], [m, -m]), float(m <= 0)]) for m in LINE[::50])


def misclassified_multiplier(rng):
    x, y = _overlapping(rng)
    model, multipliers = _svm(x, y, 2), np.zeros(len(x))
    multipliers[model.support_] = abs(model.dual_coef_[0])
    return throughout(equals(multiplier, 2, 0) for multiplier in multipliers[model.predict(x) != y])


def scaled_inputs(rng):
    return equals(norm(_svm(2 * POINTS).coef_) / norm(_svm().coef_), 1 / 2, 2, within=1e-3)


def folded_bias(rng):
    x, y = np.array([[3.0, 1], [1, 2]]), np.array([1, -1])
    rows = y[:, None] * np.c_[x, np.ones(2)]
    folded = minimize(
        lambda w: w @ w, np.zeros(3), constraints={"type": "ineq", "fun": lambda w: rows @ w - 1}
    ).x
    usual = _plane(_svm(x, y))
    return can([not same(folded / norm(folded), usual / norm(usual), 0.01)])


def support_count(rng):
    x = np.array(list(product(range(3), (-1, 1))))
    return can([np.sum(abs(x[:, 1] * _svm(x, x[:, 1]).decision_function(x) - 1) < 1e-3) > 3])


def _is_valid(matrix):
    return eigvalsh(matrix).min() > -SMALL


def _kernels(rng):
    x = rng.normal(size=(8, 2))
    return [kernel(x) for kernel in (linear_kernel, polynomial_kernel, rbf_kernel)]


def kernel_matrix(rng):
    return throughout((_is_valid(matrix), matrix.min() >= 0) for matrix in _kernels(rng))


def kernel_sum(rng):
    return throughout((_is_valid(a * b), _is_valid(a - b)) for a, b in product(_kernels(rng), repeat=2))


def quadratic_features(rng):
    x = rng.normal(size=(4, 2))
    features = (np.c_[x[:, 0] ** 2, factor * x.prod(1), x[:, 1] ** 2] for factor in (2**0.5, 2))
    return equals(polynomial_kernel(x, degree=2, gamma=1, coef0=0), *(f @ f.T for f in features))


def gaussian_separates(rng):
    x = np.arange(5.0)[:, None]
    return always(SVC(C=1e6, gamma=1).fit(x, y).score(x, y) == 1 for y in labellings(5))


def gaussian_dimension(rng):
    """In a space of finite dimension, the rank stops growing with the points."""
    samples = [np.arange(count, dtype=float)[:, None] for count in (3, 10, 40)]
    return tuple(all(matrix_rank(k(x)) == len(x) for x in samples) for k in (rbf_kernel, polynomial_kernel))


def gaussian_width(rng):
    train, test = _overlapping(rng), _overlapping(rng)
    models = (SVC(C=10, gamma=1 / (2 * sigma**2)).fit(*train) for sigma in (10, 0.01))
    return less(*(model.score(*train) - model.score(*test) for model in models))


def kernel_size(rng):
    return equals(rbf_kernel(rng.normal(size=(5, 3))).shape, (5, 5), (3, 3))


def kernel_distance(rng):
    points = rng.normal(size=(2, 3))
    k = polynomial_kernel(points, degree=2, gamma=1, coef0=0)
    distance = norm(np.outer(points[0], points[0]) - np.outer(points[1], points[1])) ** 2
    return equals(distance, k.trace() - 2 * k[0, 1], k.trace() - k[0, 1] ** 2)


def xor_feature(rng):
    x = 2 * SQUARE - 1
    return is_separable(np.c_[x, x.prod(1)], XOR), is_separable(np.c_[x, (x**2).sum(1)], XOR)
