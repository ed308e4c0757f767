"""Fisher's linear discriminant, for two classes and two features."""

from solvers.distances import centre, square_root
from solvers.graph import Graph
from solvers.linear_algebra import adjugate_of, apply, determinant, dot, product, transpose
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import FLOAT_NOISE, add, multiply, net_total, subtract

CLASSES = ("ω₁", "ω₂")

graph = Graph()


@graph.step
def means(classes: list[Matrix]) -> Matrix:
    return [centre(points) for points in classes]


@graph.step
def centred1(classes: list[Matrix], means: Matrix) -> Matrix:
    return [subtract(point, means[0]) for point in classes[0]]


@graph.step
def centred2(classes: list[Matrix], means: Matrix) -> Matrix:
    return [subtract(point, means[1]) for point in classes[1]]


@graph.step
def scatter1(centred1: Matrix) -> Matrix:
    return product(transpose(centred1), centred1)


@graph.step
def scatter2(centred2: Matrix) -> Matrix:
    return scatter1(centred2)


@graph.step
def within(scatter1: Matrix, scatter2: Matrix) -> Matrix:
    return [add(*rows) for rows in zip(scatter1, scatter2, strict=True)]


@graph.step
def difference(means: Matrix) -> Vector:
    if means[0] == means[1]:
        raise Refusal("the two classes have the same mean, so no direction separates them")
    return subtract(*means)


@graph.step
def between(difference: Vector) -> Matrix:
    return scatter1([difference])


@graph.step
def within_det(within: Matrix) -> Number:
    if not (value := determinant(within)):
        raise Refusal("the within-class scatter matrix is singular")
    return value


@graph.step
def solution(within: Matrix, within_det: Number, difference: Vector) -> Vector:
    """S_W⁻¹ (m₁ − m₂)."""
    return [entry / within_det for entry in apply(adjugate_of(within), difference)]


@graph.step
def length(solution: Vector) -> Number:
    return square_root(dot(solution, solution))


@graph.step
def direction(solution: Vector, length: Number) -> Vector:
    return [entry / length for entry in solution]


@graph.step
def projected_means(means: Matrix, direction: Vector) -> Vector:
    return [projection(mean, direction) for mean in means]


@graph.step
def separation(projected_means: Vector) -> Number:
    """wᵀS_B w."""
    return (projected_means[0] - projected_means[1]) ** 2


@graph.step
def within_direction(within: Matrix, direction: Vector) -> Vector:
    return [projection(row, direction) for row in within]


@graph.step
def spread(direction: Vector, within_direction: Vector) -> Number:
    return dot(direction, within_direction)


@graph.step
def criterion(separation: Number, spread: Number) -> Number:
    return separation / spread


@graph.step
def projection(query: Vector, direction: Vector) -> Number:
    return net_total(multiply(direction, query))


@graph.step
def midpoint(projected_means: Vector) -> Number:
    return net_total(projected_means) / 2


@graph.step
def label(projection: Number, midpoint: Number, projected_means: Vector) -> str:
    """The class whose projected mean is on the same side of the threshold."""
    side = (projection - midpoint) * (projected_means[0] - midpoint)
    if abs(side) < FLOAT_NOISE:
        raise Refusal("the new point lies on the boundary")
    return CLASSES[1] if side < 0 else CLASSES[0]
