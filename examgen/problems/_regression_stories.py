"""The stories of linear regression, and data that suit them."""

from random import Random
from typing import NamedTuple

from solvers.linear_algebra import dot, transpose
from solvers.values import Matrix, Vector

CURVED_VALUES = range(1, 8)  # small, since XᵀX sums their fourth powers


class Feature(NamedTuple):
    name: str
    values: range
    slope: float


class Story(NamedTuple):
    features: list[Feature]
    target: str
    typical: float
    noise: float


STORIES = {
    "height-weight": Story(
        [Feature("Height (in)", range(60, 78), 4.5), Feature("Exercise (h per week)", range(1, 10), -2.5)],
        "Weight (lb)",
        155,
        6,
    ),
    "study-marks": Story(
        [Feature("Study (h per week)", range(2, 21), 2.1), Feature("Absences", range(8), -2.2)],
        "Mark",
        62,
        3.5,
    ),
    "flat-rent": Story(
        [Feature("Area (m²)", range(30, 91), 2.6), Feature("Distance to centre (km)", range(1, 13), -5)],
        "Rent (€ per week)",
        230,
        10,
    ),
}


def flat_rows(rng: Random, story: Story, features: list[Feature], count: int) -> tuple[Matrix, Vector]:
    """Samples scattered about a line or plane, and a point to predict at."""
    *points, query = transpose([rng.sample(feature.values, count + 1) for feature in features])
    slopes = [feature.slope * rng.uniform(0.8, 1.2) for feature in features]
    middle = [(feature.values[0] + feature.values[-1]) / 2 for feature in features]
    intercept = story.typical * rng.uniform(0.95, 1.05) - dot(slopes, middle)
    rows = [
        [*point, round(intercept + dot(slopes, point) + rng.gauss(0, story.noise))]
        for point in sorted(points)
    ]
    return rows, query


def curved_rows(rng: Random, story: Story, feature: Feature, count: int) -> tuple[Matrix, Vector]:
    """Samples scattered about a parabola, and a point to predict at."""
    *values, query = rng.sample(CURVED_VALUES, count + 1)
    start, bend = story.typical * rng.uniform(1.1, 1.25), feature.slope * rng.uniform(0.25, 0.4)
    return [[x, round(start + bend * x**2 + rng.gauss(0, story.noise / 2))] for x in sorted(values)], [query]
