"""Cross-validation by hand: its error, the number of fits that it takes, and the model that it chooses."""

from fractions import Fraction

from solvers.choices import letter_of
from solvers.distances import square_root
from solvers.graph import Graph
from solvers.linear_algebra import dot
from solvers.plane_classifiers import Samples, nearest_neighbours
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import mean

MODELS = ["constant", "line"]
KS = (1, 3)
T_QUANTILES = {
    2: "12.706",
    3: "4.303",
    4: "3.182",
    5: "2.776",
    6: "2.571",
    7: "2.447",
    8: "2.365",
    9: "2.306",
    10: "2.262",
}
"""For so many folds, the 97.5% point of Student's t with one degree of freedom fewer."""

graph = Graph(branches=True)


# k-fold cross-validation of a constant, y = c, and of a line through the origin, y = wx


def fitted_constant(rows: Matrix) -> Number:
    return mean([y for _, y in rows])


def slope_sums(rows: Matrix) -> Vector:
    """Σxy and Σx², whose ratio is the least-squares slope."""
    xs, ys = map(list, zip(*rows, strict=True))
    if not any(xs):
        raise Refusal("a training set has only x = 0, so it fixes no slope")
    return [dot(xs, ys), dot(xs, xs)]


@graph.step
def held_out(pairs: Matrix, folds: int) -> list[Matrix]:
    size = len(pairs) // folds
    return [pairs[start : start + size] for start in range(0, len(pairs), size)]


@graph.step
def kept_in(held_out: list[Matrix]) -> list[Matrix]:
    return [
        [row for fold in held_out[:at] + held_out[at + 1 :] for row in fold] for at in range(len(held_out))
    ]


@graph.step
def constants(kept_in: list[Matrix]) -> Vector:
    return list(map(fitted_constant, kept_in))


@graph.step
def sums(kept_in: list[Matrix]) -> Matrix:
    return list(map(slope_sums, kept_in))


@graph.step
def slopes(sums: Matrix) -> Vector:
    return [xy / xx for xy, xx in sums]


@graph.step
def constant_errors(held_out: list[Matrix], constants: Vector) -> Vector:
    return [mean([(y - c) ** 2 for _, y in fold]) for fold, c in zip(held_out, constants, strict=True)]


@graph.step
def line_errors(held_out: list[Matrix], slopes: Vector) -> Vector:
    return [mean([(y - w * x) ** 2 for x, y in fold]) for fold, w in zip(held_out, slopes, strict=True)]


@graph.step
def estimates(constant_errors: Vector, line_errors: Vector) -> Vector:
    return [mean(constant_errors), mean(line_errors)]


@graph.step
def chosen(estimates: Vector) -> str:
    """The model with the lower estimate. A tie goes to the constant."""
    return MODELS[estimates.index(min(estimates))]


@graph.step
def all_sums(pairs: Matrix) -> Vector:
    return slope_sums(pairs)


@graph.step
def refitted(chosen: str, pairs: Matrix, all_sums: Vector) -> Number:
    return fitted_constant(pairs) if chosen == "constant" else all_sums[0] / all_sums[1]


# Leave-one-out for nearest neighbours


def margins(points: Samples, k: int) -> list[float]:
    """For each point, how clearly the vote of the others gets it right. An error is negative."""
    return [
        label * nearest_neighbours([*points[:at], *points[at + 1 :]], k)(x, y)
        for at, (x, y, label) in enumerate(points)
    ]


def _missed(points: Samples, k: int) -> frozenset[int]:
    if 0 in (found := margins(points, k)):
        raise Refusal(f"with k = {k}, the vote on point {found.index(0) + 1} depends on a tie in distance")
    return frozenset(number for number, margin in enumerate(found, 1) if margin < 0)


@graph.step
def voters(points: Samples) -> list[tuple[int, ...]]:
    """The numbers of each point's nearest others."""
    found = []
    for x, y, _ in points:
        order = sorted(((x - u) ** 2 + (y - v) ** 2, number) for number, (u, v, _) in enumerate(points, 1))
        found.append(tuple(number for _, number in order[1 : KS[-1] + 1]))
    return found


@graph.step
def missed1(points: Samples) -> frozenset[int]:
    return _missed(points, 1)


@graph.step
def missed3(points: Samples) -> frozenset[int]:
    return _missed(points, 3)


@graph.step
def error_rates(missed1: frozenset[int], missed3: frozenset[int], points: Samples) -> Vector:
    return [Fraction(len(missed), len(points)) for missed in (missed1, missed3)]


@graph.step
def best_k(error_rates: Vector) -> str:
    """The k with the lower error rate. A tie goes to the larger k."""
    return str(KS[1] if error_rates[1] <= error_rates[0] else KS[0])


# The number of fits. Each search ends with one more, on all the data that it was given.


@graph.step
def settings(grid: tuple[int, int]) -> int:
    return grid[0] * grid[1]


@graph.step
def training_size(size: int, inner: int) -> int:
    return size - size // inner


@graph.step
def search_fits(settings: int, inner: int) -> int:
    return settings * inner + 1


@graph.step
def leave_one_out_fits(settings: int, size: int) -> int:
    return settings * size + 1


@graph.step
def nested_fits(search_fits: int, outer: int) -> int:
    return outer * search_fits


@graph.step
def most_folds(budget: int, outer: int, settings: int) -> int:
    return (budget // outer - 1) // settings


@graph.step
def subsets(selection: tuple[int, int]) -> tuple[int, ...]:
    """How many subsets each round of forward selection tries: one for each feature not yet chosen."""
    features, rounds = selection
    return tuple(range(features, features - rounds, -1))


@graph.step
def forward_fits(subsets: tuple[int, ...], inner: int) -> int:
    return sum(subsets) * inner + 1


# Choosing from a table of errors, with a row for each λ in rising order and a column for each fold


@graph.step
def means(errors: Matrix) -> Vector:
    return list(map(mean, errors))


@graph.step
def best_row(means: Vector) -> int:
    """The row with the lowest mean. A tie goes to the larger λ."""
    return max(row for row, average in enumerate(means) if average == min(means))


@graph.step
def best(best_row: int, penalties: Vector) -> str:
    return letter_of(penalties[best_row], penalties)


@graph.step
def squares(errors: Matrix, means: Vector, best_row: int) -> Vector:
    return [(error - means[best_row]) ** 2 for error in errors[best_row]]


@graph.step
def standard_error(squares: Vector) -> Number:
    return square_root(sum(squares) / (len(squares) - 1) / len(squares))


@graph.step
def quantile(errors: Matrix) -> Number:
    return Fraction(T_QUANTILES[len(errors[0])])


@graph.step
def interval(means: Vector, standard_error: Number, quantile: Number) -> Vector:
    return [min(means) + side * quantile * standard_error for side in (-1, 1)]


@graph.step
def limit(means: Vector, standard_error: Number) -> Number:
    return min(means) + standard_error


@graph.step
def simplest(means: Vector, limit: Number, penalties: Vector) -> str:
    within = (penalty for penalty, average in zip(penalties, means, strict=True) if average <= limit)
    return letter_of(max(within), penalties)
