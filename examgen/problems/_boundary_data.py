"""Draws two classes of points on a grid, such that the eye can tell what is asked about them."""

import math
from collections.abc import Callable
from itertools import product
from random import Random
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from examgen.authoring import Refusal
from solvers.plane_classifiers import MODELS, Sample, Samples, Score, fitted, misclassified, of_class
from solvers.separation import CENTRE, radial_gap, widest_street

SPOTS = [(x, y) for x in range(1, 10) for y in range(1, 10)]
NORMALS = [(a, b) for a, b in product(range(-3, 4), repeat=2) if a and b and math.gcd(a, b) == 1]
MARKER = 0.25  # a marker's radius, in the plot's units
CLEAR = 0.7
"""The least gap, or overlap, that is plain in a small plot."""
LEAST_DIFFERENCE = 8
"""Spots of the grid that two models must shade differently."""
MOST_REPAIRS = 12
_AROUND = [
    (MARKER * math.cos(turn * math.pi / 3), MARKER * math.sin(turn * math.pi / 3)) for turn in range(6)
]


def _plottable(samples: Samples) -> Samples:
    if min(len(of_class(samples, 1)), len(of_class(samples, -1))) < 2:
        raise ValueError("each class, 1 and -1, needs at least two points")
    if len({sample[:2] for sample in samples}) < len(samples):
        raise ValueError("two points lie on the same spot")
    return samples


Coordinate = Annotated[int, Field(ge=0, le=10)]
Plotted = Annotated[
    list[tuple[Coordinate, Coordinate, Literal[1, -1]]], Field(max_length=24), AfterValidator(_plottable)
]


def _sign(value: float) -> int:
    return 1 if value > 0 else -1


def is_clear_at(score: Score, x: float, y: float) -> bool:
    """Say whether a marker there lies wholly on one side of the boundary."""
    side = score(x, y) > 0
    return all((score(x + right, y + up) > 0) == side for right, up in _AROUND)


def _touched(samples: Samples, model: str) -> list[tuple[int, int]]:
    score = fitted(model, samples)
    if len(misclassified(samples, score)) < 2:
        raise Refusal("only the nearest neighbour fits the samples")
    # A vote's score is a difference of two distances, so it changes at most twice as fast as the point moves.
    near = [(x, y) for x, y, _ in samples if not model.endswith("-NN") or abs(score(x, y)) <= 2 * MARKER]
    return [spot for spot in near if not is_clear_at(score, *spot)]


def noisy_classes(rng: Random, count: int, models: list[str]) -> list[Sample]:
    """Split the plane by an arc and flip a few labels. Then move each point that a model's boundary touches."""
    centre = (rng.uniform(1, 9), rng.uniform(1, 9))
    radius = sorted(math.dist(spot, centre) for spot in SPOTS)[rng.randint(30, 45)]
    inside, flipped = rng.choice((1, -1)), rng.randint(2, count // 4 + 1)
    spots = rng.sample(SPOTS, count)
    for _ in range(MOST_REPAIRS):
        samples = sorted(
            (*spot, inside * _sign(radius - math.dist(spot, centre)) * (-1 if at < flipped else 1))
            for at, spot in enumerate(spots)
        )
        if abs(sum(label for *_, label in samples)) > count - 10:
            break
        touches = (_touched(samples, model) for model in MODELS if model in models and model != "1-NN")
        touched = next(filter(None, touches), [])
        if not touched:
            return samples
        for moved in touched:
            spots[spots.index(moved)] = rng.choice([spot for spot in SPOTS if spot not in spots])
    raise Refusal("no marker lies on a boundary")


def shows_its_kind(samples: Samples, model: str, candidates: list[str]) -> bool:
    """Say whether a model's plot has the marks of its kind, and differs plainly from every other candidate's."""
    score = fitted(model, samples)
    if model != "1-NN" and sum(is_clear_at(score, x, y) for x, y, _ in misclassified(samples, score)) < 2:
        return False
    shaded = [score(*spot) > 0 for spot in SPOTS]
    if model != f"{len(samples)}-NN" and not 12 <= sum(shaded) <= len(SPOTS) - 12:
        return False
    if model == "logistic":
        slopes = [abs(score(*step) - score(0, 0)) for step in ((1, 0), (0, 1))]
        if min(slopes) < 0.3 * max(slopes):
            return False
    others = (fitted(other, samples) for other in candidates if other != model)
    return all(
        sum((other(*spot) > 0) != side for spot, side in zip(SPOTS, shaded, strict=True)) >= LEAST_DIFFERENCE
        for other in others
    )


def telling_sample(samples: Samples, small: int, large: int) -> tuple[int, int, int] | None:
    """Find the sample at which two values of k disagree most clearly, with the label that the smaller gives."""
    few, many = (MODELS[f"{k}-NN"](samples) for k in (small, large))

    def disagreement(x: int, y: int) -> float:
        one, other = few(x, y), many(x, y)
        return min(abs(one), abs(other)) if one * other < 0 else 0

    clarity, x, y = max((disagreement(x, y), x, y) for x, y, _ in samples)
    return (x, y, _sign(few(x, y))) if clarity >= CLEAR else None


def _pattern(rng: Random, name: str) -> Score:
    (a, b), (u, v) = rng.choice(NORMALS), (rng.uniform(4, 6), rng.uniform(4, 6))
    axis, radius = rng.randrange(2), rng.uniform(2.4, 3.4)
    patterns: dict[str, Callable[[float, float], float]] = {
        "threshold": lambda x, y: (x - u, y - v)[axis],
        "line": lambda x, y: a * (x - u) + b * (y - v),
        "ring": lambda x, y: math.dist((x, y), CENTRE) - radius,
        "chequer": lambda x, y: (x - u) * (y - v),
        "stripe": lambda x, y: abs(a * (x - u) + b * (y - v)) / math.hypot(a, b) - 1.7,
    }
    return patterns[name]


def patterned(rng: Random, count: int, name: str) -> list[Sample]:
    """Draw a set that a line, and a circle, either plainly separates or plainly does not."""
    while True:
        score, side = _pattern(rng, name), rng.choice((1, -1))
        samples = [(x, y, side * _sign(score(x, y))) for x, y in sorted(rng.sample(SPOTS, count))]
        is_balanced = abs(sum(label for *_, label in samples)) <= 2
        if is_balanced and abs(radial_gap(samples)) >= CLEAR and abs(widest_street(samples).width) >= CLEAR:
            return samples


def around_street(rng: Random, count: int, on_margin: int) -> list[Sample]:
    """Put some points on the two edges of a street, and the others well behind them."""
    a, b = rng.choice([normal for normal in NORMALS if max(map(abs, normal)) <= 2] + [(1, 0), (0, 1)])
    length = math.hypot(a, b)
    middle, half = a * rng.randint(4, 6) + b * rng.randint(4, 6), round(length * rng.uniform(0.8, 2.2))
    scored = [(x, y, a * x + b * y - middle) for x, y in SPOTS]
    edge = [point for point in scored if abs(point[2]) == half]
    behind = [point for point in scored if abs(point[2]) >= half + CLEAR * length]
    if len(edge) < on_margin:
        raise Refusal("the margin has room for its points")
    chosen = rng.sample(edge, on_margin) + rng.sample(behind, count - on_margin)
    samples = [(x, y, _sign(score)) for x, y, score in sorted(chosen)]
    planted = (a, b, middle - half, middle + half)
    if abs(sum(label for *_, label in samples)) > 2 or widest_street(samples) != planted:
        raise Refusal("the planted street is the widest")
    return samples
