"""The hard-margin support vector machine, through its dual.

Maximise W(α) = Σαᵢ − ½αᵀQα subject to Σαᵢyᵢ = 0 and α ≥ 0, where Qᵢⱼ = yᵢyⱼxᵢ·xⱼ. As on paper, only a working
set of points has α > 0: it starts as the closest opposite pair, gains the point that is furthest inside the
margin, and loses a point whose α would turn negative. W rises at each round, so no set comes back.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

from solvers.distances import square_root
from solvers.graph import Graph
from solvers.integers import as_fractions, as_integers
from solvers.linear_algebra import apply, dot, transpose
from solvers.polynomial import Polynomial
from solvers.quadratic import Quadratic, affine, spread, submatrix
from solvers.row_reduction import solutions_of
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import total

ROUNDS_PER_POINT = 8  # a student's Q may be no Gram matrix, and then the search can cycle
LARGEST_WRITTEN_GRAM = 4
POSITIVE, NEGATIVE = "+1", "-1"

graph = Graph()


@dataclass
class Round:
    """The dual on one working set. Points are indexed from 0."""

    members: list[int]
    signs: list[int]
    """The equality gives the last member's α as the others' times these."""
    reduced: Quadratic
    """W in the other members' α."""
    stationary: Vector | None
    """Where the derivatives vanish, if anywhere."""
    direction: Vector
    """From the last round's α, the way in which W rises."""
    alpha: Vector
    leaving: list[int]
    check: "MarginCheck | None" = None

    @property
    def names(self) -> list[str]:
        return [f"alpha{index + 1}" for index in self.members[:-1]]

    @property
    def eliminated(self) -> Polynomial:
        return affine(self.names, self.signs)

    def unreduced(self, Q: Matrix) -> Polynomial:
        """W in all the members' α."""
        hessian = [[-entry for entry in row] for row in submatrix(Q, self.members)]
        return Quadratic(hessian, [1] * len(hessian)).polynomial([f"alpha{i + 1}" for i in self.members])

    def plain(self) -> dict[str, Any]:
        return {"points": [index + 1 for index in self.members], "alpha": self.alpha}


@dataclass
class MarginCheck:
    """yᵢf(xᵢ) = (Qα)ᵢ + yᵢb at every point, with b from the point `anchor`."""

    pulls: Vector
    anchor: int
    b: Number
    margins: Vector
    entering: int | None


def _first_support_vector(alpha: Vector) -> int:
    for index, entry in enumerate(alpha):
        if entry > 0:
            return index
    raise Refusal("no point has α > 0")


def _maximise_on(members: list[int], start: Vector, Q: Matrix, y: list[int]) -> Round:
    """Eliminate one α by the equality, set the derivatives to zero, and stop at the boundary α ≥ 0."""
    *free, last = members
    signs = [-y[last] * y[i] for i in free]
    pairs = list(zip(free, signs, strict=True))
    hessian = [
        [-(Q[i][j] + t * Q[i][last] + s * Q[last][j] + s * t * Q[last][last]) for j, t in pairs]
        for i, s in pairs
    ]
    reduced = Quadratic(hessian, [1 + sign for sign in signs])

    def in_full(values: Vector) -> Vector:
        return spread(len(y), members, [*values, dot(signs, values)])

    point, flat_directions = solutions_of(hessian, [-entry for entry in reduced.slope])
    if point is None:
        stationary, direction = None, in_full(flat_directions[0])
        direction = direction if sum(direction) > 0 else [-entry for entry in direction]
    else:
        stationary = in_full(point)
        direction = [new - old for new, old in zip(stationary, start, strict=True)]
        if min(stationary) >= 0:
            return Round(members, signs, reduced, stationary, direction, stationary, [])
    if min(direction) >= 0:
        raise Refusal("the two classes are not linearly separable, so the dual is unbounded")
    length = min(-old / change for old, change in zip(start, direction, strict=True) if change < 0)
    alpha = [old + length * change for old, change in zip(start, direction, strict=True)]
    return Round(members, signs, reduced, stationary, direction, alpha, [i for i in members if not alpha[i]])


def _check(alpha: Vector, Q: Matrix, y: list[int]) -> MarginCheck:
    pulls, anchor = apply(Q, alpha), _first_support_vector(alpha)
    b = y[anchor] * (1 - pulls[anchor])
    margins = [pull + b if label > 0 else pull - b for pull, label in zip(pulls, y, strict=True)]
    worst = min(range(len(y)), key=margins.__getitem__)
    return MarginCheck(pulls, anchor, b, margins, worst if margins[worst] < 1 else None)


@graph.step
def signed_points(points: Matrix, labels: list[int]) -> Matrix:
    return [[entry if y > 0 else -entry for entry in point] for point, y in zip(points, labels, strict=True)]


@graph.step
def signed_gram(points: Matrix, labels: list[int]) -> Sequence[Vector]:
    """Q. A large Q is a tuple, which makes it a trace: no one writes all of it down, so it is never rounded."""
    rows = signed_points(as_integers(points), labels)
    Q: Matrix = as_fractions([apply(rows, row) for row in rows])
    return Q if len(Q) <= LARGEST_WRITTEN_GRAM else tuple(Q)


@graph.step
def rounds(signed_gram: Sequence[Vector], labels: list[int]) -> list[Round]:
    indices = range(len(labels))
    Q = as_integers(list(signed_gram))
    if transpose(Q) != Q:  # a student's slip; W sees only the symmetric part
        Q = [[(signed_gram[i][j] + signed_gram[j][i]) / 2 for j in indices] for i in indices]
    opposite = ((i, j) for i, j in combinations(indices, 2) if labels[i] != labels[j])
    _, *members = min((Q[i][i] + Q[j][j] + 2 * Q[i][j], i, j) for i, j in opposite)
    alpha: Vector = [Fraction(0)] * len(labels)
    done = []
    for _ in range(ROUNDS_PER_POINT * len(labels)):
        done.append(latest := _maximise_on(members, alpha, Q, labels))
        alpha = latest.alpha
        members = [i for i in members if alpha[i]]
        if not latest.leaving:
            latest.check = _check(alpha, Q, labels)
            if latest.check.entering is None:
                return done
            members = sorted([*members, latest.check.entering])
    raise Refusal(f"the dual is not solved in {len(done)} rounds")


@graph.step
def alpha(rounds: list[Round]) -> Vector:
    return rounds[-1].alpha


@graph.step
def alpha_unique(rounds: list[Round], signed_points: Matrix, labels: list[int]) -> bool:
    """Whether only one α is optimal.

    The optimal α form a polytope on the points of the margin. It is a point if it has no second corner.
    """
    last = rounds[-1]
    assert last.check
    tight = [i for i, margin in enumerate(last.check.margins) if margin == 1]
    if all(last.alpha[i] for i in tight):
        return True
    columns = [[*point, label] for point, label in zip(signed_points, labels, strict=True)]
    target = apply(transpose(columns), last.alpha)
    rank = len(tight) - len(solutions_of(transpose([columns[i] for i in tight]), target).directions)
    for corner in combinations(tight, rank):
        point = solutions_of(transpose([columns[i] for i in corner]), target).point
        if point and min(point) >= 0 and spread(len(labels), corner, point) != last.alpha:
            return False
    return True


@graph.step
def support_vectors(alpha: Vector) -> frozenset[int]:
    return frozenset(number for number, entry in enumerate(alpha, 1) if entry > 0)


@graph.step
def weighted_points(alpha: Vector, signed_points: Matrix) -> Matrix:
    return [[factor * entry for entry in point] for factor, point in zip(alpha, signed_points, strict=True)]


@graph.step
def w(weighted_points: Matrix) -> Vector:
    return [total(column) for column in transpose(weighted_points)]


@graph.step
def b(alpha: Vector, w: Vector, points: Matrix, labels: list[int]) -> Number:
    """The bias, from the first point with α > 0, since only such a point is sure to lie on the margin."""
    anchor = _first_support_vector(alpha)
    return labels[anchor] - dot(w, points[anchor])


@graph.step
def squared_norm(w: Vector) -> Number:
    return dot(w, w)


@graph.step
def norm(squared_norm: Number) -> Number:
    return square_root(squared_norm)


@graph.step
def margin(norm: Number) -> Number:
    return 2 / norm


@graph.step
def dual_value(alpha: Vector, squared_norm: Number) -> Number:
    """W(α), using αᵀQα = ‖w‖²."""
    return sum(alpha) - squared_norm / 2


@graph.step
def score(w: Vector, b: Number, query: Vector) -> Number:
    return dot(w, query) + b if query else None


@graph.step
def label(score: Number) -> str | None:
    if score is None:
        return None
    return POSITIVE if score >= 0 else NEGATIVE
