"""Bayes' decision rule for two classes: least error, least risk, the regions of decision, and the Bayes risk.

The feature is either discrete, with the `masses` P(x | ω), or normal in each class, with `normals`.
The other of the two is empty. `losses` are those of deciding ω₁ under ω₂, and of deciding ω₂ under ω₁.
"""

import math
from fractions import Fraction

from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import multiply

CLASSES = ("ω₁", "ω₂")
RULES = ("below", "above", "between", "outside")
"""Where ω₁ is decided, beside one boundary or two."""

graph = Graph(branches=True)


def normal_density(x: Number, mean: Number, deviation: Number) -> float:
    return math.exp(-(((x - mean) / deviation) ** 2) / 2) / (float(deviation) * math.sqrt(2 * math.pi))


def normal_cdf(z: Number) -> float:
    return (1 + math.erf(z / math.sqrt(2))) / 2


def tabled_cdf(z: Number) -> Fraction:
    """Φ(z), as read from a table with steps of 0.1 and four decimals."""
    return Fraction(round(normal_cdf(round(10 * z) / 10) * 10**4), 10**4)


def _smaller(values: Vector) -> str:
    if values[0] == values[1]:
        raise Refusal("the two decisions tie at this x")
    return CLASSES[values.index(min(values))]


def _roots(log_ratio: Vector, level: Number) -> Vector:
    """Where Ax² + Bx + C = level, from left to right."""
    square, slope, constant = log_ratio
    constant -= level
    if not square:
        return [-constant / slope]
    discriminant = slope**2 - 4 * square * constant
    if discriminant <= 0:
        raise Refusal("one class is decided everywhere, so there is no boundary")
    return sorted((-slope + sign * math.sqrt(discriminant)) / (2 * square) for sign in (-1, 1))


@graph.step
def likelihoods(masses: Matrix, normals: Matrix, observed: Number) -> Vector:
    if masses:
        return [row[int(observed) - 1] for row in masses]
    return [normal_density(observed, *normal) for normal in normals]


@graph.step
def priors(prior: Number) -> Vector:
    return [prior, 1 - prior]


@graph.step
def joints(likelihoods: Vector, priors: Vector) -> Vector:
    return multiply(likelihoods, priors)


@graph.step
def evidence(joints: Vector) -> Number:
    if not sum(joints):
        raise Refusal("neither class can give this x")
    return sum(joints)


@graph.step
def posteriors(joints: Vector, evidence: Number) -> Vector:
    return [joint / evidence for joint in joints]


@graph.step
def least_error(posteriors: Vector) -> str:
    return _smaller([-posterior for posterior in posteriors])


@graph.step
def risks(losses: Vector, posteriors: Vector) -> Vector:
    """The expected loss of each decision. A decision costs its loss when the other class is the true one."""
    return multiply(losses, posteriors[::-1])


@graph.step
def least_risk(risks: Vector) -> str:
    return _smaller(risks)


@graph.step
def thresholds(priors: Vector, losses: Vector) -> Vector:
    """What p(x | ω₁) / p(x | ω₂) must exceed to decide ω₁: for the least error, and for the least risk."""
    return [priors[1] / priors[0], losses[0] * priors[1] / (losses[1] * priors[0])]


@graph.step
def ratios(masses: Matrix) -> Vector | None:
    return [first / second for first, second in zip(*masses, strict=True)] if masses else None


@graph.step
def region(ratios: Vector, thresholds: Vector) -> frozenset[int]:
    if thresholds[1] in ratios:
        raise Refusal("the two decisions tie at one value of x")
    return frozenset(x for x, ratio in enumerate(ratios, 1) if ratio > thresholds[1])


@graph.step
def wrong_cells(masses: Matrix, region: frozenset[int]) -> tuple[Vector, Vector]:
    """For each class, the probabilities of the values at which the other is decided."""
    first, second = (list(enumerate(row, 1)) for row in masses)
    return [mass for x, mass in first if x not in region], [mass for x, mass in second if x in region]


@graph.step
def missed(wrong_cells: tuple[Vector, Vector]) -> Vector:
    """P(decide ω₂ | ω₁) and P(decide ω₁ | ω₂), for a table."""
    return [sum(cells, Fraction(0)) for cells in wrong_cells]


@graph.step
def log_ratio(normals: Matrix) -> Vector | None:
    """A, B and C of ln p(x | ω₁) − ln p(x | ω₂) = Ax² + Bx + C."""
    if not normals:
        return None
    (mean1, deviation1), (mean2, deviation2) = normals
    first, second = 1 / deviation1**2, 1 / deviation2**2
    heights = math.log(deviation2 / deviation1) if deviation1 != deviation2 else 0
    constant = (second * mean2**2 - first * mean1**2) / 2 + heights
    return [(second - first) / 2, first * mean1 - second * mean2, constant]


@graph.step
def log_thresholds(thresholds: Vector) -> Vector:
    return [math.log(threshold) for threshold in thresholds]


@graph.step
def error_boundary(log_ratio: Vector, log_thresholds: Vector) -> Vector:
    return _roots(log_ratio, log_thresholds[0])


@graph.step
def risk_boundary(log_ratio: Vector, log_thresholds: Vector) -> Vector:
    return _roots(log_ratio, log_thresholds[1])


@graph.step
def rule(log_ratio: Vector, risk_boundary: Vector) -> str:
    """The letter of the rule that decides ω₁ where the log ratio is above its threshold."""
    square, slope, _ = log_ratio
    return "B" if (square if len(risk_boundary) == 2 else slope) > 0 else "A"


@graph.step
def scores(risk_boundary: Vector, normals: Matrix) -> Matrix:
    """Each boundary in standard units, with a row for each class."""
    return [[(point - mean) / deviation for point in risk_boundary] for mean, deviation in normals]


@graph.step
def areas(scores: Matrix) -> Matrix:
    return [[tabled_cdf(z) for z in row] for row in scores]


@graph.step
def tails(areas: Matrix, rule: str) -> Vector:
    """P(decide ω₂ | ω₁) and P(decide ω₁ | ω₂), for normal classes."""
    first, second = (row[0] if len(row) == 1 else row[1] - row[0] for row in areas)
    return [1 - first, second] if rule == "A" else [first, 1 - second]


def expected_loss(errors: Vector, priors: Vector, losses: Vector) -> Number:
    return dot(multiply(losses[::-1], priors), errors)


@graph.step
def table_risk(missed: Vector, priors: Vector, losses: Vector) -> Number:
    return expected_loss(missed, priors, losses)


@graph.step
def normal_risk(tails: Vector, priors: Vector, losses: Vector) -> Number:
    return expected_loss(tails, priors, losses)


@graph.step
def cdf_table(normals: Matrix) -> Matrix:
    """Φ from 0 to 3.9, as the paper prints it."""
    return [[tabled_cdf(whole + tenth / 10) for tenth in range(10)] for whole in range(4)] if normals else []
