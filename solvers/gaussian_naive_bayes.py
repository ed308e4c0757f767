"""Naive Bayes in which a continuous attribute's likelihood is a normal density, fitted within each class."""

import math

from solvers import naive_bayes
from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.samples import measured, mostly_numbers
from solvers.values import Matrix, Refusal, Table, Vector, as_float
from solvers.vectors import mean

graph = Graph()
graph.steps |= {name: step for name, step in naive_bayes.graph.steps.items() if "unsmoothed" not in name}
graph.steps["frequencies"] = graph.steps["likelihoods"]._replace(name="frequencies")


@graph.step
def gaussian(data: Table, continuous: list[str] | None) -> list[str]:
    """The continuous attributes: those named, or else all that hold numbers."""
    attributes = data.columns[:-1]
    if continuous is None:
        continuous = [name for name in attributes if mostly_numbers(data.column(name))]
    if not continuous:
        raise Refusal("no attribute is continuous: use the type naive-bayes")
    return [name for name in attributes if name in continuous]


@graph.step
def discrete(data: Table, gaussian: list[str]) -> list[str]:
    return [name for name in data.columns[:-1] if name not in gaussian]


@graph.step
def observations(groups: list[Table], gaussian: list[str]) -> list[Matrix]:
    """The measured values, by class and then by attribute."""
    found = [[[measured(cell, name) for cell in group.column(name)] for name in gaussian] for group in groups]
    for group, columns in zip(groups, found, strict=True):
        for name, column in zip(gaussian, columns, strict=True):
            if all(value == column[0] for value in column):
                raise Refusal(
                    f"{name!r} has one value in the class {group.rows[0][-1]!r}, so its variance is zero"
                )
    return found


@graph.step
def point(sample: dict[str, str], gaussian: list[str]) -> Vector:
    return [measured(sample[name], name) for name in gaussian]


@graph.step
def means(observations: list[Matrix]) -> Matrix:
    return [[mean(column) for column in columns] for columns in observations]


@graph.step
def deviations(observations: list[Matrix], means: Matrix) -> list[Matrix]:
    return [
        [[x - centre for x in column] for column, centre in zip(columns, row, strict=True)]
        for columns, row in zip(observations, means, strict=True)
    ]


@graph.step
def squared_deviations(deviations: list[Matrix]) -> Matrix:
    return [[dot(column, column) for column in columns] for columns in deviations]


@graph.step
def variances(squared_deviations: Matrix, class_sizes: list[int], ddof: int) -> Matrix:
    return [
        [total / (size - ddof) for total in row]
        for row, size in zip(squared_deviations, class_sizes, strict=True)
    ]


@graph.step
def sigmas(variances: Matrix) -> Matrix:
    return [[math.sqrt(variance) for variance in row] for row in variances]


@graph.step
def widths(sigmas: Matrix) -> Matrix:
    return [[math.sqrt(2 * math.pi) * sigma for sigma in row] for row in sigmas]


@graph.step
def peaks(widths: Matrix) -> Matrix:
    """The density at the mean."""
    return [[1 / width for width in row] for row in widths]


@graph.step
def z_scores(point: Vector, means: Matrix, sigmas: Matrix) -> Matrix:
    return [
        [as_float(x - centre) / sigma for x, centre, sigma in zip(point, *rows, strict=True)]
        for rows in zip(means, sigmas, strict=True)
    ]


@graph.step
def exponents(z_scores: Matrix) -> Matrix:
    return [[z * z / 2 for z in row] for row in z_scores]


@graph.step
def decays(exponents: Matrix) -> Matrix:
    return [[math.exp(-exponent) for exponent in row] for row in exponents]


@graph.step
def densities(peaks: Matrix, decays: Matrix) -> Matrix:
    return [
        [peak * decay for peak, decay in zip(*rows, strict=True)] for rows in zip(peaks, decays, strict=True)
    ]


@graph.step
def likelihoods(
    sample: dict[str, str], gaussian: list[str], frequencies: Matrix, densities: Matrix
) -> Matrix:
    """Frequencies and densities, back in the order of the columns."""
    return [
        [next(dense if name in gaussian else counted) for name in sample]
        for counted, dense in zip(map(iter, frequencies), map(iter, densities), strict=True)
    ]
