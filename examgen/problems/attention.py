"""Score queries against keys, turn the scaled scores into weights by softmax, and mix the values."""

import math
from fractions import Fraction
from random import Random

from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from examgen.figures import Grid, subscripted
from examgen.problems._numbers import Rows
from solvers.attention import graph
from solvers.linear_algebra import apply, transpose
from solvers.values import Matrix, Number, entries

MOST_TOKENS = 8
MOST_COLUMNS = 8


class AttentionOptions(Options):
    causal: bool = Field(False, description="Mask each query from the keys of later tokens.")


class AttentionGiven(Given):
    Q: Rows
    K: Rows
    V: Rows
    causal: bool = False

    @check
    def _shapes_fit(self) -> None:
        for name, matrix in (("Q", self.Q), ("K", self.K), ("V", self.V)):
            if len(matrix) > MOST_TOKENS or len(matrix[0]) > MOST_COLUMNS:
                raise ValueError(f"{name} may have at most {MOST_TOKENS} rows and {MOST_COLUMNS} columns")
        if len(self.Q[0]) != len(self.K[0]):
            raise ValueError("Q and K need the same number of columns")
        if len(self.K) != len(self.V):
            raise ValueError("K and V need the same number of rows")
        if self.causal and len(self.Q) > len(self.K):
            raise ValueError("a causal mask needs at least as many keys as queries")


problem = ProblemType(AttentionGiven, AttentionOptions, graph)

QUERIES_KEYS_DIMENSION = {"easy": (2, 2, 4), "standard": (2, 3, 3), "hard": (3, 3, 3)}
COMPONENTS = [-2, -1, -1, 0, 1, 1, 2, 2, 3]
VALUE_COLUMNS = 2
LARGEST_DRAWN_SCORE = 3  # once scaled, so that no weight is negligible
KEYS_TRIED = 30


@problem.sampler
def sample(rng: Random, options: AttentionOptions) -> AttentionGiven:
    queries, count, dimension = QUERIES_KEYS_DIMENSION[options.difficulty]
    if options.causal:
        count = queries + 1  # so that even the first query has two keys to weigh
    Q = [rng.sample(COMPONENTS, dimension) for _ in range(queries)]
    largest = LARGEST_DRAWN_SCORE * math.sqrt(dimension)
    K: Matrix = []
    for _ in range(KEYS_TRIED):
        key = rng.sample(COMPONENTS, dimension)
        scores = apply(Q, key)
        if all(0 < abs(s) <= largest and s not in apply(K, q) for q, s in zip(Q, scores, strict=True)):
            K.append(key)
        if len(K) == count:
            V = transpose([rng.sample(range(1, 10), count) for _ in range(VALUE_COLUMNS)])
            return AttentionGiven(Q=Q, K=K, V=V, causal=options.causal)
    raise Refusal("the scores are moderate, different and not zero")


@problem.requires
def few_scores_are_ones(scores: Matrix, scaled_scores: Matrix) -> bool:
    return entries(scores + scaled_scores).count(1) < len(scores)


@problem.requires
def no_query_repeats_or_mirrors_another(scores: Matrix) -> bool:
    return len({tuple(abs(score - row[0]) for score in row) for row in scores}) == len(scores)


@problem.requires
def no_weight_is_negligible(weights: Matrix) -> bool:
    return all(weight > 0.02 for weight in entries(weights) if weight)


@problem.requires
def last_weights_follow_from_the_others(weights: Matrix, visible: list[int]) -> bool:
    """Under 0.1 a weight needs a fifth decimal, which 1 minus the other weights does not give."""
    return all(row[count - 1] > 0.1 for row, count in zip(weights, visible, strict=True))


@problem.parts
def parts(Q: Matrix, K: Matrix) -> list[Part]:
    queries, keys = labels("q_#", len(Q)), labels("k_#", len(K))
    return [
        Part("scores", 2.5, queries, keys, exact=True),
        Part("scaled_scores", 1, queries, keys),
        Part("weights", 4, queries, keys),
        Part("output", 2.5, queries),
    ]


@problem.mistake("scale")
def not_scaled(scale: Number) -> Number | None:
    return None if scale == 1 else Fraction(1)


@problem.mistake("scale")
def no_square_root(K: Matrix) -> Number:
    return Fraction(1, len(K[0]))


@problem.mistake("weights")
def softmax_by_column(exponentials: Matrix, causal: bool) -> Matrix | None:
    if causal:
        return None
    return transpose([[entry / sum(column) for entry in column] for column in transpose(exponentials)])


@problem.mistake("visible")
def mask_ignored(Q: Matrix, K: Matrix, causal: bool) -> list[int] | None:
    return [len(K)] * len(Q) if causal else None


@problem.figure
def heat_map(weights: Matrix) -> Grid:
    return Grid(
        [[f"{float(weight):.2f}" for weight in row] for row in weights],
        shades=weights,
        row_labels=[subscripted("q", index + 1) for index in range(len(weights))],
        column_labels=[subscripted("k", index + 1) for index in range(len(weights[0]))],
    )
