"""Least squares by the normal equation, θ = (XᵀX)⁻¹Xᵀy, with the intercept first.

Ridge regression adds λ to the diagonal of XᵀX. Basis functions are powers of the features.
"""

from solvers.graph import Graph
from solvers.linear_algebra import adjugate_of, apply, determinant, dot, product, transpose, with_intercept
from solvers.values import Matrix, Number, Refusal, Table, Vector

graph = Graph()


def design(points: Matrix, powers: list[int]) -> Matrix:
    """Make the design matrix. A row holds a one, then each feature to each power."""
    return with_intercept([[value**power for value in point for power in powers] for point in points])


@graph.step
def samples(data: Table) -> Matrix:
    return data.numbers()


@graph.step
def X(samples: Matrix, powers: list[int]) -> Matrix:
    return design([row[:-1] for row in samples], powers)


@graph.step
def y(samples: Matrix) -> Vector:
    return [row[-1] for row in samples]


@graph.step
def XtX(X: Matrix) -> Matrix:
    return product(transpose(X), X)


@graph.step
def Xty(X: Matrix, y: Vector) -> Vector:
    return apply(transpose(X), y)


@graph.step
def penalised(XtX: Matrix, penalty: Number, penalise_intercept: bool) -> Matrix | None:
    """What ridge regression inverts in place of XᵀX."""
    if not penalty:
        return None
    first = 0 if penalise_intercept else 1
    return [
        [entry + penalty if i == j >= first else entry for j, entry in enumerate(row)]
        for i, row in enumerate(XtX)
    ]


@graph.step
def det(XtX: Matrix, penalised: Matrix | None) -> Number:
    value = determinant(penalised or XtX)
    if value == 0:
        raise Refusal("the matrix XᵀX is singular: the features are collinear, or there are too few rows")
    return value


@graph.step
def adjugate(XtX: Matrix, penalised: Matrix | None) -> Matrix:
    return adjugate_of(penalised or XtX)


@graph.step
def XtX_inv(adjugate: Matrix, det: Number) -> Matrix:
    return [[entry / det for entry in row] for row in adjugate]


@graph.step
def scaled_theta(adjugate: Matrix, Xty: Vector) -> Vector:
    """det · θ. Dividing last matters: XᵀX is ill-conditioned, so a rounded inverse ruins θ."""
    return apply(adjugate, Xty)


@graph.step
def theta(scaled_theta: Vector, det: Number) -> Vector:
    return [entry / det for entry in scaled_theta]


@graph.step
def prediction(theta: Vector, query: Matrix, powers: list[int]) -> Vector:
    return apply(design(query, powers), theta)


@graph.step
def sse(X: Matrix, y: Vector, theta: Vector) -> Number:
    return sum((target - dot(row, theta)) ** 2 for row, target in zip(X, y, strict=True))
