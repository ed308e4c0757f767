"""The inverse of a square matrix A: by its adjugate, by row reduction of [A | I], or by solving AX = I."""

from typing import NamedTuple

from solvers.graph import Graph
from solvers.integers import ONE, ZERO, as_fractions, as_integers
from solvers.linear_algebra import adjugate_of, apply, determinant, dot, minor, transpose
from solvers.row_reduction import Stage, clear_column
from solvers.values import Matrix, Number, Refusal, Vector

ADJUGATE, ROW_REDUCTION, COEFFICIENTS = "adjugate", "row-reduction", "undetermined-coefficients"

graph = Graph()


class Minor(NamedTuple):
    """Rows and columns count from 1."""

    row: int
    column: int
    matrix: Matrix


def _beside_identity(matrix: Matrix) -> Matrix:
    return [[*row, *(ONE if i == j else ZERO for j in range(len(row)))] for i, row in enumerate(matrix)]


def open_columns(rows: Matrix, cleared: int) -> Matrix:
    """The columns of [A | I] that elimination has changed and not yet finished, if no rows were swapped."""
    return [row[cleared : cleared + len(rows)] for row in rows]


def _with_open_columns(stage: Stage, cleared: int, columns: Matrix) -> Matrix:
    pairs = zip(stage.rows, columns, strict=True)
    return [[*row[:cleared], *middle, *row[cleared + len(middle) :]] for row, middle in pairs]


def _back_substitute(triangular: Matrix, column: int) -> Vector:
    size = len(triangular)
    found: Vector = []
    for index in reversed(range(size)):
        found.insert(0, triangular[index][size + column] - dot(triangular[index][index + 1 : size], found))
    return found


@graph.step
def det(matrix: Matrix) -> Number:
    value = as_fractions(determinant(as_integers(matrix)))
    if value == 0:
        raise Refusal("the matrix is singular: its determinant is 0, so it has no inverse")
    return value


@graph.step
def minors(matrix: Matrix) -> list[Minor]:
    size = range(len(matrix))
    return [Minor(i + 1, j + 1, minor(matrix, i, j)) for i in size for j in size]


@graph.step
def augmented(matrix: Matrix) -> Stage:
    return Stage([], _beside_identity(matrix))


@graph.step
def adjugate(matrix: Matrix, method: str) -> Matrix | None:
    return as_fractions(adjugate_of(as_integers(matrix))) if method == ADJUGATE else None


@graph.step
def first_stage(augmented: Stage, method: str) -> Stage | None:
    return clear_column(augmented.rows, 0, 0) if method == ROW_REDUCTION else None


@graph.step
def first_sweep(first_stage: Stage | None) -> Matrix | None:
    return open_columns(first_stage.rows, 1) if first_stage else None


@graph.step
def after_first_sweep(first_stage: Stage | None, first_sweep: Matrix) -> tuple[Vector, ...]:
    """All of [A | I], as the student has it."""
    return tuple(_with_open_columns(first_stage, 1, first_sweep)) if first_stage else ()


@graph.step
def second_stage(after_first_sweep: tuple[Vector, ...]) -> Stage | None:
    return clear_column(list(after_first_sweep), 1, 1) if after_first_sweep else None


@graph.step
def second_sweep(second_stage: Stage | None) -> Matrix | None:
    return open_columns(second_stage.rows, 2) if second_stage else None


@graph.step
def later_stages(second_stage: Stage | None, second_sweep: Matrix) -> list[Stage]:
    """The stages from the second, as the student has it, to [I | A⁻¹]."""
    if not second_stage:
        return []
    stages = [Stage([], _with_open_columns(second_stage, 2, second_sweep))]
    for column in range(2, len(second_sweep)):
        stages.append(clear_column(stages[-1].rows, column, column))
    return stages


@graph.step
def triangular(augmented: Stage, method: str) -> Stage | None:
    """[A | I] after forward elimination, which serves the systems for all columns of X at once."""
    if method != COEFFICIENTS:
        return None
    operations, rows = [], augmented.rows
    for column in range(len(rows)):
        latest, rows = clear_column(rows, column, column, above=False)
        operations += latest
    return Stage(operations, rows)


@graph.step
def unknowns(matrix: Matrix) -> list[list[str]]:
    """The names of the entries of X, column by column."""
    size = range(1, len(matrix) + 1)
    return [[f"u{i}{j}" for i in size] for j in size]


@graph.step
def first_column(triangular: Stage | None) -> Vector | None:
    return _back_substitute(triangular.rows, 0) if triangular else None


@graph.step
def second_column(triangular: Stage | None) -> Vector | None:
    return _back_substitute(triangular.rows, 1) if triangular else None


@graph.step
def inverse(
    det: Number,
    adjugate: Matrix | None,
    later_stages: list[Stage],
    triangular: Stage,
    first_column: Vector,
    second_column: Vector,
) -> Matrix:
    if adjugate:
        return [[entry / det for entry in row] for row in adjugate]
    if later_stages:
        return [row[len(row) // 2 :] for row in later_stages[-1].rows]
    others = (_back_substitute(triangular.rows, column) for column in range(2, len(first_column)))
    return transpose([first_column, second_column, *others])


@graph.step
def x(inverse: Matrix, b: Vector) -> Vector | None:
    return apply(inverse, b) if b else None
