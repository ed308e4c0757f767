"""Derive a log-likelihood, its derivative, and the ML and MAP estimates as formulas; then evaluate them."""

import math
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Annotated, Literal

import sympy
from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, decimal
from examgen.authoring.givens import check
from examgen.figures import Curve, Line, Plot
from examgen.problems._numbers import either_sign
from solvers import maximum_likelihood as solver
from solvers.calculus import Expression, derivative, value_at, value_by_hand
from solvers.formulas.symbolic import from_sympy
from solvers.maximum_likelihood import FAMILIES, S, T, n, theta
from solvers.values import Kept, Number, Vector

MOST_VALUES = 40
Family = Literal[
    "binomial",
    "negative-binomial",
    "poisson",
    "exponential",
    "pareto",
    "normal-mean",
    "normal-variance",
    "laplace",
]


class LikelihoodOptions(Options):
    family: Family | None = Field(None, description="The distribution of the data.")
    prior: bool | None = Field(None, description="Whether the MAP estimate is asked too.")


class LikelihoodGiven(Given):
    family: Family
    known: Exact = Fraction(1)
    """The family's constant: a number of trials or successes, a factor, a least value or a variance."""
    data: list[Exact] = Field(min_length=1, max_length=MOST_VALUES)
    prior: Annotated[list[Exact], Field(min_length=2, max_length=2)] | None = None
    """The conjugate prior's two parameters. Those of a normal one are its mean and variance."""
    summary: list[Exact] = []
    """n and S of another sample, for the later values. A slip in adding up the data then costs one part."""
    trial: Exact | None = None
    """A value of θ at which to evaluate the derivatives."""
    checks_maximum: bool = False

    @check
    def _constants_are_in_range(self) -> None:
        conjugate = FAMILIES[self.family].prior
        if self.known <= 0 or (conjugate == "beta" and self.known % 1):
            raise ValueError("known must be positive, and whole where it counts trials or successes")
        if self.summary and (len(self.summary) != 2 or min(self.summary) <= 0):
            raise ValueError("summary must hold two positive numbers, n and S")
        if self.trial is not None and (self.trial <= 0 or (conjugate == "beta" and self.trial >= 1)):
            raise ValueError("trial must be positive, and below 1 where θ is a probability")
        if self.prior:
            first, second = self.prior
            if second <= 0 or (conjugate != "normal" and first < 1) or (conjugate == "beta" and second < 1):
                raise ValueError("the prior's shape parameters must be at least 1, and its scale positive")


problem = ProblemType(LikelihoodGiven, LikelihoodOptions, solver.graph)

USUAL: dict[str, tuple[Family, int]] = {
    "easy": ("poisson", 5),
    "standard": ("binomial", 6),
    "hard": ("normal-variance", 7),
}
"""The family, and the number of observations."""
WITH_T = ("binomial", "negative-binomial", "poisson", "normal-mean")


def _observation(rng: Random, family: str, known: int, level: float) -> Number:
    """Draw one value. `level`, between 0 and 1, sets the true θ."""
    match family:
        case "binomial":
            return sum(rng.random() < level for _ in range(known))
        case "negative-binomial" | "poisson":
            return sum(rng.random() < level / 2 for _ in range(30))
        case "exponential":
            return decimal(rng, 0.1, 4 * level)
        case "pareto":
            return known + rng.randint(1, round(3 * known * level) + 2)
        case "normal-mean":
            return Fraction(round(10 * rng.gauss(20 * level, known**0.5)), 10)
    return either_sign(rng, 1, round(12 * level))


@problem.sampler
def sample(rng: Random, options: LikelihoodOptions) -> LikelihoodGiven:
    family, count = USUAL[options.difficulty]
    family, known, level = options.family or family, rng.randint(3, 30), rng.uniform(0.2, 0.8)
    has_prior = options.difficulty != "easy" if options.prior is None else options.prior
    others = [_observation(rng, family, known, level) for _ in range(rng.randint(8, 20))]
    total = max(1, round(sum(map(FAMILIES[family].statistic, others))))
    return LikelihoodGiven(
        family=family,
        known=known,
        data=[_observation(rng, family, known, level) for _ in range(count)],
        prior=rng.sample(range(3, 10), 2) if has_prior else None,
        summary=[len(others), total],
        trial=decimal(rng, 0.1, 0.9) if FAMILIES[family].prior == "beta" else Fraction(rng.randint(3, 12), 2),
        checks_maximum=options.difficulty == "hard",
    )


@problem.requires
def estimate_is_no_easy_number(mle_value: Number) -> bool:
    return bool(mle_value > 0.02 and mle_value not in (1, Fraction(1, 2)))


@problem.requires
def prior_moves_the_estimate(mle: Expression, later_sample: dict[str, Number], map_value: Number) -> bool:
    return bool(0.02 < abs(map_value / value_at(from_sympy(mle), later_sample) - 1) < 0.6)


@problem.requires
def trial_is_off_the_peak(score_value: Number) -> bool:
    return bool(abs(score_value) > 1)


@problem.parts
def parts(
    family: str, prior_family: str, prior: Vector | None, trial: Number, checks_maximum: bool
) -> list[Part]:
    domain = {"beta": "theta: probability", "normal": "theta"}.get(prior_family, "theta > 0")
    variables = [domain, "n: count", "S", *(["T"] if family in WITH_T else [])]
    of_the_data = variables[1:]
    return [
        Part("log_likelihood", weight=4, variables=variables),
        Part("score", weight=1.25 if prior else 0.75, variables=variables),
        *([Part("second_derivative", weight=0.5, variables=variables)] if checks_maximum else []),
        Part("mle", weight=1 if prior else 0.75, variables=of_the_data),
        *([Part("map_estimate", weight=2.5, variables=of_the_data)] if prior else []),
        Part("mle_value", weight=3),
        *([Part("score_value", weight=1.5)] if trial else []),
        *([Part("second_value")] if trial and checks_maximum else []),
        *([Part("map_value", weight=1.5)] if prior else []),
    ]


@problem.route("log_likelihood", unstable=True)
def constants_dropped(log_likelihood: Expression) -> Iterator[Expression]:
    """Leave out the terms without θ, as textbooks do, before or after splitting the logarithms."""
    for form in log_likelihood, sympy.expand_log(log_likelihood).expand():
        yield form.as_independent(theta, as_Add=True)[1]


@problem.route("mle_value")
def mle_by_hand(mle: Expression, statistic: Number, data: Vector, kept: Kept) -> Number:
    return value_by_hand(mle, {"n": Fraction(len(data)), "S": statistic}, kept)


@problem.route("score_value")
def score_by_hand(score: Expression, trial_point: dict[str, Number], kept: Kept) -> Number:
    return value_by_hand(score, trial_point, kept)


@problem.route("second_value")
def second_by_hand(second_derivative: Expression, trial_point: dict[str, Number], kept: Kept) -> Number:
    return score_by_hand(second_derivative, trial_point, kept)


@problem.route("map_value")
def map_by_hand(map_estimate: Expression, later_sample: dict[str, Number], kept: Kept) -> Number:
    return value_by_hand(map_estimate, later_sample, kept)


@problem.mistake("log_likelihood")
def counted_once(log_likelihood: Expression) -> Expression:
    return log_likelihood.xreplace({n: sympy.S.One})


@problem.mistake("score")
def inner_sign(log_likelihood: Expression, prior_family: str) -> Expression:
    if prior_family != "beta":
        return None
    return derivative(log_likelihood.xreplace({sympy.log(1 - theta): -sympy.log(1 - theta)}), theta)


@problem.mistake("mle")
def upside_down(mle: Expression) -> Expression:
    return 1 / mle


@problem.mistake("prior_slope")
def prior_ignored(prior: Vector) -> int:
    return 0


@problem.mistake("prior_slope")
def posterior_mean(prior_family: str, prior: Vector) -> Expression:
    """Under these priors the mean is the mode with each shape parameter raised by 1."""
    raised = {"beta": [prior[0] + 1, prior[1] + 1], "gamma": [prior[0] + 1, prior[1]]}.get(prior_family)
    return raised and derivative(solver.log_prior(prior_family, raised), theta)


@problem.figure
def likelihood(
    log_likelihood: Expression, prior_family: str, mle_value: Number, statistic: Number, data: Vector
) -> Plot:
    """Plot the likelihood, scaled to a height of 1, over a few widths of its peak."""
    observed = log_likelihood.xreplace({n: sympy.S(len(data)), S: sympy.S(statistic), T: sympy.S.Zero})
    height, bend = from_sympy(observed), from_sympy(derivative(derivative(observed, theta), theta))
    width = 1 / math.sqrt(-value_at(bend, {"theta": mle_value}))
    low, high = mle_value - 3 * width, mle_value + 4 * width
    low = low if prior_family == "normal" else max(low, mle_value / 50)
    high = min(high, 0.999) if prior_family == "beta" else high
    top = value_at(height, {"theta": mle_value})
    places = [low + (high - low) * at / 80 for at in range(81)]
    curve = [(place, math.exp(value_at(height, {"theta": place}) - top)) for place in places]
    return Plot(
        [Curve(curve, legend="likelihood"), Line(1, 0, -mle_value, "dashed", "MLE")], "θ", "relative height"
    )
