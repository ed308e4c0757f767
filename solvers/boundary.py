"""NumPy's and SymPy's values, which steps may use, and the plain ones that the rest of examgen sees.

A step's result is made plain as it leaves. A later step gets it back in the form in which it was made,
even when a student's answer has taken its place.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from solvers.formulas.formula import Formula
from solvers.values import Refusal, each, entries, is_number

Form = Callable[[Any], Any]
"""Turns a plain value back into a library's."""

_PLAIN = frozenset({int, float, Fraction, str, bool, type(None)})


def made_plain(value: Any) -> tuple[Any, Form | None]:
    """The plain value, and the way back if it was a library's."""
    if type(value) in _PLAIN:
        return value, None
    if isinstance(value, Formula):
        return value, as_sympy
    if "numpy" not in sys.modules and "sympy" not in sys.modules:
        return value, None
    if type(value) is list:
        if _PLAIN.issuperset(map(type, value)):
            return value, None
        items, forms = zip(*map(made_plain, value), strict=True)
        form = next(filter(None, forms), None)
        if form is None:
            return (value if all(a is b for a, b in zip(items, value, strict=True)) else list(items)), None
        return list(items), lambda plain: list(map(form, _as_list(plain)))
    if type(value) is frozenset:
        return frozenset(made_plain(member)[0] for member in value), None
    if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.ndarray | numpy.generic):
        form = _as_objects if value.dtype == object else _as_array
        return made_plain(value.tolist())[0], form if value.ndim else None
    if (sympy := sys.modules.get("sympy")) and isinstance(value, sympy.Basic | sympy.MatrixBase):
        return _from_sympy(value, sympy)
    return value, None


def _as_list(value: Any) -> Any:
    """Give a list's entries, also where a student has typed the whole list as one formula."""
    if not isinstance(value, Formula):
        return value
    width = value.shape[-1]
    rows = [value.cells[at : at + width] for at in range(0, len(value.cells), width)]
    return rows if len(value.shape) > 1 else value.cells


def _from_sympy(value: Any, sympy: Any) -> tuple[Any, Form | None]:
    from solvers.formulas.symbolic import from_sympy

    if isinstance(value, sympy.MatrixBase) and not value.free_symbols:
        rows = made_plain(value.tolist())[0]
        return (entries(rows) if value.cols == 1 else rows), lambda plain: sympy.Matrix(as_sympy(plain))
    if isinstance(value, sympy.Expr) and value.is_number:
        if isinstance(value, sympy.Rational):
            return Fraction(value.p, value.q), as_sympy
        approximate = value.evalf(20)
        if not approximate.is_Float and approximate != 0:
            raise Refusal(f"{str(value)[:60]} is not a finite real number")
        return float(approximate), as_sympy
    try:
        return from_sympy(value), as_sympy
    except Refusal:  # an equation or an integral may still serve a later step
        return value, None


def as_sympy(value: Any) -> Any:
    """Convert every number and formula in a value to SymPy's."""
    import sympy

    from solvers.formulas.symbolic import to_sympy

    def converted(entry: Any) -> Any:
        if isinstance(entry, Formula):
            return to_sympy(entry)
        if type(entry) is float:
            return sympy.Float(entry)
        return sympy.Rational(entry.numerator, entry.denominator) if is_number(entry) else entry

    return each(converted, value)


def _as_array(value: Any) -> Any:
    import numpy

    return numpy.array(each(lambda entry: float(entry) if type(entry) is Fraction else entry, value))


def _as_objects(value: Any) -> Any:
    import numpy

    return numpy.array(value, dtype=object)


def typed_formulas(values: list[Any]) -> list[Formula]:
    """List the formulas in these values that a student typed."""
    return [
        entry for value in values for entry in entries(value) if isinstance(entry, Formula) and entry.typed
    ]


def as_typed(value: Any) -> Any:
    """Mark every formula in a value as a student's, since what follows from one is as little to be trusted."""
    return each(lambda entry: replace(entry, typed=True) if isinstance(entry, Formula) else entry, value)
