"""Principal component analysis. Two features are worked by the characteristic equation, and more by computer."""

from fractions import Fraction
from itertools import pairwise

from solvers.distances import centre, square_root
from solvers.graph import Graph
from solvers.linear_algebra import determinant, dot, product, transpose
from solvers.values import Matrix, Number, Refusal, Table, Vector, each
from solvers.vectors import multiply, subtract

FLOAT_NOISE = 1e-9

graph = Graph()


def _eigenpairs(covariance: Matrix) -> list[tuple[float, Vector]]:
    """Find eigenpairs numerically: the largest first, each vector with its first non-zero entry positive."""
    import mpmath

    values, columns = mpmath.eigsy(mpmath.matrix(each(float, covariance)))
    noise = FLOAT_NOISE * float(max(values))
    if any(larger - smaller <= noise for smaller, larger in pairwise(values)):
        raise Refusal("two eigenvalues are equal, so the principal components are not unique")
    pairs = []
    for value, column in zip(values, transpose(columns.tolist()), strict=True):
        vector = [float(entry) if abs(entry) > FLOAT_NOISE else 0.0 for entry in column]
        sign = 1 if next(filter(None, vector)) > 0 else -1
        pairs.append((float(value) if abs(value) > noise else 0.0, [sign * entry for entry in vector]))
    return pairs[::-1]


@graph.step
def points(data: Table) -> Matrix:
    return data.numbers()


@graph.step
def mean(points: Matrix) -> Vector:
    return centre(points)


@graph.step
def centred(points: Matrix, mean: Vector) -> Matrix:
    return [subtract(point, mean) for point in points]


@graph.step
def scatter(centred: Matrix) -> Matrix:
    return product(transpose(centred), centred)


@graph.step
def divisor(points: Matrix, ddof: int) -> int:
    return len(points) - ddof


@graph.step
def covariance(scatter: Matrix, divisor: int) -> Matrix:
    return [[entry / divisor for entry in row] for row in scatter]


@graph.step
def trace(covariance: Matrix) -> Number:
    return sum(row[index] for index, row in enumerate(covariance))


@graph.step
def det(covariance: Matrix) -> Number:
    return determinant(covariance) if len(covariance) == 2 else None


@graph.step
def discriminant(trace: Number, det: Number) -> Number:
    if det is None:
        return None
    value = trace * trace - 4 * det
    if value <= 0:
        raise Refusal(
            "the variance is the same in every direction, so the principal components are not unique"
        )
    return value


@graph.step
def gap(discriminant: Number) -> Number:
    return None if discriminant is None else square_root(discriminant)


@graph.step
def eigenvalues(covariance: Matrix, trace: Number, gap: Number) -> Vector:
    if len(covariance) > 2:
        return [value for value, _ in _eigenpairs(covariance)]
    return [(trace + gap) / 2, (trace - gap) / 2]


@graph.step
def directions(covariance: Matrix, eigenvalues: Vector) -> Matrix:
    """Solutions of the first row of (C − λI)w = 0, each with its first non-zero entry positive."""
    if len(covariance) > 2:
        return [vector for _, vector in _eigenpairs(covariance)]
    variance, shared = covariance[0]
    if shared == 0:
        axes = [[Fraction(1), Fraction(0)], [Fraction(0), Fraction(1)]]
        return axes if variance > covariance[1][1] else axes[::-1]
    return [[abs(shared), value - variance if shared > 0 else variance - value] for value in eigenvalues]


@graph.step
def lengths(directions: Matrix) -> Vector:
    return [square_root(dot(direction, direction)) for direction in directions]


@graph.step
def eigenvectors(directions: Matrix, lengths: Vector) -> Matrix:
    """The unit eigenvectors, one in each row."""
    return [[entry / length for entry in row] for row, length in zip(directions, lengths, strict=True)]


@graph.step
def explained(eigenvalues: Vector) -> Number:
    return eigenvalues[0] / sum(eigenvalues)


@graph.step
def projected(query: Matrix, points: Matrix) -> Matrix:
    """The points to project: the samples themselves, unless others are given."""
    return query or points


@graph.step
def centred_query(projected: Matrix, mean: Vector) -> Matrix:
    return centred(projected, mean)


@graph.step
def projection_terms(centred_query: Matrix, eigenvectors: Matrix) -> Matrix:
    return [multiply(row, eigenvectors[0]) for row in centred_query]


@graph.step
def projection(projection_terms: Matrix) -> Vector:
    return list(map(sum, projection_terms))
