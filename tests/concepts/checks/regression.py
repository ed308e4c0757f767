"""Linear regression, matrices and regularisation."""

import numpy as np
import sympy
from numpy.linalg import det, eigvalsh, inv, matrix_rank, norm, pinv
from scipy import stats
from scipy.linalg import null_space
from scipy.optimize import linprog
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from tests.concepts.checks.tools import (
    SMALL,
    always,
    argmin,
    bias_and_variance,
    can,
    equals,
    fit,
    fit_error,
    less,
    never_falls,
    never_rises,
    regression_data,
    same,
    slope,
    throughout,
)


def normal_equations(rng):
    x, y = regression_data(rng, 3, 3)  # square, so that both sides can be formed
    w = fit(x, y)
    return equals(x.T @ y, x.T @ x @ w, x @ x.T @ w)


def residual_orthogonal(rng):
    x, y = regression_data(rng)
    fitted = x @ fit(x, y)
    return equals(0, (y - fitted) @ fitted, (y - fitted) @ y)


def line_through_means(rng):
    x, y = rng.exponential(size=(2, 9))
    line = np.poly1d(np.polyfit(x, y, 1))
    return same(line(x.mean()), y.mean()), same(line(np.median(x)), np.median(y))


def residuals_sum(rng):
    x, y = regression_data(rng)
    return equals(
        0, *(sum(y - LinearRegression(fit_intercept=b).fit(x, y).predict(x)) for b in (True, False))
    )


def extra_feature(rng):
    x, y = rng.normal(size=(12, 10)), rng.normal(size=12)
    return never_rises([fit_error(x[:, :kept], y) for kept in range(1, 11)])


def rescaled_feature(rng):
    x, y = regression_data(rng)
    return equals(fit(x * [10, 1, 1], y)[0], fit(x, y)[0] / 10, fit(x, y)[0] * 10)


def more_features_than_samples(rng):
    x, y = regression_data(rng, 3, 5)
    reach_zero = [same(x @ (fit(x, y) + t * null_space(x)[:, 0]), y) for t in range(9)]
    return all(reach_zero), not any(reach_zero)


def copied_column(rng):
    x, y = regression_data(rng)
    return always(same(fit_error(np.c_[x, column], y), fit_error(x, y)) for column in x.T)


def gaussian_noise(rng):
    x, y = regression_data(rng, 9, 1)
    grid = np.linspace(0, 5, 5001)
    likeliest = (
        grid[law.logpdf(y[:, None] - x * grid).sum(0).argmax()] for law in (stats.norm, stats.laplace)
    )
    return equals(fit(x, y)[0], *likeliest, within=2e-3)


def absolute_loss_median(rng):
    y, grid = np.array([1, 2, 3, 7, 20]), np.linspace(0, 20, 201)
    return equals(grid[np.abs(y[:, None] - grid).sum(0).argmin()], np.median(y), y.mean())


def outlier_pull(rng):
    x, y = np.c_[np.ones(9), range(9)], np.arange(9) + 50.0 * (np.arange(9) == 7)
    costs, free = np.r_[0, 0, np.ones(18)], [(None, None)] * 2 + [(0, None)] * 18
    absolute = linprog(costs, A_eq=np.c_[x, np.eye(9), -np.eye(9)], b_eq=y, bounds=free).x[:2]
    return less(norm(absolute - [0, 1]), norm(fit(x, y) - [0, 1]))


def polynomial_is_linear(rng):
    w = sympy.symbols("w:3")
    loss = sum((w[0] + w[1] * x + w[2] * x**2 - y) ** 2 for x, y in [(0, 1), (1, 3), (2, 2), (3, 7)])
    return equals(max(sympy.Poly(loss.diff(weight), *w).total_degree() for weight in w), 1, 2)


def swapped_regression(rng):
    x, y = rng.normal(size=(2, 9))
    r = np.corrcoef(x, y)[0, 1]
    return equals(np.polyfit(x, y, 1)[0] * np.polyfit(y, x, 1)[0], r**2, abs(r))


def shifted_feature(rng):
    x, y = rng.normal(size=(2, 9))
    return tuple(map(same, np.polyfit(x, y, 1), np.polyfit(x + 5, y, 1)))


def weighted_as_copies(rng):
    x, y = regression_data(rng)
    weighted = argmin(lambda w: np.r_[4, np.ones(11)] @ (x @ w - y) ** 2, np.zeros(3))
    rows = ([0] * times + list(range(1, 12)) for times in (4, 2))
    return equals(weighted, *(fit(x[kept], y[kept]) for kept in rows), within=1e-4)


def inverse_of_product(rng):
    p, q = rng.normal(size=(2, 3, 3))
    return equals(inv(p @ q), inv(q) @ inv(p), inv(p) @ inv(q))


def invertible_determinant(rng):
    cases = ((matrix_rank(m) == 2, m) for m in rng.integers(-1, 2, (60, 2, 2)))
    return throughout((full == (round(det(m)) != 0), full == (m.trace() != 0)) for full, m in cases)


def adjugate(rng):
    m = rng.normal(size=(3, 3))
    minors = np.array([[det(np.delete(np.delete(m, i, 0), j, 1)) for j in range(3)] for i in range(3)])
    signs = (-1) ** np.add.outer(range(3), range(3))
    return equals(inv(m), (signs * minors).T / det(m), minors.T / det(m))


def row_reduction(rng):
    m = np.array([[2, 1], [5, 3]])
    reduced = np.array(sympy.Matrix(np.c_[m, [[1, 0], [0, 1]]]).rref()[0], dtype=float)
    return equals(reduced[:, 2:], inv(m), m.T)


def scaled_determinant(rng):
    m = rng.normal(size=(3, 3))
    return equals(det(2 * m) / det(m), 8, 2)


def gram_semidefinite(rng):
    least = [eigvalsh(x.T @ x).min() for x in (rng.normal(size=(rows, 3)) for rows in range(1, 9))]
    return min(least) > -SMALL, min(least) > SMALL


def gram_invertible(rng):
    cases = ((matrix_rank(x.T @ x) == 3, x) for x in (rng.normal(size=(rows, 3)) for rows in range(1, 6)))
    return throughout((ok == (matrix_rank(x) == 3), ok == (matrix_rank(x) == len(x))) for ok, x in cases)


def eigenvalue_product(rng):
    m = np.cov(rng.normal(size=(3, 9)))
    return equals(det(m), eigvalsh(m).prod(), eigvalsh(m).sum())


def inverse_eigenvalues(rng):
    m = np.cov(rng.normal(size=(3, 9)))
    values, vectors = np.linalg.eigh(m)
    return equals(inv(m) @ vectors, vectors / values, -vectors * values)


def pseudoinverse(rng):
    matrices = (rng.normal(size=(rows, 3)) for rows in range(1, 6))
    return throughout((same(x @ pinv(x) @ x, x), same(pinv(x) @ x, np.eye(3))) for x in matrices)


def quadratic_gradient(rng):
    m, x = rng.normal(size=(3, 3)), rng.normal(size=3)
    return equals(slope(lambda v: v @ m @ v, x), (m + m.T) @ x, 2 * m.T @ x)


def lasso_sparse(rng):
    x = rng.normal(size=(40, 10))
    y = 3 * x[:, 0] + rng.normal(size=40)
    return less(*(np.sum(model.fit(x, y).coef_ == 0) for model in (Ridge(20), Lasso(0.5))))


def ridge_training_error(rng):
    x, y = regression_data(rng)
    return never_falls(
        [np.sum((Ridge(penalty).fit(x, y).predict(x) - y) ** 2) for penalty in (0.1, 1, 10, 100)]
    )


def ridge_bias(rng):
    def ridge(penalty):
        return lambda x, y, at: (
            np.vander(at, 6) @ fit(np.r_[np.vander(x, 6), penalty**0.5 * np.eye(6)], np.r_[y, np.zeros(6)])
        )

    (bias, variance), (more_bias, less_variance) = (bias_and_variance(ridge(p), rng) for p in (0.001, 5))
    return less(np.array([bias, less_variance]), np.array([more_bias, variance]))


def ridge_unique(rng):
    x, y = np.ones((4, 3)), rng.normal(size=4)
    ends = [argmin(lambda w: np.sum((x @ w - y) ** 2) + w @ w, start) for start in rng.normal(size=(4, 3))]
    return always(same(end, ends[0]) for end in ends)


def ridge_limit(rng):
    x, y = regression_data(rng)
    return equals(Ridge(1e12).fit(x, y).predict(x)[0], y.mean(), 0)


def laplace_prior(rng):
    w = rng.normal(size=5)
    penalty = stats.laplace.logpdf(0) - stats.laplace.logpdf(w)
    return equals(0, np.ptp(penalty / abs(w)), np.ptp(penalty / w**2))


def ridge_units(rng):
    x, y = regression_data(rng)
    return can([not same(*(Ridge(1).fit(data, y).predict(data) for data in (x, x * [100, 1, 1])))])


def weight_decay(rng):
    w = np.array([1.0, 2, 5])
    lost = 0.01 * slope(lambda v: v @ v, w)
    return equals(0, np.ptp(lost / w), np.ptp(lost))


def ridge_single_weight(rng):
    x = np.array([[1, 1], [1, 1.2], [-1, -0.9], [2, 2]])
    second = [abs(Ridge(penalty, fit_intercept=False).fit(x, x[:, 0]).coef_[1]) for penalty in (0.001, 1)]
    return can(np.diff(second) > 0.1)


def ridge_copies(rng):
    x, y = regression_data(rng, features=1)
    w = Ridge(1).fit(np.c_[x, x], y).coef_
    return same(*w), same(abs(w).min(), 0)


def rescaled_predictions(rng):
    x, y = regression_data(rng)
    return always(
        same(scaled @ fit(scaled, y), x @ fit(x, y)) for scaled in (x * [k, 1, 1] for k in (-3, 0.1, 50))
    )


def ridge_not_zero(rng):
    x, y = regression_data(rng, features=1)
    return always(Ridge(10.0**power).fit(x, y).coef_[0] != 0 for power in range(0, 12, 2))


def penalty_constant(rng):
    x, y = regression_data(rng)

    def halved(penalty):
        return argmin(lambda w: np.sum((x @ w - y) ** 2) + penalty / 2 * w @ w, np.zeros(3))

    return always(
        same(Ridge(p, fit_intercept=False).fit(x, y).coef_, halved(2 * p), 1e-4) for p in (0.1, 1, 30)
    )
