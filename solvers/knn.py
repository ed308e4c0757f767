"""k-nearest neighbours, by a plain vote and by one weighted with distance."""

from collections.abc import Sequence

from solvers.distances import manhattan_distance, square_root, squared_distance
from solvers.graph import Graph
from solvers.values import Matrix, Number, Refusal, Table, Vector, exact
from solvers.vectors import subtract

graph = Graph()


def winner(classes: list[str], totals: Vector, voters: list[str]) -> str:
    """The class with the largest total; among tied classes, that of the nearest voter."""
    leaders = [name for name, total in zip(classes, totals, strict=True) if total == max(totals)]
    return next(name for name in voters + leaders if name in leaders)


def tally(classes: list[str], voters: list[str], weights: Sequence[Number]) -> Vector:
    ballots = list(zip(voters, weights, strict=True))
    nothing = 0 * weights[0]
    return [sum((weight for voter, weight in ballots if voter == name), nothing) for name in classes]


@graph.step
def points(data: Table) -> Matrix:
    return [[exact(cell) for cell in row[:-1]] for row in data.rows]


@graph.step
def targets(data: Table) -> dict[int, str]:
    return {number: row[-1] for number, row in enumerate(data.rows, 1)}


@graph.step
def classes(targets: dict[int, str]) -> list[str]:
    return sorted(set(targets.values()))


@graph.step
def offsets(points: Matrix, query: Vector) -> Matrix:
    return [subtract(point, query) for point in points]


@graph.step
def squares(points: Matrix, query: Vector) -> Vector:
    return [squared_distance(point, query) for point in points]


@graph.step
def distances(points: Matrix, query: Vector, metric: str) -> Vector:
    if metric == "manhattan":
        return [manhattan_distance(point, query) for point in points]
    return list(map(square_root, squares(points, query)))


@graph.step
def neighbours(distances: Vector, k: int) -> frozenset[int]:
    """The k nearest rows, counted from 1. At equal distance the earlier row is the nearer."""
    return frozenset(sorted(range(1, len(distances) + 1), key=lambda row: distances[row - 1])[:k])


@graph.step
def ranked(neighbours: frozenset[int], distances: Vector) -> list[int]:
    return sorted(neighbours, key=lambda row: (distances[row - 1], row))


@graph.step
def voters(ranked: list[int], targets: dict[int, str]) -> list[str]:
    return [targets[row] for row in ranked]


@graph.step
def votes(classes: list[str], voters: list[str]) -> list[int]:
    return tally(classes, voters, [1] * len(voters))


@graph.step
def plain_label(classes: list[str], votes: list[int], voters: list[str]) -> str:
    return winner(classes, votes, voters)


@graph.step
def weights(ranked: list[int], distances: Vector, power: int) -> Vector:
    for row in ranked:
        if distances[row - 1] == 0:
            raise Refusal(f"the query coincides with row {row}, whose weight is then infinite")
    return [1 / distances[row - 1] ** power for row in ranked]


@graph.step
def class_weights(classes: list[str], voters: list[str], weights: Vector) -> Vector:
    """Each class's total weight. Totals that differ only by floating-point noise are a tie."""
    totals = tally(classes, voters, weights)
    top = max(totals)
    return [top if abs(top - total) < 1e-13 * top else total for total in totals]


@graph.step
def weighted_label(classes: list[str], class_weights: Vector, voters: list[str]) -> str:
    return winner(classes, class_weights, voters)
