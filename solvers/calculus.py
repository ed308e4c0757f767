"""Derivatives and values of formulas, for the types that ask for a derivation. Importing this imports SymPy."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import sympy
from sympy.polys.fields import sfield

from solvers.formulas.formula import as_formula
from solvers.formulas.substitution import calculated
from solvers.formulas.symbolic import from_sympy
from solvers.values import Kept, Number, Refusal

Expression: TypeAlias = Any
"""SymPy's."""


@lru_cache(maxsize=4096)
def _slope(shape: Expression, variable: Expression) -> Expression:
    return shape.diff(variable)


def derivative(expression: Expression, variable: Expression) -> Expression:
    """Differentiate term by term. Terms that differ only by a factor share the work."""
    terms = (term.as_coeff_Mul() for term in sympy.Add.make_args(expression))
    return sympy.Add(*(factor * _slope(shape, variable) for factor, shape in terms))


def _in_lowest_terms(expression: Expression) -> tuple[Expression, Expression]:
    """The numerator and denominator that `sympy.cancel` gives, in a third of its time."""
    _, fraction = sfield(expression)
    return fraction.numer.as_expr(), fraction.denom.as_expr()


@lru_cache(maxsize=4096)
def numerator(expression: Expression) -> Expression:
    """What is left of the equation expression = 0 when its fractions are cleared."""
    return _in_lowest_terms(expression)[0]


@lru_cache(maxsize=4096)
def only_root(line: Expression, variable: Expression) -> Expression:
    """Solve a linear equation line = 0."""
    polynomial = line.as_poly(variable)
    if polynomial is None or polynomial.degree() != 1:
        raise Refusal(f"the equation for {variable} has no single root")
    slope, constant = polynomial.all_coeffs()
    above, below = _in_lowest_terms(-constant / slope)
    if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(above)):
        above, below = -above, -below
    return above / below


def value_at(held: Any, values: Mapping[str, Number]) -> Any:
    """Work out a formula, or a vector or matrix of them, as a plain step is given it."""
    formula = as_formula(held)
    cells = [calculated(cell.tree, values) for cell in formula.cells]
    if len(formula.shape) < 2:
        return cells if formula.shape else cells[0]
    width = formula.shape[1]
    return [cells[at : at + width] for at in range(0, len(cells), width)]


def value_by_hand(expression: Expression, values: Mapping[str, Number], kept: Kept) -> Any:
    """Work out an expression as a student does, who rounds each function's value and each term's factor.

    A matrix of one column gives a vector.
    """
    if isinstance(expression, sympy.MatrixBase):
        rows = [[value_by_hand(entry, values, kept) for entry in row] for row in expression.tolist()]
        return [row[0] for row in rows] if expression.cols == 1 else rows
    terms = (term.as_coeff_Mul() for term in sympy.Add.make_args(expression))
    return sum(float(factor) * calculated(from_sympy(shape).tree, values, kept) for factor, shape in terms)
