"""One round of EM for a mixture of normal densities on a line; and the covariance behind a cloud of points."""

import math
import statistics
from string import ascii_uppercase

from solvers.distances import square_root
from solvers.graph import Graph
from solvers.linear_algebra import dot, transpose
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import multiply

graph = Graph(branches=True)


@graph.step
def densities(data: Vector, components: Matrix) -> Matrix:
    """Each component's density, with a row for each point. `components` has rows of weight, mean and variance."""
    return [
        [
            math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)
            for _, mean, variance in components
        ]
        for x in data
    ]


@graph.step
def joints(densities: Matrix, components: Matrix) -> Matrix:
    return [multiply(row, transpose(components)[0]) for row in densities]


@graph.step
def totals(joints: Matrix) -> Vector:
    if not all(map(sum, joints)):
        raise Refusal("a point is so far from both components that its density cannot be written down")
    return list(map(sum, joints))


@graph.step
def responsibilities(joints: Matrix, totals: Vector) -> Vector:
    """The first component's responsibility for each point."""
    return [row[0] / total for row, total in zip(joints, totals, strict=True)]


@graph.step
def log_totals(totals: Vector) -> Vector:
    return list(map(math.log, totals))


@graph.step
def log_likelihood(log_totals: Vector) -> Number:
    return sum(log_totals)


@graph.step
def shares(responsibilities: Vector) -> Matrix:
    """The responsibilities, with a row for each component."""
    return [responsibilities, [1 - share for share in responsibilities]]


@graph.step
def counts(shares: Matrix) -> Vector:
    if not all(map(sum, shares)):
        raise Refusal("one component is responsible for no point")
    return list(map(sum, shares))


@graph.step
def new_weights(counts: Vector, data: Vector) -> Vector:
    return [count / len(data) for count in counts]


@graph.step
def weighted_sums(shares: Matrix, data: Vector) -> Vector:
    return [dot(row, data) for row in shares]


@graph.step
def new_means(weighted_sums: Vector, counts: Vector) -> Vector:
    return [total / count for total, count in zip(weighted_sums, counts, strict=True)]


@graph.step
def squares(data: Vector, new_means: Vector) -> Matrix:
    return [[(x - mean) ** 2 for x in data] for mean in new_means]


@graph.step
def weighted_squares(shares: Matrix, squares: Matrix) -> Vector:
    return list(map(dot, shares, squares))


@graph.step
def new_variances(weighted_squares: Vector, counts: Vector) -> Vector:
    return new_means(weighted_squares, counts)


@graph.step
def correlations(candidates: Matrix) -> Vector:
    """The correlation of each candidate. `candidates` has rows of Σ₁₁, Σ₁₂ and Σ₂₂."""
    return [shared / square_root(first * second) for first, shared, second in candidates]


@graph.step
def aspects(candidates: Matrix) -> Vector:
    """σ₁ / σ₂: how much wider than tall the cloud is."""
    return [square_root(first / second) for first, _, second in candidates]


def look_of(cloud: Matrix) -> tuple[float, float]:
    """Measure a cloud's own correlation and aspect."""
    across, up = transpose(cloud)
    return statistics.correlation(across, up), statistics.pstdev(across) / statistics.pstdev(up)


def unlikeness(first: tuple[Number, Number], second: tuple[Number, Number]) -> float:
    return math.hypot(first[0] - second[0], math.log(first[1] / second[1]))


@graph.step
def looks(clouds: list[Matrix]) -> list[tuple[float, float]]:
    """What the solution reports of each cloud. A student judges it by eye, so `matched` does not count it as work."""
    return list(map(look_of, clouds))


@graph.step
def matched(clouds: list[Matrix], correlations: Vector, aspects: Vector) -> list[str]:
    """For each cloud, the letter of the candidate that it looks most like."""
    options = dict(zip(ascii_uppercase, zip(correlations, aspects, strict=True), strict=False))
    gaps = (
        {letter: unlikeness(look, option) for letter, option in options.items()}
        for look in map(look_of, clouds)
    )
    return [min(row, key=row.__getitem__) for row in gaps]
