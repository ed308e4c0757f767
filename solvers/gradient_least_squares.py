"""Weighted and penalised least squares in matrix form: J(w) = a (Xw − y)ᵀR(Xw − y) + cλ ‖w − m‖²."""

from functools import lru_cache

import sympy

from solvers.calculus import Expression
from solvers.formulas.symbolic import symbols
from solvers.gradient import graph
from solvers.linear_algebra import apply, determinant, product, transpose
from solvers.values import Matrix, Number, Refusal, Vector
from solvers.vectors import multiply

DECLARED = {
    "X": "X: matrix n x d",
    "y": "y: vector n",
    "w": "w: vector d",
    "R": "R: definite n x n",
    "lambda": "lambda > 0",
    "m": "m: vector d",
}
X, y, w, R, strength, m = symbols(DECLARED.values())
n, d = X.shape
LETTERS: dict[str, list[str]] = {
    "ordinary": [],
    "ridge": ["lambda"],
    "weighted": ["R"],
    "weighted-ridge": ["R", "lambda"],
    "weighted-prior": ["R", "lambda", "m"],
}
"""What each objective has beside X, y and w."""

Numbers = tuple[tuple[Expression, Expression], ...]


@lru_cache(maxsize=1024)
def _slope_terms(shape: Expression) -> tuple[Expression, ...]:
    """Differentiate by the vector w. R is symmetric, which SymPy cannot be told."""
    return _terms(shape.doit().diff(w).xreplace({R.T: R}).doit().expand())


def _terms(expression: Expression) -> tuple[Expression, ...]:
    return expression.args if isinstance(expression, sympy.MatAdd) else (expression,)


@lru_cache(maxsize=1024)
def _by_weights(expression: Expression) -> Expression:
    """Differentiate term by term, so that all variants share the work, whatever their factors."""
    slopes = []
    for term in _terms(expression):
        has_factor = isinstance(term, sympy.MatMul) and term.args[0].is_Number
        factor, shape = (term.args[0], sympy.MatMul(*term.args[1:])) if has_factor else (1, term)
        slopes += [factor * slope for slope in _slope_terms(shape) if shape.has(w)]
    return sum(slopes[1:], slopes[0]) if slopes else sympy.S.Zero


@lru_cache(maxsize=256)
def _worked_out(expression: Expression, numbers: Numbers) -> Expression:
    if not expression.is_Matrix:
        raise Refusal("a number stands where a matrix is due")
    return expression.xreplace(dict(numbers)).doit().as_explicit()


@graph.step
def letters(objective: str) -> list[str]:
    return LETTERS[objective]


@graph.step
def matrix_form(letters: list[str], factors: Vector) -> Expression:
    fit, penalty = map(sympy.Rational, factors)
    residual, offset = X * w - y, w - m if "m" in letters else w
    weighting = [R] if "R" in letters else []
    errors = sympy.MatMul(fit, sympy.Transpose(residual), *weighting, residual)
    if "lambda" not in letters:
        return errors
    return sympy.MatAdd(errors, sympy.MatMul(penalty, strength, sympy.Transpose(offset), offset))


@graph.step
def matrix_gradient(matrix_form: Expression) -> Expression:
    return _by_weights(matrix_form)


@graph.step
def matrix_hessian(matrix_gradient: Expression) -> Expression:
    return _by_weights(matrix_gradient)


@graph.step
def right_side(matrix_gradient: Expression) -> Expression:
    """−∇J(0). The gradient is linear, ∇J = Hw + ∇J(0), so it vanishes where Hw equals this."""
    return (-matrix_gradient.xreplace({w: sympy.ZeroMatrix(d, 1)})).doit().expand()


@graph.step
def minimiser(matrix_hessian: Expression, right_side: Expression) -> Expression:
    return sympy.MatMul(sympy.Inverse(matrix_hessian), right_side)


@graph.step
def numbers(design: Matrix, targets: Vector, importance: Vector, decay: Number, guess: Vector) -> Numbers:
    """What each letter stands for."""
    column = sympy.ImmutableMatrix
    values = {X: column(design), y: column(targets), R: column(sympy.diag(*importance)), m: column(guess)}
    values |= {strength: sympy.Rational(decay), n: sympy.S(len(design)), d: sympy.S(len(design[0]))}
    return tuple(values.items())


@graph.step
def moments(design: Matrix, targets: Vector, importance: Vector) -> tuple[Matrix, Vector]:
    """XᵀRX and XᵀRy."""
    weighed = [multiply(column, importance) if importance else column for column in transpose(design)]
    return product(weighed, design), apply(weighed, targets)


@graph.step
def system(matrix_hessian: Expression, numbers: Numbers) -> Expression:
    return _worked_out(matrix_hessian, numbers)


@graph.step
def constants(right_side: Expression, numbers: Numbers) -> Expression:
    return _worked_out(right_side, numbers)


@graph.plain_step
def system_det(system: Matrix) -> Number:
    if not (value := determinant(system)):
        raise Refusal("the Hessian is singular, so the minimiser is not unique")
    return value


@graph.step
def fitted(minimiser: Expression, numbers: Numbers) -> Expression:
    try:
        return _worked_out(minimiser, numbers)
    except sympy.matrices.exceptions.NonInvertibleMatrixError:
        raise Refusal("the Hessian is singular, so the minimiser is not unique") from None
