"""Formulas in named variables. Any form of the same function scores."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from examgen.answers import Reading, read_against
from examgen.authoring.kinds.kind import Conventions, Kind
from examgen.precision import Precision
from solvers.formulas.comparison import Likeness, compare, same
from solvers.formulas.formula import Formula, as_formula, holds_formula
from solvers.formulas.statements import share_stated
from solvers.formulas.tree import Node, array, node, number
from solvers.formulas.writing import name_as_latex
from solvers.values import Number, Refusal

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

SIMPLEST_SLIP = 1 / 3  # of the expected formula's operations


class Formulas(Kind):
    many_forms = True

    def holds(self, value: Any) -> bool:
        return holds_formula(value)

    def store(self, value: Any) -> Any:
        return value.to_json()

    def load(self, stored: Any) -> Any:
        return Formula.from_json(stored)

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        return read_against(typed, key.value, conventions.decimal_mark)

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        if value.shape and key.value.shape and len(value.cells) < len(key.value.cells) and "," not in typed:
            return "rows"  # spaces between the entries were read as products
        return "domain" if max(compare(value, key.value)) is Likeness.UNSURE else ""

    def comparable(self, value: Any, key: Key) -> Any:
        """Give the key itself for any form of it, so that later steps need not work on a student's form."""
        try:
            formula = as_formula(value, key.value.variables)
        except Refusal:
            return None
        return key.value if formula.tree == key.value.tree or same(formula, key.value) else formula

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        variables = key.value.variables
        return [value is target or same(as_formula(value, variables), as_formula(target, variables))]

    def partial_credit(self, key: Key, value: Any) -> float:
        """Each entry of a vector or matrix has its share, but zeros earn nothing beside wrong entries."""
        if key.value.relations:
            return share_stated(value, key.value)
        cells = zip(key.value.cells, compare(value, key.value), strict=True)
        right = [likeness is Likeness.SAME for cell, likeness in cells if cell.tree != number(0)]
        return sum(right) / len(right) if right and not all(right) else 0

    def coefficients(self, value: Any, expected: Any) -> list[tuple[Number, Number]]:
        """A formula far simpler than is due would make later steps trivial, as a coefficient of 0 does."""
        size, due = (len(list(formula.tree.walk())) for formula in (value, expected))
        is_trivial = size < SIMPLEST_SLIP * due or (
            expected.tree.free_names() and not value.tree.free_names()
        )
        return [(0, due)] * len(expected.cells) if is_trivial else []

    def rounding_in(self, value: Any, expected: Any) -> Literal["full", "short"] | None:
        likeness = max(compare(value, expected))
        return "full" if likeness is Likeness.ROUNDED else "short" if likeness is Likeness.COARSE else None

    def echo_math(self, key: Key, value: Any) -> str:
        return str(value.latex())

    def variables(self, key: Key) -> list[str]:
        return [name_as_latex(str(variable)) for variable in key.value.variables]

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return as_formula(_alike(key.value, number), key.value.variables)

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        def spoiled(tree: Node) -> Node:
            return number(2) if tree == number(0) else node("*", number(rng.choice((2, 3, -2))), tree)

        tree = key.value.tree
        if relations := key.value.relations:
            first = relations[0]
            shifted = first._replace(
                operands=(spoiled(first.operands[0]), node("+", first.operands[1], number(1)))
            )
            return replace(key.value, tree=tree.replacing(first, shifted))
        if not key.value.shape:
            return replace(key.value, tree=spoiled(tree))
        rows = [list(row.operands) for row in tree.operands]
        row = rng.choice(rows)
        row[-1] = spoiled(row[-1])
        return replace(key.value, tree=array(rows))


def _alike(key: Formula, number: Callable[[], Number]) -> Any:
    """Numbers in the key's shape."""
    return [[number() for _ in row.operands] for row in key.tree.operands] if key.shape else number()


FORMULA = Formulas("formula")
