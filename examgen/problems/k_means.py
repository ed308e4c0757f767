"""Run two iterations of k-means: distances, assignments, centroids and cost."""

import math
from itertools import product
from operator import ne
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Data, Exact, Given, Options, Part, ProblemType, Refusal, Table, labels
from examgen.authoring.givens import check
from examgen.figures import CLASS_MARKERS, Plot, Points, Row
from solvers.distances import centre, manhattan_distance
from solvers.k_means import distances_to, graph, grouped, nearest, squared_errors
from solvers.values import Matrix, Number, each

MOST_POINTS = 60
MOST_FEATURES = 8
MOST_CLUSTERS = 4


class KMeansOptions(Options):
    clusters: Literal[2, 3] = Field(2, description="Number of clusters, k.")
    story: Literal["customers", "depots", "flowers"] | None = None


class KMeansGiven(Given):
    data: Data
    centroids: list[list[Exact]] = Field(min_length=2, max_length=MOST_CLUSTERS)
    story: str = ""

    @check
    def _centroids_fit_data(self) -> None:
        features = len(self.data.columns)
        if features > MOST_FEATURES or len(self.data.rows) > MOST_POINTS:
            raise ValueError(f"the data may have at most {MOST_POINTS} rows and {MOST_FEATURES} columns")
        if any(len(centroid) != features for centroid in self.centroids):
            raise ValueError(f"each centroid needs {features} number(s), one per column")


problem = ProblemType(KMeansGiven, KMeansOptions, graph)

STORIES = {
    "customers": ["Visits per month", "Items per visit"],
    "depots": ["East (km)", "North (km)"],
    "flowers": ["Petal (mm)", "Sepal (mm)"],
}
POINTS = {2: {"easy": 5, "standard": 6, "hard": 8}, 3: {"easy": 6, "standard": 7, "hard": 8}}
GRID = [list(point) for point in product(range(1, 13), repeat=2)]
STARTS_TRIED = 8
CLEAR_MARGIN = 1


def _is_instructive(points: Matrix, starts: Matrix) -> bool:
    """Whether just one point changes cluster, and none ends alone. On plain numbers this is quick to tell."""
    first = nearest(distances_to(starts, points))
    means = [centre(members) for members in grouped(points, first, len(starts)).values()]
    second = nearest(distances_to(means, points))
    return sum(map(ne, first, second)) == 1 and all(second.count(j + 1) > 1 for j in range(len(starts)))


@problem.sampler
def sample(rng: Random, options: KMeansOptions) -> KMeansGiven:
    points = rng.sample(GRID, POINTS[options.clusters][options.difficulty])
    for _ in range(STARTS_TRIED):
        starts = rng.sample(points, options.clusters)
        if _is_instructive(points, starts):
            data = Table(STORIES[options.story or ""], each(str, points))
            return KMeansGiven(data=data, centroids=starts, story=options.story or "")
    raise Refusal("one point changes cluster")


@problem.requires
def nearest_centroids_are_clear(distances1: Matrix, distances2: Matrix) -> bool:
    return all(row[1] - row[0] >= CLEAR_MARGIN for row in map(sorted, distances1 + distances2))


@problem.parts
def parts(data: Table, centroids: Matrix) -> list[Part]:
    points, means = labels("x_#", len(data.rows)), labels(r"\mu_#", len(centroids))
    return [
        part
        for iteration in (1, 2)
        for part in (
            Part(f"distances{iteration}", weight=2, rows=points, columns=means),
            Part(f"assignment{iteration}", weight=0.5, columns=points, conclusion=True),
            Part(f"centroids{iteration}", rows=means, columns=data.columns),
            Part(f"cost{iteration}", weight=1.5),
        )
    ]


@problem.mistake("distances1")
def not_squared(distances1: Matrix) -> Matrix:
    return [list(map(math.sqrt, row)) for row in distances1]


@problem.mistake("distances1")
def manhattan(points: Matrix, centroids: Matrix) -> Matrix:
    return [[manhattan_distance(point, centroid) for centroid in centroids] for point in points]


@problem.mistake("centroids1")
def old_centroid_averaged_in(clusters1: dict[int, Matrix], centroids: Matrix) -> Matrix:
    return [centre([*members, old]) for members, old in zip(clusters1.values(), centroids, strict=True)]


@problem.mistake("errors1")
def cost_before_update(points: Matrix, assignment1: list[int], centroids: Matrix) -> Matrix:
    return squared_errors(points, assignment1, centroids)


@problem.mistake("cost1")
def mean_cost(cost1: Number, points: Matrix) -> Number:
    return cost1 / len(points)


@problem.figure
def iterations(
    data: Table,
    clusters1: dict[int, Matrix],
    centroids1: Matrix,
    clusters2: dict[int, Matrix],
    centroids2: Matrix,
) -> Row | None:
    if len(data.columns) != 2:
        return None

    def plot(clusters: dict[int, Matrix], means: Matrix) -> Plot:
        layers = [
            Points(members, CLASS_MARKERS[j - 1], legend=f"cluster {j}") for j, members in clusters.items()
        ]
        layers.append(Points(means, "plus", legend="centroids"))
        return Plot(layers, data.columns[0], data.columns[1], equal_aspect=True)

    return Row([plot(clusters1, centroids1), plot(clusters2, centroids2)], ["iteration 1", "iteration 2"])
