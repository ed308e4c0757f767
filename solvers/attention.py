"""Scaled dot-product attention, softmax(QKᵀ/√d)V. Each row of Q, K and V belongs to one token."""

from fractions import Fraction

from solvers.activations import exponential
from solvers.distances import square_root
from solvers.graph import Graph
from solvers.linear_algebra import product, transpose
from solvers.values import Matrix, Number, Refusal, Vector, entries

LARGEST_SCORE = 25  # its exponential still fits a calculator's display

graph = Graph()


@graph.step
def visible(Q: Matrix, K: Matrix, causal: bool) -> list[int]:
    """How many keys each query sees. Under a causal mask, the queries belong to the last tokens."""
    return list(range(len(K) - len(Q) + 1, len(K) + 1)) if causal else [len(K)] * len(Q)


@graph.step
def scores(Q: Matrix, K: Matrix) -> Matrix:
    return product(Q, transpose(K))


@graph.step
def scale(K: Matrix) -> Number:
    return 1 / square_root(Fraction(len(K[0])))


@graph.step
def scaled_scores(scores: Matrix, scale: Number) -> Matrix:
    return [[score * scale for score in row] for row in scores]


@graph.step
def exponentials(scaled_scores: Matrix, visible: list[int]) -> Matrix:
    """The exponential of each score that is visible."""
    seen = [row[:count] for row, count in zip(scaled_scores, visible, strict=True)]
    if max(map(abs, entries(seen))) > LARGEST_SCORE:
        raise Refusal(
            f"a scaled score lies outside ±{LARGEST_SCORE}, too far to work its exponential by hand"
        )
    return [list(map(exponential, row)) for row in seen]


@graph.step
def totals(exponentials: Matrix) -> Vector:
    return list(map(sum, exponentials))


@graph.step
def weights(exponentials: Matrix, totals: Vector, K: Matrix) -> Matrix:
    return [
        [entry / total for entry in row] + [Fraction(0)] * (len(K) - len(row))
        for row, total in zip(exponentials, totals, strict=True)
    ]


@graph.step
def output(weights: Matrix, V: Matrix) -> Matrix:
    return product(weights, V)
