"""Train a hard-margin support vector machine by solving its dual, and classify a new point."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, product, starmap
from random import Random
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal
from examgen.authoring import labels as captions
from examgen.authoring.givens import check
from examgen.figures import Layer, Line, Marker, Plot, Points, numbered
from solvers.distances import square_root
from solvers.elimination import ELIMINATIONS, Elimination
from solvers.linear_algebra import apply, dot, transpose
from solvers.quadratic import spread
from solvers.svm import LARGEST_WRITTEN_GRAM, NEGATIVE, POSITIVE, Round, graph
from solvers.values import Kept, Matrix, Number, Vector, as_float

MOST_POINTS = 20
MOST_FEATURES = 8


class SvmOptions(Options):
    size: Literal[3, 4, 5, 6] | None = Field(
        None,
        description="Number of points: three when easy, four when standard, six when hard. "
        "Two are support vectors when easy, else three.",
    )
    story: Literal["machined-parts", "tea-tasting", "radio-signals"] | None = None

    @model_validator(mode="after")
    def _easy_is_small(self) -> Self:
        if self.difficulty == "easy" and (self.size or 0) > LARGEST_WRITTEN_GRAM:
            raise ValueError("an easy problem has three or four points")
        return self


def _class_label(typed: object) -> int:
    text = str(typed).strip().removesuffix(".0")
    if text not in ("1", POSITIVE, NEGATIVE):
        raise ValueError("a label is 1 or -1")
    return int(text)


class SvmGiven(Given):
    points: list[list[Exact]] = Field(min_length=2, max_length=MOST_POINTS)
    labels: list[Annotated[int, BeforeValidator(_class_label)]]
    query: list[Exact] = []
    story: str = ""

    @check
    def _sizes_agree(self) -> None:
        features = len(self.points[0])
        if not 1 <= features <= MOST_FEATURES or any(len(point) != features for point in self.points):
            raise ValueError(f"all points need the same number of coordinates, from 1 to {MOST_FEATURES}")
        if len(self.labels) != len(self.points):
            raise ValueError(f"there are {len(self.points)} points but {len(self.labels)} labels")
        if len(set(self.labels)) < 2:
            raise ValueError("the labels need both classes, 1 and -1")
        if self.query and len(self.query) != features:
            raise ValueError(f"the query needs {features} coordinate(s), as the points have")


problem = ProblemType(SvmGiven, SvmOptions, graph)

POINTS = {"easy": 3, "standard": 4, "hard": 6}
REACH = {"easy": 4, "standard": 4, "hard": 5}
WIDEST_GAP = 12  # between the classes' levels; it bounds the denominator of w, and its square that of α
Point = tuple[int, int]
_SHORT_STEPS = [(x, y) for x, y in product(range(-3, 4), repeat=2) if 0 < x * x + y * y <= 13]
# Between two support vectors. Each gives its own margin, and fractions of like length.
_SQUARED_MARGINS = (13, 17, 18, 26, 29, 34)
_SLANTED_STEPS = [(x, y) for x, y in product(range(-5, 6), repeat=2) if x * x + y * y in _SQUARED_MARGINS]


@cache
def _normal_between(first: Point, second: Point) -> Point | None:
    """A normal of the plane that has the origin and these two for its support vectors, if they suit."""
    edge = [second[0] - first[0], second[1] - first[1]]
    normal = edge[1], -edge[0]
    # Both have α > 0 when the foot of the perpendicular from the origin lies between them.
    balanced = dot(edge, [*first]) < 0 < dot(edge, [*second])
    return normal if balanced and all(normal) and 2 < _level(normal, first) <= WIDEST_GAP else None


def _level(normal: Point, point: Point) -> int:
    return normal[0] * point[0] + normal[1] * point[1]


@cache
def _grid(normal: Point, reach: int) -> list[tuple[int, Point]]:
    """Every point but the origin, after its level along the normal."""
    span = range(-reach, reach + 1)
    return [(_level(normal, (x, y)), (x, y)) for x in span for y in span if x or y]


@cache
def _places(normal: Point, low: int, high: int, reach: int) -> tuple[list[Point], list[Point], list[Point]]:
    """The points below the margin, those beyond it, and those that make a clear query."""
    grid, gap = _grid(normal, reach), high - low
    return (
        [point for level, point in grid if -6 * gap <= 6 * (level - low) <= -gap],
        [point for level, point in grid if gap <= 6 * (level - high) <= 6 * gap],
        [point for level, point in grid if gap <= abs(4 * level - 2 * (low + high)) <= 8 * gap],
    )


def _support(rng: Random, count: int) -> tuple[Point, list[Point]]:
    """A normal of the plane, and support vectors: the origin, and above it the other class's one or two."""
    if count == 2:
        step = rng.choice(_SLANTED_STEPS)
        return step, [(0, 0), step]
    while True:
        first, second = rng.sample(_SHORT_STEPS, 2)
        if normal := _normal_between(first, second):
            return normal, [(0, 0), first, second]


@problem.sampler
def sample(rng: Random, options: SvmOptions) -> SvmGiven:
    """Places the support vectors first, and the other points clear of the margin that they span."""
    normal, steps = _support(rng, 2 if options.difficulty == "easy" else 3)
    reach = REACH[options.difficulty]
    shift = [rng.randint(-reach - min(axis), reach - max(axis)) for axis in zip(*steps, strict=True)]
    support = [(x + shift[0], y + shift[1]) for x, y in steps]
    low, high = _level(normal, support[0]), _level(normal, support[1])
    below, beyond, unseen = _places(normal, low, high, reach)
    extra = (options.size or POINTS[options.difficulty]) - len(support)
    if min(len(below), len(beyond)) < extra:
        raise Refusal("there is room for the other points")
    points = support + rng.sample(below, extra - extra // 2) + rng.sample(beyond, extra // 2)
    rng.shuffle(points)
    sign = rng.choice((1, -1))
    labels = [sign if _level(normal, point) > low else -sign for point in points]
    used = set(points)
    query = rng.choice([point for point in unseen if point not in used])
    _require_plain_working(points, labels, support)
    return SvmGiven(points=points, labels=labels, query=query, story=options.story or "")


def _require_plain_working(points: list[Point], labels: list[int], support: list[Point]) -> None:
    """Refuse zeros in a Q that is written out, and a working that would start from another point."""
    products = starmap(_level, combinations_with_replacement(points, 2))
    if len(points) <= LARGEST_WRITTEN_GRAM and not all(products):
        raise Refusal("few products are zero")
    pairs = combinations(zip(points, labels, strict=True), 2)
    opposite = [(x, other) for (x, y), (other, label) in pairs if y != label]
    if not set(min(opposite, key=lambda pair: math.dist(*pair))) <= set(support):
        raise Refusal("the closest opposite pair are support vectors")


@problem.requires
def only_support_vectors_enter_the_working(rounds: list[Round], support_vectors: frozenset[int]) -> bool:
    return len(rounds) == len(support_vectors) - 1


@problem.parts
def parts(points: Matrix, alpha_unique: bool, query: Vector) -> list[Part]:
    """List the parts, without α where it has several right answers."""
    count = len(points)
    multipliers = [
        Part("alpha", 3.5 if count <= LARGEST_WRITTEN_GRAM else 5, columns=captions(r"\alpha_#", count)),
        Part("support_vectors", 0.5, choices=numbered(count)),
    ]
    return [
        *([Part("signed_gram", 2, exact=True)] if count <= LARGEST_WRITTEN_GRAM else []),
        *(multipliers if alpha_unique else []),
        Part("w", 1.5, columns=captions("w_#", len(points[0]))),
        Part("b", 0.5),
        Part("margin"),
        *([Part("dual_value", 0.5)] if count > LARGEST_WRITTEN_GRAM else []),
        *([Part("score", 0.5), Part("label", 0.5, choices=[POSITIVE, NEGATIVE])] if query else []),
    ]


def _add_routes(elimination: Elimination) -> None:
    @problem.route("alpha")
    def from_the_margin_equations(
        rounds: list[Round], signed_gram: Sequence[Vector], labels: list[int], kept: Kept
    ) -> Vector:
        """Each support vector has y f(x) = 1, and Σαy = 0. The unknowns are their α, then b."""
        members = rounds[-1].members
        matrix: Matrix = [[signed_gram[i][j] for j in members] + [labels[i]] for i in members]
        matrix.append([labels[j] for j in members] + [0])
        return spread(len(labels), members, elimination.solve(matrix, [1] * len(members) + [0], kept)[:-1])

    @problem.route("alpha")
    def derivatives_in_decimals(rounds: list[Round], labels: list[int], kept: Kept) -> Vector:
        last = rounds[-1]
        free = elimination.solve(
            last.reduced.hessian, [-as_float(entry) for entry in last.reduced.slope], kept
        )
        return spread(len(labels), last.members, [*free, dot(last.signs, free)])


for _elimination in ELIMINATIONS:
    _add_routes(_elimination)


@problem.route("b")
def from_any_support_vector(alpha: Vector, w: Vector, points: Matrix, labels: list[int]) -> Iterator[Number]:
    found = [y - dot(w, x) for entry, x, y in zip(alpha, points, labels, strict=True) if entry > 0]
    yield from found
    yield sum(found) / len(found)


@problem.route("dual_value")
def equal_at_the_optimum(
    alpha: Vector, squared_norm: Number, signed_gram: Sequence[Vector]
) -> Iterator[Number]:
    yield sum(alpha) - dot(alpha, apply(list(signed_gram), alpha)) / 2
    yield sum(alpha) / 2
    yield squared_norm / 2


@problem.route("margin")
def from_the_sum_of_alpha(alpha: Vector) -> Number:
    return 2 / square_root(sum(alpha))


@problem.mistake("signed_gram")
def unsigned_gram(points: Matrix) -> Matrix | None:
    return [apply(points, point) for point in points] if len(points) <= LARGEST_WRITTEN_GRAM else None


@problem.mistake("alpha")
def closest_pair_only(rounds: list[Round]) -> Vector | None:
    return rounds[0].alpha if len(rounds) > 1 else None


@problem.mistake("w")
def labels_left_out(alpha: Vector, points: Matrix) -> Vector:
    return apply(transpose(points), alpha)


@problem.mistake("b")
def b_from_other_point(alpha: Vector, w: Vector, points: Matrix, labels: list[int]) -> Number:
    others = (label - dot(w, x) for entry, x, label in zip(alpha, points, labels, strict=True) if not entry)
    return next(others, None)


@problem.mistake("margin")
def half_margin(norm: Number) -> Number:
    return 1 / norm


@problem.mistake("score")
def no_bias(w: Vector, query: Vector) -> Number:
    return dot(w, query) if query else None


@problem.figure
def plane(
    points: Matrix, labels: list[int], alpha: Vector, w: Vector, b: Number, query: Vector
) -> Plot | None:
    if len(w) != 2:
        return None
    layers: list[Layer] = [
        Line(w[0], w[1], b, "bold", "separating line"),
        Line(w[0], w[1], b - 1, "dashed", "margin"),
        Line(w[0], w[1], b + 1, "dashed"),
    ]
    for index, (point, label) in enumerate(zip(points, labels, strict=True)):
        marker: Marker = "dot" if label > 0 else "triangle"
        layers.append(Points([point], marker, ring=alpha[index] > 0, labels=[str(index + 1)]))
        if labels.index(label) == index:
            layers.append(Points([point], marker, legend="y = +1" if label > 0 else "y = −1"))
    if query:
        layers.append(Points([query], "star", legend="new point"))
    return Plot(layers, "feature 1", "feature 2", equal_aspect=True)
