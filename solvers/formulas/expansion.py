"""Between formulas and polynomials."""

import operator
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from solvers.arithmetic import apply
from solvers.formulas.tree import Node, named, node, number
from solvers.polynomial import Polynomial
from solvers.values import Number

MAX_DEGREE = 64
MAX_PRODUCTS = 20_000  # of one term by another, in a whole expansion

_Terms: TypeAlias = dict[tuple[int, ...], Number]


def expanded(tree: Node, variables: tuple[str, ...]) -> Polynomial | None:
    try:
        return Polynomial(variables, _Expansion(variables).of(tree))
    except (ArithmeticError, ValueError, LookupError):
        return None


def polynomial_tree(polynomial: Polynomial) -> Node:
    tree = None
    for powers, coefficient in polynomial.terms.items():
        factors = [
            named(name) if power == 1 else node("^", named(name), number(power))
            for name, power in zip(polynomial.variables, powers, strict=True)
            if power
        ]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, number(abs(coefficient)))
        term = reduce(lambda left, right: node("*", left, right), factors)
        if tree is None:
            tree = node("negative", term) if coefficient < 0 else term
        else:
            tree = node("-" if coefficient < 0 else "+", tree, term)
    return tree or number(0)


class _Expansion:
    """Multiplies out a formula within a budget. Raises ValueError where that cannot be done."""

    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables = variables
        self.constant = (0,) * len(variables)
        self.budget = MAX_PRODUCTS

    def of(self, tree: Node) -> _Terms:
        if tree.operation == "number":
            return {self.constant: tree.value}
        if tree.operation == "variable" and tree.value in self.variables:
            return {tuple(int(name == tree.value) for name in self.variables): Fraction(1)}
        operands = [self.of(operand) for operand in tree.operands]
        left, right = operands[0], operands[-1]
        match tree.operation:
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
        value = apply(tree.operation, *map(self._number, operands))
        if type(value) is float:
            raise ValueError("an irrational coefficient")
        return {self.constant: value}

    def _number(self, terms: _Terms) -> Number:
        if any(coefficient and any(powers) for powers, coefficient in terms.items()):
            raise ValueError("not a constant")
        return terms.get(self.constant, Fraction(0))

    def _power(self, base: _Terms, exponent: Number) -> _Terms:
        if exponent.denominator != 1 or not 0 <= exponent <= MAX_DEGREE:
            raise ValueError("not a small whole power")
        result: _Terms = {self.constant: Fraction(1)}
        for _ in range(exponent.numerator):
            result = self._product(result, base)
        return result

    def _product(self, left: _Terms, right: _Terms) -> _Terms:
        self.budget -= len(left) * len(right)
        if self.budget < 0:
            raise ValueError("too many terms")
        result: _Terms = {}
        for left_powers, a in left.items():
            for right_powers, b in right.items():
                powers = tuple(map(operator.add, left_powers, right_powers))
                if sum(powers) > MAX_DEGREE:
                    raise ValueError("too high a degree")
                result[powers] = apply("+", result.get(powers, 0), a * b)
        return result
