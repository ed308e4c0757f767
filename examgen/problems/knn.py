"""Classify a point by its k nearest neighbours, with a plain and a distance-weighted vote."""

from itertools import product
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal, Table, labels
from examgen.authoring.givens import check
from examgen.figures import CLASS_MARKERS, Plot, Points
from examgen.problems._samples import Samples
from solvers import knn
from solvers.linear_algebra import dot
from solvers.values import Matrix, Vector

MOST_POINTS = 60
MOST_FEATURES = 12

Metric = Literal["euclidean", "manhattan"]


class KnnOptions(Options):
    metric: Metric = Field("euclidean", description="How distance is measured.")
    weighting: Literal["inverse", "inverse-square"] = Field(
        "inverse", description="Whether a neighbour at distance d weighs 1/d or 1/d²."
    )
    story: Literal["fruit", "machines", "wine"] | None = None


class KnnGiven(Given):
    data: Samples
    query: list[Exact]
    k: int = Field(3, ge=1)
    metric: Metric = "euclidean"
    power: Literal[1, 2] = 1
    """A neighbour weighs 1/distance to this power."""
    story: str = ""

    @check
    def _query_fits_data(self) -> None:
        rows, features = self.data.rows, len(self.data.columns) - 1
        if features > MOST_FEATURES or len(rows) > MOST_POINTS:
            raise ValueError(f"the data may have at most {MOST_POINTS} rows and {MOST_FEATURES} features")
        if len({row[-1] for row in rows}) > len(CLASS_MARKERS):
            raise ValueError(f"the last column needs 2 to {len(CLASS_MARKERS)} different classes")
        if len(self.query) != features:
            raise ValueError(f"the query needs {features} number(s), one per feature")
        if self.k > len(rows):
            raise ValueError(f"k is {self.k}, but there are only {len(rows)} rows")


problem = ProblemType(KnnGiven, KnnOptions, knn.graph)


class Story(NamedTuple):
    columns: list[str]
    centres: tuple[range, range]
    direction: list[int]
    """From the first class towards the second."""
    classes: tuple[str, str]


STORIES = {
    "fruit": Story(
        ["Sweetness", "Firmness", "Fruit"], (range(7, 15), range(7, 15)), [3, -2], ("Unripe", "Ripe")
    ),
    "machines": Story(
        ["Vibration (mm/s)", "Temperature (°C)", "State"],
        (range(7, 13), range(50, 71)),
        [3, 2],
        ("Normal", "Faulty"),
    ),
    "wine": Story(["Tannin", "Acidity", "Wine"], (range(7, 15), range(7, 15)), [3, -2], ("White", "Red")),
}
POINTS_AND_K = {"easy": (5, 3), "standard": (7, 3), "hard": (8, 5)}
OFFSETS = [list(offset) for offset in product(range(-6, 7), repeat=2)]
CLOSE = [offset for offset in OFFSETS if 0 < dot(offset, offset) <= 5]
FURTHER = [offset for offset in OFFSETS if dot(offset, offset) > 5]
CLEAR_MARGIN = 0.05


@problem.sampler
def sample(rng: Random, options: KnnOptions) -> KnnGiven:
    """Draw the classes on either side of the query, so that each is as likely to win as the other."""
    story = STORIES[options.story or ""]
    count, k = POINTS_AND_K[options.difficulty]
    query = [rng.choice(centres) for centres in story.centres]
    offsets = [rng.choice(CLOSE), *rng.sample(FURTHER, count - 1)]
    rng.shuffle(offsets)
    sides = [dot(offset, story.direction) + rng.gauss(0, 3) > 0 for offset in offsets]
    if not 2 <= sum(sides) <= count - 2:
        raise Refusal("each class has two samples")
    rows = [
        [str(query[0] + across), str(query[1] + up), story.classes[side]]
        for (across, up), side in zip(offsets, sides, strict=True)
    ]
    return KnnGiven(
        data=Table(story.columns, rows),
        query=query,
        k=k,
        metric=options.metric,
        power=1 if options.weighting == "inverse" else 2,
        story=options.story or "",
    )


@problem.requires
def nearest_is_narrowly_outvoted(voters: list[str], k: int) -> bool:
    """So that weighting may or may not overturn the plain vote."""
    return voters.count(voters[0]) == k // 2


@problem.requires
def neighbours_are_clear(distances: Vector, k: int) -> bool:
    ordered = sorted(distances)
    return bool(ordered[k] - ordered[k - 1] > CLEAR_MARGIN)


@problem.requires
def weighted_vote_is_clear(class_weights: Vector) -> bool:
    return bool(min(class_weights) < (1 - CLEAR_MARGIN) * max(class_weights))


@problem.parts
def parts(targets: dict[int, str], classes: list[str]) -> list[Part]:
    return [
        Part("distances", weight=5, columns=labels("d_#", len(targets))),
        Part("neighbours", choices=list(map(str, targets))),
        Part("plain_label", weight=0.5, choices=classes),
        Part("class_weights", weight=3, columns=classes),
        Part("weighted_label", weight=0.5, choices=classes),
    ]


@problem.mistake("distances")
def no_square_root(squares: Vector, metric: str) -> Vector | None:
    return squares if metric == "euclidean" else None


@problem.mistake("distances")
def other_metric(points: Matrix, query: Vector, metric: str) -> Vector:
    return knn.distances(points, query, "manhattan" if metric == "euclidean" else "euclidean")


@problem.mistake("weights")
def not_inverted(weights: Vector) -> Vector:
    return [1 / weight for weight in weights]


@problem.mistake("weights")
def other_power(ranked: list[int], distances: Vector, power: int) -> Vector:
    return knn.weights(ranked, distances, 2 if power == 1 else 1)


@problem.mistake("class_weights")
def all_samples_vote(classes: list[str], targets: dict[int, str], distances: Vector, power: int) -> Vector:
    return knn.tally(classes, list(targets.values()), knn.weights(list(targets), distances, power))


@problem.figure
def neighbourhood(
    data: Table,
    points: Matrix,
    targets: dict[int, str],
    classes: list[str],
    query: Vector,
    neighbours: frozenset[int],
) -> Plot | None:
    if len(query) != 2:
        return None
    layers = [Points([query], "star", legend="query")]
    for (name, marker), near in product(zip(classes, CLASS_MARKERS, strict=False), (False, True)):
        rows = [row for row, target in targets.items() if target == name and (row in neighbours) == near]
        named = any(layer.legend == name for layer in layers)
        if rows:
            places = [points[row - 1] for row in rows]
            layers.append(Points(places, marker, near, list(map(str, rows)), "" if named else name))
    return Plot(layers, data.columns[0], data.columns[1], equal_aspect=True)
