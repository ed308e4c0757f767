"""Work k-fold or leave-one-out cross-validation by hand, count the fits of a search, or choose a model by it."""

import math
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Annotated, Any, Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, exact, labels
from examgen.authoring.contract import DIFFICULTIES
from examgen.authoring.givens import check
from examgen.figures import Plot, numbered
from examgen.problems._boundary_data import SPOTS, Plotted
from examgen.problems._boundary_figures import two_classes
from examgen.problems._numbers import Real, Rows
from solvers import cross_validation as solver
from solvers.plane_classifiers import Samples
from solvers.values import Kept, Matrix, Number, Vector

Task = Literal["k-fold", "leave-one-out", "fits", "choice"]
NEEDS = {
    "k-fold": ("pairs", "folds"),
    "leave-one-out": ("points",),
    "fits": ("size", "grid", "inner", "outer", "budget", "selection"),
    "choice": ("penalties", "errors"),
}
Count = Annotated[int, Field(ge=2, le=10**7)]
CLEAR_VOTE = 0.3
"""The least difference in distance that may decide a vote, in the plot's units."""


class ValidationOptions(Options):
    task: Task = Field(
        "k-fold",
        description="Compare two regressions; leave one out for nearest neighbours on a plot; "
        "count the fits of searches; or choose λ from a table of errors.",
    )


class ValidationGiven(Given):
    task: Task = "k-fold"
    pairs: Rows | None = Field(None, max_length=24)
    """Rows of x and y. Each fold is a run of them."""
    folds: Count | None = None
    points: Plotted | None = None
    size: Count | None = None
    grid: tuple[Count, Count] | None = None
    inner: Count | None = None
    outer: Count | None = None
    budget: Count | None = None
    selection: tuple[Annotated[int, Field(le=10**4)], Annotated[int, Field(ge=1, le=20)]] | None = None
    """The features to choose from, and how many are chosen."""
    penalties: list[Real] | None = Field(None, min_length=2, max_length=10)
    errors: Rows | None = None

    @check
    def _fits_its_task(self) -> None:
        self.require_only(self.task, *NEEDS[self.task])
        if self.pairs and self.folds and (len(self.pairs[0]) != 2 or len(self.pairs) % self.folds):
            raise ValueError("the pairs must be rows of x and y, which the folds share equally")
        if self.size and self.inner and self.size % self.inner:
            raise ValueError("the inner folds must share the samples equally")
        if self.selection and self.selection[1] > self.selection[0]:
            raise ValueError("selection cannot choose more features than there are")
        if (
            self.grid
            and self.budget
            and self.outer
            and solver.most_folds(self.budget, self.outer, solver.settings(self.grid)) < 2
        ):
            raise ValueError("the budget does not allow even two inner folds")
        if self.errors and self.penalties:
            if len(self.errors) != len(self.penalties) or self.penalties != sorted(set(self.penalties)):
                raise ValueError("the penalties must rise, and each needs one row of errors")
            if len(self.errors[0]) not in solver.T_QUANTILES:
                raise ValueError(f"the errors need 2 to {max(solver.T_QUANTILES)} folds")


problem = ProblemType(ValidationGiven, ValidationOptions, solver.graph)


def _k_fold(rng: Random, level: int) -> dict[str, Any]:
    """Draw data that lie between the two models. The winner is drawn first, so that each wins as often."""
    count, folds = ((4, 4), (6, 3), (8, 4))[level]
    winner = rng.choice(solver.MODELS)
    while True:
        xs = rng.sample(range(1, count + 3), count)
        slope, intercept = rng.uniform(0.3, 1.3), rng.uniform(2, 7)
        pairs = [
            [Fraction(x), Fraction(max(1, round(intercept + slope * x + rng.gauss(0, 1.5))))] for x in xs
        ]
        given = {"pairs": pairs, "folds": folds}
        if problem.solve(ValidationGiven(**given))["chosen"] == winner:
            return given


def _leave_one_out(rng: Random, level: int) -> dict[str, Any]:
    """Draw points with clear votes. The better k is drawn first, so that each wins as often."""
    winner = rng.choice(solver.KS)
    while True:
        with suppress(Refusal):
            points = _clear_points(rng, (7, 10, 13)[level])
            missed = solver.missed1(points), solver.missed3(points)
            if _each_k_misses_a_few(*missed, points) and solver.best_k(list(map(len, missed))) == str(winner):
                return {"points": points}


def _clear_points(rng: Random, count: int) -> Samples:
    """Move one point at a time until every vote is clear."""
    spots, axis = rng.sample(SPOTS, count), rng.randrange(2)
    order = sorted(spots, key=lambda spot: spot[axis] + rng.gauss(0, 2))
    points = sorted((x, y, 1 if at < count / 2 else -1) for at, (x, y) in enumerate(order))
    for _ in range(40):
        unclear = [
            at for k in solver.KS for at, m in enumerate(solver.margins(points, k)) if abs(m) < CLEAR_VOTE
        ]
        if not unclear:
            return points
        spots = [spot for spot in SPOTS if all(spot != point[:2] for point in points)]
        points[unclear[0]] = (*rng.choice(spots), points[unclear[0]][2])
        points.sort()
    raise Refusal("every vote is clear")


def _fits(rng: Random, level: int) -> dict[str, Any]:
    grid, (inner, outer) = rng.sample(range(3, 7 + 3 * level), 2), rng.sample((3, 4, 5, 6, 8, 10), 2)
    return {
        "size": inner * rng.randrange(20, 200, 5),
        "grid": grid,
        "inner": inner,
        "outer": outer,
        "budget": 50 * math.ceil(outer * (math.prod(grid) * rng.uniform(3, 20) + 1) / 50),
        "selection": (rng.randint(8, 30), 2 + level),
    }


def _choice(rng: Random, level: int) -> dict[str, Any]:
    rows, folds = ((4, 4), (5, 5), (6, 5))[level]
    base, lowest = rng.randint(14, 40), rng.randrange(rows - 1)
    centres = [base + rng.uniform(0.8, 1.6) * abs(row - lowest) for row in range(rows)]
    return {
        "penalties": list(map(exact, ["0.001", "0.01", "0.1", "1", "10", "100"][-rows:])),
        "errors": [[round(centre + rng.gauss(0, 3)) for _ in range(folds)] for centre in centres],
    }


SAMPLERS = dict(zip(NEEDS, (_k_fold, _leave_one_out, _fits, _choice), strict=True))


@problem.sampler
def sample(rng: Random, options: ValidationOptions) -> ValidationGiven:
    level = DIFFICULTIES.index(options.difficulty)
    return ValidationGiven(task=options.task, **SAMPLERS[options.task](rng, level))


@problem.requires
def one_model_clearly_wins(estimates: Vector, constant_errors: Vector, line_errors: Vector) -> bool:
    return bool(min(estimates) < 0.9 * max(estimates) and min(*constant_errors, *line_errors) > 0.3)


def _each_k_misses_a_few(missed1: frozenset[int], missed3: frozenset[int], points: Samples) -> bool:
    return len(missed1) != len(missed3) and all(2 <= len(m) <= len(points) * 0.6 for m in (missed1, missed3))


@problem.requires
def the_choices_are_clear(means: Vector, limit: Number, standard_error: Number) -> bool:
    return means.count(min(means)) == 1 and standard_error > 0.5 and all(abs(m - limit) > 0.1 for m in means)


@problem.parts
def parts(task: str, folds: Any, points: Any, penalties: Any) -> list[Part]:
    if task == "k-fold":
        each = labels("F_#", folds)
        return [
            Part("constants", 1.5, columns=each),
            Part("constant_errors", 2, columns=each),
            Part("slopes", 2, columns=each),
            Part("line_errors", 2, columns=each),
            Part("estimates", columns=solver.MODELS),
            Part("chosen", 0.5, choices=solver.MODELS),
            Part("refitted"),
        ]
    if task == "leave-one-out":
        numbers = numbered(len(points))
        return [
            *(Part(f"missed{k}", 4, choices=numbers, standalone=True) for k in solver.KS),
            Part("error_rates", 1.5, columns=[Markup(f"$k = {k}$") for k in solver.KS]),
            Part("best_k", 0.5, choices=list(map(str, solver.KS))),
        ]
    if task == "fits":
        counts = ("search_fits", "leave_one_out_fits", "nested_fits", "most_folds", "forward_fits")
        return [Part("training_size"), *(Part(name, 2 if name in counts[2:] else 1.5) for name in counts)]
    texts = [Markup(rf"$\lambda = {float(penalty):g}$") for penalty in penalties]
    return [
        Part("means", 3, columns=[Markup(f"${float(penalty):g}$") for penalty in penalties]),
        Part("best", texts=texts),
        Part("standard_error", 3),
        Part("interval", 1.5, columns=["lower", "upper"]),
        Part("simplest", 1.5, texts=texts),
    ]


@problem.route("line_errors")
def each_prediction_rounded(held_out: list[Matrix], slopes: Vector, kept: Kept) -> Vector:
    pairs = zip(held_out, slopes, strict=True)
    return [sum(kept((y - kept(w * x)) ** 2) for x, y in fold) / len(fold) for fold, w in pairs]


@problem.route("line_errors")
def predicted_from_exact_slopes(held_out: list[Matrix], sums: Matrix, kept: Kept) -> Vector:
    """A student may write the slopes as decimals, yet go on with the fractions."""
    return each_prediction_rounded(held_out, solver.slopes(sums), kept)


@problem.route("standard_error")
def from_the_standard_deviation(squares: Vector, kept: Kept) -> Number:
    return kept(math.sqrt(sum(squares) / (len(squares) - 1))) / kept(math.sqrt(len(squares)))


@problem.mistake("constants")
def constant_saw_the_fold(pairs: Matrix, folds: int) -> Vector:
    return [solver.fitted_constant(pairs)] * folds


@problem.mistake("sums")
def trained_on_the_fold(held_out: list[Matrix]) -> Matrix:
    return solver.sums(held_out)


@problem.mistake("constant_errors")
def summed_not_averaged(constant_errors: Vector, held_out: list[Matrix]) -> Vector | None:
    size = len(held_out[0])
    return [error * size for error in constant_errors] if size > 1 else None


@problem.mistake("error_rates")
def accuracy(error_rates: Vector) -> Vector:
    return [1 - rate for rate in error_rates]


@problem.mistake("missed3")
def voted_for_itself(points: Samples, voters: list[tuple[int, ...]]) -> frozenset[int]:
    pairs = enumerate(zip(points, voters, strict=True), 1)
    return frozenset(n for n, (point, near) in pairs if all(points[v - 1][2] != point[2] for v in near[:2]))


@problem.mistake("settings")
def grid_added(grid: tuple[int, int]) -> int:
    return sum(grid)


@problem.mistake("search_fits")
def last_fit_left_out(search_fits: int) -> int:
    return search_fits - 1


@problem.mistake("standard_error")
def standard_deviation(standard_error: Number, squares: Vector) -> Number:
    return standard_error * math.sqrt(len(squares))


@problem.mistake("standard_error")
def divided_by_the_folds(squares: Vector) -> Number:
    return math.sqrt(sum(squares)) / len(squares)


@problem.figure
def numbered_points(points: Samples) -> Plot:
    return two_classes([], points, small=False, with_numbers=True)
