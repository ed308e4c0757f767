"""Ways to reach the two verdicts, and numerical tools that several topics share."""

from itertools import product

import numpy as np
from scipy.optimize import linprog, minimize

SMALL = 1e-7
SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
XOR = np.array([0, 1, 1, 0])


def same(a, b, within=1e-5):
    return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, atol=within, rtol=0))


def equals(found, claimed, twin, within=1e-5):
    return same(found, claimed, within), same(found, twin, within)


def less(a, b):
    """The claim is that a < b, and the twin that a > b."""
    return bool(np.all(a < b)), bool(np.all(a > b))


def can(cases):
    """The claim is that it can happen, and the twin that it never does."""
    happened = any(cases)
    return happened, not happened


def always(cases):
    """The claim is that it always holds, and the twin that it can fail."""
    cases = list(cases)
    assert cases
    held = all(cases)
    return held, not held


def throughout(pairs):
    """Each of the two says that something holds in every case."""
    claims, twins = zip(*pairs, strict=True)
    return all(claims), all(twins)


def never_rises(values):
    """The twin is that they never fall."""
    steps = np.diff(values)
    return bool(np.all(steps <= SMALL)), bool(np.all(steps >= -SMALL))


def never_falls(values):
    return never_rises(values)[::-1]


def slope(f, at, step=1e-5):
    """Differentiate numerically, for a number or for each entry of a vector."""
    if np.ndim(at) == 0:
        return (f(at + step) - f(at - step)) / (2 * step)
    return np.array([(f(at + move) - f(at - move)) / (2 * step) for move in step * np.eye(len(at))])


def is_convex(f, rng, size=None, scale=2):
    """Look for a chord that lies under the graph."""
    ends = (rng.normal(0, scale, (2, size) if size else 2) for _ in range(150))
    return all(f((a + b) / 2) <= (f(a) + f(b)) / 2 + SMALL for a, b in ends)


def is_affine(f, rng, size):
    return is_convex(f, rng, size) and is_convex(lambda x: -f(x), rng, size)


def argmin(f, start):
    return minimize(f, np.array(start, dtype=float), tol=1e-10).x


def fit(x, y):
    return np.linalg.lstsq(x, y, rcond=None)[0]


def fit_error(x, y):
    return np.sum((x @ fit(x, y) - y) ** 2)


def regression_data(rng, samples=12, features=3):
    x = rng.normal(1, 1, (samples, features))
    return x, x @ np.arange(1, features + 1) + rng.normal(2, 1, samples)


def is_separable(x, labels):
    signs = np.where(np.array(labels) > 0, 1, -1)
    rows = -signs[:, None] * np.c_[x, np.ones(len(x))]
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(x)), bounds=(None, None)).success


def labellings(count):
    return [labels for labels in product((0, 1), repeat=count) if 0 < sum(labels) < count]


def bias_and_variance(predict, rng, samples=20, repeats=60, noise=0.3):
    """Fit a noisy sine many times. `predict(x, y, at)` gives a fitted model's predictions."""
    x, at = np.linspace(-1, 1, samples), np.linspace(-0.9, 0.9, 15)
    fits = np.array([predict(x, np.sin(3 * x) + rng.normal(0, noise, samples), at) for _ in range(repeats)])
    return np.mean((fits.mean(0) - np.sin(3 * at)) ** 2), fits.var(0).mean()


def polynomial(degree):
    return lambda x, y, at: np.polyval(np.polyfit(x, y, degree), at)
