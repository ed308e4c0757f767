"""Maximum likelihood and maximum a posteriori estimates of one parameter θ.

Each family has ln p(x | θ) = η(θ) s(x) − A(θ) + h(x), with a known constant k. So the data enter the
log-likelihood only by their number n, the sum S of s(x), and a sum T that is free of θ.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from sympy import log

from solvers.calculus import Expression, derivative, numerator, only_root, value_at
from solvers.formulas.symbolic import symbols
from solvers.graph import Graph
from solvers.values import Number, Refusal, Vector

theta, n, S, T, k, a, b = symbols(["theta > 0", "n: count", "S", "T", "k > 0", "a", "b"])

LOG_PRIORS = {
    "beta": (a - 1) * log(theta) + (b - 1) * log(1 - theta),
    "gamma": (a - 1) * log(theta) - b * theta,
    "inverse-gamma": -(a + 1) * log(theta) - b / theta,
    "normal": -((theta - a) ** 2) / (2 * b),
}
"""Each but for a constant."""


class Family(NamedTuple):
    log_likelihood: Expression
    prior: str
    """The conjugate one."""
    statistic: Callable[[Number], Number] = lambda x: x
    """s(x)."""
    supports: Callable[[Number, Number], bool] = lambda x, k: True


def _is_count(x: Number) -> bool:
    return bool(x >= 0 and x % 1 == 0)


FAMILIES = {
    "binomial": Family(
        T + S * log(theta) + (k * n - S) * log(1 - theta),
        "beta",
        supports=lambda x, k: _is_count(x) and x <= k,
    ),
    "negative-binomial": Family(
        T + k * n * log(theta) + S * log(1 - theta), "beta", supports=lambda x, k: _is_count(x)
    ),
    "poisson": Family(S * log(k * theta) - k * n * theta - T, "gamma", supports=lambda x, k: _is_count(x)),
    "exponential": Family(n * log(k * theta) - k * theta * S, "gamma", supports=lambda x, k: x >= 0),
    "pareto": Family(
        n * log(theta) + n * theta * log(k) - (theta + 1) * S, "gamma", math.log, lambda x, k: x >= k
    ),
    "normal-mean": Family(
        -n * log(2 * sympy.pi * k) / 2 - (T - 2 * theta * S + n * theta**2) / (2 * k), "normal"
    ),
    "normal-variance": Family(
        -n * log(2 * sympy.pi * k * theta) / 2 - S / (2 * k * theta), "inverse-gamma", lambda x: x * x
    ),
    "laplace": Family(-n * log(2 * k * theta) - S / (k * theta), "inverse-gamma", abs),
}

AT_THE_EDGE = "for these data the likelihood is greatest at the edge of the range of θ"

graph = Graph(branches=True)


@graph.step
def prior_family(family: str) -> str:
    return FAMILIES[family].prior


@graph.step
def log_likelihood(family: str, known: Number) -> Expression:
    return FAMILIES[family].log_likelihood.xreplace({k: sympy.Rational(known)})


@graph.step
def score(log_likelihood: Expression) -> Expression:
    return derivative(log_likelihood, theta)


@graph.step
def second_derivative(score: Expression) -> Expression:
    return derivative(score, theta)


@graph.step
def cleared(score: Expression) -> Expression:
    return numerator(score)


@graph.step
def mle(cleared: Expression) -> Expression:
    return only_root(cleared, theta)


@graph.step
def log_prior(prior_family: str, prior: Vector) -> Expression:
    return LOG_PRIORS[prior_family].xreplace(dict(zip((a, b), map(sympy.Rational, prior), strict=True)))


@graph.step
def prior_slope(log_prior: Expression) -> Expression:
    return derivative(log_prior, theta)


@graph.step
def posterior_slope(score: Expression, prior_slope: Expression) -> Expression:
    return score + prior_slope


@graph.step
def posterior_cleared(posterior_slope: Expression) -> Expression:
    return numerator(posterior_slope)


@graph.step
def map_estimate(posterior_cleared: Expression) -> Expression:
    return only_root(posterior_cleared, theta)


@graph.step
def terms(family: str, data: Vector, known: Number) -> Vector:
    for x in data:
        if not FAMILIES[family].supports(x, known):
            raise Refusal(f"this distribution cannot give the value {x}")
    if family != "normal-mean" and all(x == (known if family == "pareto" else 0) for x in data):
        raise Refusal(AT_THE_EDGE)
    if family == "binomial" and all(x == known for x in data):
        raise Refusal(AT_THE_EDGE)
    return [FAMILIES[family].statistic(x) for x in data]


@graph.step
def statistic(terms: Vector) -> Number:
    return sum(terms)


@graph.plain_step
def mle_value(mle: Any, statistic: Number, data: Vector) -> Number:
    return value_at(mle, {"n": Fraction(len(data)), "S": statistic})


@graph.step
def later_sample(summary: Vector, data: Vector, statistic: Number) -> dict[str, Number]:
    """n and S for the values after the ML estimate: those of the data, unless another sample is given."""
    return dict(zip("nS", summary or [Fraction(len(data)), statistic], strict=True))


@graph.plain_step
def map_value(map_estimate: Any, later_sample: dict[str, Number]) -> Number:
    return value_at(map_estimate, later_sample)


@graph.step
def trial_point(later_sample: dict[str, Number], trial: Number) -> dict[str, Number]:
    return later_sample | {"theta": trial}


@graph.plain_step
def score_value(score: Any, trial_point: dict[str, Number]) -> Number:
    return value_at(score, trial_point)


@graph.plain_step
def second_value(second_derivative: Any, trial_point: dict[str, Number]) -> Number:
    return value_at(second_derivative, trial_point)
