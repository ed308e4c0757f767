"""Decide between two classes with the least error and the least risk; find the rule's regions and the Bayes risk."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from random import Random
from typing import Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, decimal, labels
from examgen.authoring.givens import check
from examgen.figures import Curve, Line, Plot, numbered
from examgen.problems._numbers import Pair
from solvers import bayes_decision as solver
from solvers.bayes_decision import CLASSES, RULES
from solvers.values import Matrix, Number, Vector, each, entries, shaped_like

MOST_VALUES = 12
MIDWAY = 0.005  # so near the middle between two entries of the table, a z of two decimals is on it
Model = Literal["table", "equal-variances", "unequal-variances"]


class DecisionOptions(Options):
    model: Model | None = Field(None, description="A table of a discrete feature, or two normal densities.")
    story: Literal["screening", "inspection", "fraud"] | None = None


class DecisionGiven(Given):
    prior: Exact
    """Of ω₁."""
    losses: Pair
    """Of deciding ω₁ under ω₂, and of deciding ω₂ under ω₁."""
    observed: Exact
    masses: list[list[Exact]] = []
    """For each class, P(x | ω) for x = 1, 2, …"""
    normals: list[Pair] = []
    """For each class, its mean and standard deviation."""
    story: str = ""

    @check
    def _is_a_model_of_two_classes(self) -> None:
        if sorted((len(self.masses), len(self.normals))) != [0, 2]:
            raise ValueError("give either masses or normals, with a row for each of the two classes")
        if not 0 < self.prior < 1 or min(self.losses) <= 0:
            raise ValueError("the prior must lie between 0 and 1, and the losses must be positive")
        if self.masses:
            count = len(self.masses[0])
            if any(len(row) != count or sum(row) != 1 or min(row) <= 0 for row in self.masses):
                raise ValueError("the table's rows must be equally long and positive, and each add up to 1")
            if count > MOST_VALUES or self.observed not in range(1, count + 1):
                raise ValueError(
                    f"observed must be the number of a column, of which there are at most {MOST_VALUES}"
                )
        elif min(row[1] for row in self.normals) <= 0 or self.normals[0] == self.normals[1]:
            raise ValueError("the two densities must differ, and have positive standard deviations")


problem = ProblemType(DecisionGiven, DecisionOptions, solver.graph)

MODELS: dict[str, tuple[Model, int]] = {
    "easy": ("table", 3),
    "standard": ("equal-variances", 4),
    "hard": ("unequal-variances", 6),
}
"""The usual model, and the number of values in a table."""


def _distribution(rng: Random, count: int) -> Vector:
    cuts = [0, *sorted(rng.sample(range(5, 96, 5), count - 1)), 100]
    return [Fraction(high - low, 100) for low, high in pairwise(cuts)]


@problem.sampler
def sample(rng: Random, options: DecisionOptions) -> DecisionGiven:
    """Draw both classes alike, so that neither decision is the likelier key."""
    model, count = MODELS[options.difficulty]
    model, masses, normals = options.model or model, [], []
    if model == "table":
        masses, observed = [_distribution(rng, count) for _ in CLASSES], Fraction(rng.randint(1, count))
    else:
        if model == "unequal-variances":
            deviations = rng.choice(([1, 2], [2, 4], [2, 5]))
            gap = rng.randint(1, deviations[0] + 1)
        else:
            deviations = rng.choice(([1, 1], [2, 2], [4, 4], [5, 5]))
            gap = rng.randint(deviations[0] + 1, 3 * deviations[0])
        low = rng.randint(1, 6)
        means = rng.sample([low, low + gap], 2)
        normals = rng.sample([list(normal) for normal in zip(means, deviations, strict=True)], 2)
        observed = Fraction(rng.randint(2 * low - 3, 2 * (low + gap) + 3), 2)
    return DecisionGiven(
        prior=decimal(rng, 0.2, 0.8),
        losses=rng.sample(range(1, 10), 2),
        observed=observed,
        masses=masses,
        normals=normals,
        story=options.story or "",
    )


@problem.requires
def decisions_are_clear(posteriors: Vector, risks: Vector) -> bool:
    return bool(0.05 < abs(posteriors[0] - 0.5) < 0.42 and max(risks) > 1.15 * min(risks))


@problem.requires
def priors_and_losses_matter(thresholds: Vector) -> bool:
    return 1 not in thresholds


@problem.requires
def both_classes_are_decided(region: frozenset[int], ratios: Vector, thresholds: Vector) -> bool:
    return 0 < len(region) < len(ratios) and all(abs(ratio / thresholds[1] - 1) > 0.05 for ratio in ratios)


@problem.requires
def table_is_easy_to_read(scores: Matrix, tails: Vector) -> bool:
    """No z is near the middle between two of its entries."""
    return all(abs(z) < 3.9 and abs(10 * z % 1 - 0.5) > 0.08 for z in entries(scores)) and min(tails) > 0.02


@problem.requires
def boundaries_are_clear_of_zero(error_boundary: Vector, risk_boundary: Vector) -> bool:
    return all(abs(point) > 0.3 for point in error_boundary + risk_boundary)


@problem.parts
def parts(masses: Matrix, normals: Matrix) -> list[Part]:
    errors = [Markup(r"$\varepsilon_1$"), Markup(r"$\varepsilon_2$")]
    at_one_point = [
        Part("posteriors", weight=2, columns=labels(r"P(\omega_# \mid x)", 2)),
        Part("least_error", weight=0.5, choices=CLASSES),
        Part("risks", columns=labels(r"R(\omega_# \mid x)", 2)),
        Part("least_risk", weight=0.5, choices=CLASSES),
        Part("thresholds", columns=["least error", "least risk"]),
    ]
    if masses:
        region = Part("region", choices=numbered(len(masses[0])))
        return [*at_one_point, region, Part("missed", columns=errors), Part("table_risk")]
    is_curved = normals[0][1] != normals[1][1]
    return [
        *at_one_point,
        Part("error_boundary", weight=2),
        Part("risk_boundary"),
        Part("rule", weight=0.5, texts=RULES[2:] if is_curved else RULES[:2]),
        Part("tails", weight=1.5, columns=errors),
        Part("normal_risk"),
    ]


@problem.route("areas", unstable=True)
def by_calculator(scores: Matrix) -> Matrix:
    return list(each(solver.normal_cdf, scores))


@problem.route("areas", unstable=True)
def by_either_entry(scores: Matrix) -> Iterator[Matrix]:
    """After a slip, a z may lie midway between two entries of the table. Either is then as good."""
    nearby = [{solver.tabled_cdf(z + move) for move in (-MIDWAY, MIDWAY)} for z in entries(scores)]
    if any(len(areas) > 1 for areas in nearby):
        yield from (shaped_like(scores, list(areas)) for areas in product(*map(sorted, nearby)))


@problem.mistake("joints")
def priors_ignored(likelihoods: Vector) -> Vector:
    return likelihoods


@problem.mistake("posteriors")
def not_normalised(joints: Vector) -> Vector:
    return joints


@problem.mistake("risks")
def own_posterior(losses: Vector, posteriors: Vector) -> Vector:
    return solver.risks(losses, posteriors[::-1])


@problem.mistake("losses")
def losses_swapped(losses: Vector) -> Vector:
    return losses[::-1]


@problem.mistake("thresholds")
def upside_down(thresholds: Vector) -> Vector:
    return [1 / threshold for threshold in thresholds]


@problem.mistake("log_ratio")
def heights_ignored(log_ratio: Vector, normals: Matrix, thresholds: Vector) -> Vector | None:
    square, slope, _ = log_ratio
    constant = (
        sum(sign * (mean / deviation) ** 2 for sign, (mean, deviation) in zip((-1, 1), normals, strict=True))
        / 2
    )
    has_roots = all(slope**2 > 4 * square * (constant - level) for level in solver.log_thresholds(thresholds))
    return [square, slope, constant] if square and has_roots else None


@problem.mistake("scores")
def divided_by_variance(risk_boundary: Vector, normals: Matrix) -> Matrix | None:
    squared = [[mean, deviation**2] for mean, deviation in normals]
    return None if squared == normals else solver.scores(risk_boundary, squared)


@problem.figure
def densities(normals: Matrix, priors: Vector, losses: Vector, risk_boundary: Vector) -> Plot:
    """Each density times its prior and the loss of missing it. They cross at the boundary."""
    ends = [mean + side * 3 * deviation for mean, deviation in normals for side in (-1, 1)] + risk_boundary
    places = [min(ends) + (max(ends) - min(ends)) * at / 120 for at in range(121)]

    def curve(index: int) -> list[tuple[Number, Number]]:
        weight = priors[index] * losses[1 - index]
        return [(x, weight * solver.normal_density(x, *normals[index])) for x in places]

    lines = [Line(1, 0, -point, "dotted", "" if at else "boundary") for at, point in enumerate(risk_boundary)]
    return Plot(
        [Curve(curve(0), legend="ω₁"), Curve(curve(1), "dashed", "ω₂"), *lines], "x", "loss × prior × density"
    )
