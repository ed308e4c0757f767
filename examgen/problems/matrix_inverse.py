"""Invert a matrix by its adjugate, by row reduction or by undetermined coefficients, and solve Ax = b."""

from collections.abc import Iterator
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from solvers.elimination import ELIMINATIONS, swept
from solvers.linear_algebra import adjugate_of, apply, determinant, transpose
from solvers.matrix_inverse import ADJUGATE, COEFFICIENTS, ROW_REDUCTION, graph, open_columns
from solvers.row_reduction import Stage
from solvers.values import Kept, Matrix, Number, Vector, each, entries

LARGEST_SIZE = 5

Method = Literal["adjugate", "row-reduction", "undetermined-coefficients"]


class InverseOptions(Options):
    size: Literal[2, 3] | None = Field(None, description="Rows and columns: two when easy, else three.")
    method: Method = Field("adjugate", description="The method that the parts and the solution follow.")


class InverseGiven(Given):
    matrix: list[list[Exact]] = Field(min_length=2, max_length=LARGEST_SIZE)
    b: list[Exact] = []
    method: Method = "adjugate"

    @check
    def _is_square(self) -> None:
        size = len(self.matrix)
        if any(len(row) != size for row in self.matrix):
            raise ValueError(f"the matrix must be square: each of its {size} rows needs {size} entries")
        if self.b and len(self.b) != size:
            raise ValueError(f"b needs {size} entries, one per row")


problem = ProblemType(InverseGiven, InverseOptions, graph)

# By difficulty and size.
LARGEST_ENTRY = {"easy": {2: 9, 3: 3}, "standard": {2: 12, 3: 4}, "hard": {2: 19, 3: 7}}
DETERMINANTS = {"easy": (2, 4, 5, 10), "standard": (2, 4, 5, 8, 10, 20), "hard": range(6, 31)}


@problem.sampler
def sample(rng: Random, options: InverseOptions) -> InverseGiven:
    """Draw a matrix with a small determinant. Only a hard one's inverse has decimals that do not end."""
    size = options.size or (2 if options.difficulty == "easy" else 3)
    largest = LARGEST_ENTRY[options.difficulty][size]
    values = [value for value in range(-largest, largest + 1) if value]
    while True:
        matrix = [rng.choices(values, k=size) for _ in range(size)]
        if options.method != ADJUGATE and options.difficulty != "hard":
            matrix[0][0] = rng.choice((-2, -1, 1, 2))  # keeps fractions out of the first sweep, or to halves
        if abs(determinant(matrix)) in DETERMINANTS[options.difficulty]:
            break
    b = rng.sample(values, size)
    # Then no rows are swapped either: each pivot is a ratio of an entry, a cofactor and the determinant.
    if not all(entries(adjugate_of(matrix))):
        raise Refusal("no cofactor is zero")
    return InverseGiven(matrix=matrix, b=b, method=options.method)


@problem.requires
def x_is_hard_to_guess(x: Vector) -> bool:
    return all(entry not in (0, 1) for entry in x)


@problem.parts
def parts(matrix: Matrix, b: Vector, method: str) -> list[Part]:
    """List the method's parts. A 2 × 2 inverse would only repeat its columns, so the second is optional."""
    size = len(matrix)
    working = {
        ADJUGATE: [Part("det", 2, exact=True), Part("adjugate", 2 if size == 2 else 4.5, exact=True)],
        ROW_REDUCTION: [Part(name, 3) for name in ("first_sweep", "second_sweep")[: size - 1]],
        COEFFICIENTS: [Part("first_column", 3), Part("second_column", 3, optional=size == 2)],
    }
    return [
        *working[method],
        Part("inverse", 1.5 if method == ADJUGATE else 3),
        *([Part("x", 2, columns=labels("x_#", size))] if b else []),
    ]


def _columns_in_decimals(matrix: Matrix, column: int, kept: Kept) -> Iterator[Vector]:
    for elimination in ELIMINATIONS:
        yield elimination.solve(matrix, [row == column for row in range(len(matrix))], kept)


@problem.route("first_column")
def first_column_in_decimals(matrix: Matrix, kept: Kept) -> Iterator[Vector]:
    return _columns_in_decimals(matrix, 0, kept)


@problem.route("second_column")
def second_column_in_decimals(matrix: Matrix, kept: Kept) -> Iterator[Vector]:
    return _columns_in_decimals(matrix, 1, kept)


def _sweeps_in_decimals(rows: Matrix, columns: range, kept: Kept) -> Matrix:
    for column in columns:
        rows = swept(rows, column, kept)
    return open_columns(rows, columns.stop)


@problem.route("first_sweep")
def first_sweep_in_decimals(augmented: Stage, kept: Kept) -> Matrix:
    return _sweeps_in_decimals(augmented.rows, range(1), kept)


@problem.route("second_sweep")
def second_sweep_in_decimals(after_first_sweep: Matrix, kept: Kept) -> Matrix:
    return _sweeps_in_decimals(after_first_sweep, range(1, 2), kept)


@problem.route("inverse")
def inverse_in_decimals(
    method: str,
    matrix: Matrix,
    after_first_sweep: Matrix,
    later_stages: list[Stage],
    first_column: Vector,
    second_column: Vector,
    kept: Kept,
) -> Iterator[Matrix]:
    size = len(matrix)
    if method == ROW_REDUCTION:
        yield _sweeps_in_decimals(after_first_sweep, range(1, size), kept)
        yield _sweeps_in_decimals(later_stages[0].rows, range(2, size), kept)
    elif method == COEFFICIENTS:
        for others in zip(*(_columns_in_decimals(matrix, j, kept) for j in range(2, size)), strict=True):
            yield transpose([first_column, second_column, *others])


@problem.route("inverse")
def times_one_over_det(adjugate: Matrix | None, det: Number, kept: Kept) -> Matrix | None:
    factor = kept(1 / det)
    return each(lambda entry: factor * entry, adjugate) if adjugate else None


@problem.route("x")
def dividing_last(adjugate: Matrix | None, det: Number, b: Vector) -> Vector | None:
    return [entry / det for entry in apply(adjugate, b)] if adjugate else None


@problem.mistake("adjugate")
def not_transposed(adjugate: Matrix | None) -> Matrix | None:
    return transpose(adjugate) if adjugate else None


@problem.mistake("adjugate")
def cofactor_signs(adjugate: Matrix | None) -> Matrix | None:
    if not adjugate:
        return None
    return [[entry * (-1) ** (i + j) for j, entry in enumerate(row)] for i, row in enumerate(adjugate)]


@problem.mistake("inverse")
def not_divided(adjugate: Matrix | None) -> Matrix | None:
    return adjugate


@problem.mistake("first_sweep")
def right_half_unchanged(first_sweep: Matrix | None, augmented: Stage) -> Matrix | None:
    if not first_sweep:
        return None
    return [[*row[:-1], start[len(row)]] for row, start in zip(first_sweep, augmented.rows, strict=True)]


@problem.mistake("inverse")
def columns_as_rows(method: str, inverse: Matrix) -> Matrix | None:
    return transpose(inverse) if method == COEFFICIENTS else None


@problem.mistake("x")
def multiplied_on_the_left(inverse: Matrix, b: Vector) -> Vector | None:
    return apply(transpose(inverse), b) if b else None
