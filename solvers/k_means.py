"""Two iterations of Lloyd's algorithm: assign each point to its nearest centroid, then move the centroids."""

from solvers.distances import centre, squared_distance
from solvers.graph import Graph
from solvers.integers import as_fractions, as_integers
from solvers.values import Matrix, Number, Refusal, Table, entries
from solvers.vectors import subtract, total

graph = Graph()


def distances_to(centroids: Matrix, points: Matrix) -> Matrix:
    """Give the squared distances, with a row per point and a column per centroid."""
    return [[squared_distance(point, centroid) for centroid in centroids] for point in points]


def nearest(distances: Matrix) -> list[int]:
    """Number each point's nearest cluster, from 1. A tie goes to the lower number."""
    return [row.index(min(row)) + 1 for row in distances]


def grouped(points: Matrix, assignment: list[int], count: int) -> dict[int, Matrix]:
    clusters: dict[int, Matrix] = {number: [] for number in range(1, count + 1)}
    for point, number in zip(points, assignment, strict=True):
        clusters[number].append(point)
    for number, members in clusters.items():
        if not members:
            raise Refusal(f"cluster {number} is left empty, so it has no mean: start from other centroids")
    return clusters


def squared_errors(points: Matrix, assignment: list[int], centroids: Matrix) -> Matrix:
    """Square each coordinate of the step from a point to the centroid of its cluster."""
    own = dict(enumerate(centroids, 1))
    return [[d * d for d in subtract(point, own[j])] for point, j in zip(points, assignment, strict=True)]


@graph.step
def points(data: Table) -> Matrix:
    return data.numbers()


@graph.step
def distances1(points: Matrix, centroids: Matrix) -> Matrix:
    return list(map(as_fractions, distances_to(as_integers(centroids), as_integers(points))))


@graph.step
def assignment1(distances1: Matrix) -> list[int]:
    return nearest(distances1)


@graph.step
def clusters1(points: Matrix, assignment1: list[int], centroids: Matrix) -> dict[int, Matrix]:
    return grouped(points, assignment1, len(centroids))


@graph.step
def centroids1(clusters1: dict[int, Matrix]) -> Matrix:
    return [centre(members) for members in clusters1.values()]


@graph.step
def errors1(points: Matrix, assignment1: list[int], centroids1: Matrix) -> Matrix:
    return squared_errors(points, assignment1, centroids1)


@graph.step
def cost1(errors1: Matrix) -> Number:
    return total(entries(errors1))


@graph.step
def distances2(points: Matrix, centroids1: Matrix) -> Matrix:
    return distances_to(centroids1, points)


@graph.step
def assignment2(distances2: Matrix) -> list[int]:
    return nearest(distances2)


@graph.step
def clusters2(points: Matrix, assignment2: list[int], centroids: Matrix) -> dict[int, Matrix]:
    return grouped(points, assignment2, len(centroids))


@graph.step
def centroids2(clusters2: dict[int, Matrix]) -> Matrix:
    return [centre(members) for members in clusters2.values()]


@graph.step
def errors2(points: Matrix, assignment2: list[int], centroids2: Matrix) -> Matrix:
    return squared_errors(points, assignment2, centroids2)


@graph.step
def cost2(errors2: Matrix) -> Number:
    return total(entries(errors2))


@graph.step
def offsets(points: Matrix, centroids: Matrix, centroids1: Matrix, centroids2: Matrix) -> list[list[Matrix]]:
    """From every centroid to every point, at the start and after each iteration."""
    stages = centroids, centroids1, centroids2
    return [[[subtract(point, centroid) for centroid in stage] for point in points] for stage in stages]
