"""A formula in the question's variables."""

import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from examgen.answers.arithmetic import Node, apply, evaluate
from examgen.answers.reading import Doubt
from solvers.polynomial import Polynomial
from solvers.values import Number

MAX_DEGREE = 64
MAX_PRODUCTS = 20_000  # of one term by another, in a whole expansion

# Unremarkable points, small and large and of both signs, at which different formulas differ.
_SAMPLES = (0.7310, 1.3127, 0.2689, 2.4513, -0.5772, 0.0913, -1.8393, 5.1962, 0.4343, -3.3599, 11.0902)

_Terms: TypeAlias = dict[tuple[int, ...], Number]


@dataclass(frozen=True)
class Expression:
    tree: Node
    variables: tuple[str, ...]

    def polynomial(self) -> Polynomial | None:
        """The exact expansion. None if it is too large, or no polynomial with rational coefficients."""
        return self._expansion

    @cached_property
    def _expansion(self) -> Polynomial | None:
        try:
            return Polynomial(self.variables, _Expansion(self.variables).of(self.tree))
        except Doubt:
            return None

    def equals(self, other: "Expression") -> bool:
        """Whether both are the same function: exactly for polynomials, else where both are defined."""
        mine, theirs = self.polynomial(), other.polynomial()
        if mine is not None and theirs is not None:
            return mine == theirs
        pairs = [(a, b) for a, b in zip(self.samples(), other.samples(), strict=True) if None not in (a, b)]
        return len(pairs) >= 3 and all(math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-13) for a, b in pairs)

    def samples(self) -> list[Number]:
        """The values at fixed points, with None where there is none."""
        values: list[Number] = []
        for start in range(len(_SAMPLES)):
            point = {
                name: _SAMPLES[(start + index) % len(_SAMPLES)] * (1 + index / 97)
                for index, name in enumerate(self.variables)
            }
            try:
                values.append(evaluate(self.tree, point))
            except Doubt:
                values.append(None)
        return values


class _Expansion:
    """Multiplies out a formula within a budget. Raises Doubt where that cannot be done."""

    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables = variables
        self.constant = (0,) * len(variables)
        self.budget = MAX_PRODUCTS

    def of(self, tree: Node) -> _Terms:
        if tree.operation == "number":
            return {self.constant: tree.operands[0]}
        if tree.operation == "variable":
            return {tuple(int(name == tree.operands[0]) for name in self.variables): Fraction(1)}
        if tree.operation == "constant":
            raise Doubt("syntax")
        operands = [self.of(operand) for operand in tree.operands]
        left, right = operands[0], operands[-1]
        match tree.operation:
            case "brackets":
                return left
            case "negative":
                return self._product(left, {self.constant: Fraction(-1)})
            case "+" | "-":
                for powers, coefficient in right.items():
                    left[powers] = apply(tree.operation, left.get(powers, Fraction(0)), coefficient)
                return left
            case "*":
                return self._product(left, right)
            case "/":
                return self._product(left, {self.constant: apply("/", Fraction(1), self._number(right))})
            case "^" if any(map(any, left)):
                return self._power(left, self._number(right))
        number = apply(tree.operation, *map(self._number, operands))
        if type(number) is float:
            raise Doubt("syntax")
        return {self.constant: number}

    def _number(self, terms: _Terms) -> Number:
        if any(coefficient and any(powers) for powers, coefficient in terms.items()):
            raise Doubt("syntax")
        return terms.get(self.constant, Fraction(0))

    def _power(self, base: _Terms, exponent: Number) -> _Terms:
        if exponent.denominator != 1 or not 0 <= exponent <= MAX_DEGREE:
            raise Doubt("syntax")
        result: _Terms = {self.constant: Fraction(1)}
        for _ in range(exponent.numerator):
            result = self._product(result, base)
        return result

    def _product(self, left: _Terms, right: _Terms) -> _Terms:
        self.budget -= len(left) * len(right)
        if self.budget < 0:
            raise Doubt("too-deep")
        result: _Terms = {}
        for left_powers, a in left.items():
            for right_powers, b in right.items():
                powers = tuple(map(operator.add, left_powers, right_powers))
                if sum(powers) > MAX_DEGREE:
                    raise Doubt("too-large")
                result[powers] = apply("+", result.get(powers, 0), a * b)
        return result
