import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import minimize_scalar

from tests.problems.differences import evaluated, floats, slopes
from tests.problems.marked import marks
from tests.problems.own_data import worked

LOG_DENSITIES = {
    "binomial": lambda x, k, t: stats.binom.logpmf(x, k, t),
    "negative-binomial": lambda x, k, t: stats.nbinom.logpmf(x, k, t),
    "poisson": lambda x, k, t: stats.poisson.logpmf(x, k * t),
    "exponential": lambda x, k, t: stats.expon.logpdf(x, scale=1 / (k * t)),
    "pareto": lambda x, k, t: stats.pareto.logpdf(x, t, scale=k),
    "normal-mean": lambda x, k, t: stats.norm.logpdf(x, t, k**0.5),
    "normal-variance": lambda x, k, t: stats.norm.logpdf(x, 0, (k * t) ** 0.5),
    "laplace": lambda x, k, t: stats.laplace.logpdf(x, scale=k * t),
}
PRIORS = {
    "beta": stats.beta,
    "gamma": lambda a, b: stats.gamma(a, scale=1 / b),
    "inverse-gamma": lambda a, b: stats.invgamma(a, scale=b),
    "normal": lambda a, b: stats.norm(a, b**0.5),
}
OTHER_TERMS = {
    "binomial": lambda x, k: np.log(special.comb(k, x)),
    "negative-binomial": lambda x, k: np.log(special.comb(x + k - 1, x)),
    "poisson": lambda x, k: special.gammaln(x + 1),
}
COIN = {"family": "binomial", "known": 4, "data": [1, 3, 2, 3], "prior": [3, 2], "trial": "0.5"}


@pytest.mark.parametrize("family", LOG_DENSITIES)
def test_formulas_and_estimates_agree_with_scipy(solutions, family):
    for solution in solutions("maximum-likelihood", 2, family=family):
        solution = solution.changed("summary", [])
        data, known, prior, statistic = floats(solution, "data", "known", "prior", "statistic")

        def likelihood(theta, data=data, known=known):
            return LOG_DENSITIES[family](data, known, theta).sum()

        other = OTHER_TERMS.get(family, lambda x, k: x * x)(data, known).sum()
        at = {"theta": 0.4, "n": len(data), "S": statistic, "T": other}
        assert evaluated(solution["log_likelihood"], **at) == pytest.approx(likelihood(0.4))
        assert evaluated(solution["score"], **at) == pytest.approx(slopes(likelihood, [0.4])[0], abs=1e-3)
        curvature = slopes(lambda theta: slopes(likelihood, theta), [0.4]).item()
        assert evaluated(solution["second_derivative"], **at) == pytest.approx(curvature, rel=1e-3)
        trial = [float(solution["trial"])]
        assert solution["score_value"] == pytest.approx(slopes(likelihood, trial)[0], rel=1e-4, abs=1e-4)
        bend = slopes(lambda theta: slopes(likelihood, theta), trial).item()
        assert solution["second_value"] == pytest.approx(bend, rel=1e-3, abs=1e-4)
        belief = PRIORS[solution["prior_family"]](*prior)
        bounds = (1e-6, 1 if solution["prior_family"] == "beta" else 200)
        for name, weight in ("mle_value", 0), ("map_value", 1):
            best = minimize_scalar(
                lambda t, w=weight, p=belief: -likelihood(t) - w * p.logpdf(t), bounds=bounds
            )
            assert float(solution[name]) == pytest.approx(best.x, abs=1e-4)


def test_a_slip_in_the_log_likelihood_is_followed_through():
    typed = {
        "log_likelihood": "T + S ln θ + (5n - S) ln(1 - θ)",
        "score": "S/θ - (5n - S)/(1 - θ)",
        "mle": "S/(5n)",
        "map_estimate": "(S + 2)/(5n + 3)",
        "mle_value": "0.45",
        "score_value": "-4",
        "map_value": "11/23",
    }
    assert list(marks("maximum-likelihood", {}, COIN, **typed).values()) == [0, 1, 1, 1, 1, 1, 1]


def test_the_terms_without_the_parameter_may_be_dropped():
    given = {"family": "poisson", "known": 4, "data": [1, 3, 2], "trial": 2}
    for typed in ("S ln(4θ) - 4nθ", "S ln θ - 4nθ"):
        assert marks("maximum-likelihood", {"prior": False}, given, log_likelihood=typed) == {
            "log_likelihood": 1
        }


def test_the_posterior_mean_is_named():
    assert marks("maximum-likelihood", {}, COIN, map_estimate="(S+3)/(4n+5)") == {
        "map_estimate": "posterior_mean"
    }


def test_tosses_of_a_coin_under_a_flat_prior():
    steps = worked("maximum-likelihood", family="binomial", data=[1, 0, 1, 1], prior=[1, 1])
    assert steps["mle_value"] == steps["map_value"] == 0.75


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": [5]}, "cannot give the value 5"),
        ({"data": [0, 0]}, "edge"),
        ({"data": [4, 4]}, "edge"),
        ({"known": 2.5}, "whole"),
        ({"prior": [0.5, 2]}, "at least 1"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(ValueError, match=cause):
        worked("maximum-likelihood", **COIN | change)
