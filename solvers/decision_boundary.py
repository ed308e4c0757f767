"""What can be read off a plot of two classes: who drew a boundary, what separates them, and what holds it."""

from fractions import Fraction

from solvers.activations import sigmoid
from solvers.choices import letter_of, letters_where
from solvers.distances import square_root
from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.plane_classifiers import Sample, Samples, fitted, misclassified, of_class
from solvers.separation import Street, least_depth, radial_gap, widest_street
from solvers.values import Number, Refusal, Vector

VOTES = (1, 3, 5, 7)
Line = tuple[int, int, int]
"""(w₁, w₂, b)"""

graph = Graph(branches=True)


# Which model drew each boundary


@graph.step
def drawn_by(models: list[str], candidates: list[str]) -> list[str]:
    return [letter_of(model, candidates) for model in models]


@graph.step
def wrong_samples(samples: Samples, models: list[str]) -> list[list[Sample]]:
    return [misclassified(samples, fitted(model, samples)) for model in models]


@graph.step
def errors(samples: Samples, models: list[str]) -> list[int]:
    return list(map(len, wrong_samples(samples, models)))


@graph.step
def tallies(samples: Samples, models: list[str]) -> list[int]:
    """The first model's true positives, false positives and false negatives."""
    wrong = wrong_samples(samples, models[:1])[0]
    missed = len(of_class(wrong, 1))
    return [len(of_class(samples, 1)) - missed, len(wrong) - missed, missed]


@graph.step
def rates(tallies: list[int]) -> Vector | None:
    """Precision and recall. A model that shades no sample has no precision."""
    hits, false_alarms, missed = tallies
    if not hits + false_alarms:
        return None
    return [Fraction(hits, hits + false_alarms), Fraction(hits, hits + missed)]


# The vote at one point


def _squared_distance(sample: Sample, query: tuple[int, int]) -> int:
    return (sample[0] - query[0]) ** 2 + (sample[1] - query[1]) ** 2


def tie_matters(samples: Samples, query: tuple[int, int]) -> bool:
    """Say whether, for some k, equally distant samples of both classes compete for the last place."""
    order = sorted((_squared_distance(sample, query), sample[2]) for sample in samples)
    shared = {order[k][0] for k in VOTES if k < len(order) and order[k - 1][0] == order[k][0]}
    return any((square, 1) in order and (square, -1) in order for square in shared)


@graph.step
def ranked(samples: Samples, query: tuple[int, int]) -> list[Sample]:
    order = sorted(samples, key=lambda sample: _squared_distance(sample, query))
    if not _squared_distance(order[0], query):
        raise Refusal("the query lies on a sample")
    if tie_matters(samples, query):
        raise Refusal("the query's votes depend on how a tie in distance is broken")
    return order[: VOTES[-1]]


@graph.step
def squares(ranked: list[Sample], query: tuple[int, int]) -> list[int]:
    return [_squared_distance(sample, query) for sample in ranked]


@graph.step
def positive_votes(ranked: list[Sample]) -> dict[int, int]:
    return {k: sum(label > 0 for *_, label in ranked[:k]) for k in VOTES}


@graph.step
def positive_for(positive_votes: dict[int, int]) -> frozenset[str]:
    return letters_where(2 * votes > k for k, votes in positive_votes.items())


@graph.step
def least_k(positive_votes: dict[int, int]) -> int | None:
    return next((k for k, votes in positive_votes.items() if 2 * votes > k), None)


@graph.step
def weighted_votes(ranked: list[Sample], squares: Vector) -> Vector:
    return [Fraction(label) / square for (*_, label), square in zip(ranked, squares, strict=True)]


@graph.step
def weighted_sum(weighted_votes: Vector) -> Number:
    return sum(weighted_votes)


# Separability


@graph.step
def by_line(sets: list[Samples]) -> frozenset[str]:
    return letters_where(widest_street(samples).width > 0 for samples in sets)


@graph.step
def by_circle(sets: list[Samples]) -> frozenset[str]:
    return letters_where(radial_gap(samples) > 0 for samples in sets)


@graph.step
def by_stump(sets: list[Samples]) -> frozenset[str]:
    return letters_where(least_depth(samples) == 1 for samples in sets)


@graph.step
def depth(sets: list[Samples], for_tree: int) -> int:
    return least_depth(sets[for_tree - 1])


# The region that given weights label positive


@graph.step
def intercepts(weights: Line) -> Vector:
    w1, w2, b = weights
    return [Fraction(-b, w1), Fraction(-b, w2)]


@graph.step
def region(weights: Line, regions: list[Line]) -> str:
    return letter_of(weights, regions)


@graph.step
def scores(weights: Line, probes: list[tuple[int, int]]) -> Vector:
    return [dot(list(weights), [*probe, 1]) for probe in probes]


@graph.step
def probability(scores: Vector) -> Number:
    return sigmoid(scores[0])


@graph.step
def norm(weights: Line) -> Number:
    return square_root(Fraction(weights[0] ** 2 + weights[1] ** 2))


@graph.step
def distance(scores: Vector, norm: Number) -> Number:
    return abs(scores[-1]) / norm


# The hard-margin SVM


@graph.step
def street(points: Samples) -> Street:
    if (widest := widest_street(points)).width <= 0:
        raise Refusal("the classes are not linearly separable")
    return widest


@graph.step
def boundary(street: Street) -> tuple[Number, ...]:
    """The middle of the street, with the positive class on its positive side."""
    return street.a, street.b, Fraction(-street.low - street.high, 2)


@graph.step
def on_margin(points: Samples, street: Street) -> frozenset[int]:
    a, b, *kerbs = street
    return frozenset(number for number, (x, y, _) in enumerate(points, 1) if a * x + b * y in kerbs)


@graph.step
def without(points: Samples, street: Street) -> dict[int, Street]:
    """The street that is left when each point on the margin is removed. No other point bounds it."""
    return {n: widest_street([*points[: n - 1], *points[n:]]) for n in sorted(on_margin(points, street))}


@graph.step
def movers(points: Samples, street: Street) -> frozenset[int]:
    """The points whose removal moves the boundary, which is the middle of the widest street."""
    return frozenset(n for n, new in without(points, street).items() if boundary(new) != boundary(street))


@graph.step
def scale(street: Street) -> Number:
    """The value of the boundary's equation at a positive point on the margin."""
    return Fraction(street.high - street.low, 2)


@graph.step
def canonical(boundary: tuple[Number, ...], scale: Number) -> Vector:
    return [coefficient / scale for coefficient in boundary]


@graph.step
def width(canonical: Vector) -> Number:
    return 2 / square_root(dot(canonical[:2], canonical[:2]))
