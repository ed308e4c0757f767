"""Arithmetic on parsed answers: exact wherever the result is rational, and bounded in cost."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from examgen.answers.reading import MAX_BITS, MAX_MAGNITUDE, MAX_OPERATIONS, Doubt
from solvers.values import Number


class Node(NamedTuple):
    """A parsed formula. The operand of a number, variable or constant is its value or name."""

    operation: str
    operands: tuple[Any, ...]
    depth: int = 0


def node(operation: str, *operands: Node) -> Node:
    depth = 1 + max(operand.depth for operand in operands)
    if depth > MAX_OPERATIONS:
        raise Doubt("too-deep")
    return Node(operation, operands, depth)


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def bounded(number: Number) -> Number:
    if (type(number) is not float and _bits(number) > MAX_BITS) or not abs(number) <= MAX_MAGNITUDE:
        raise Doubt("too-large")
    return number


def _power(base: Number, exponent: Number) -> Number:
    if type(base) is float or type(exponent) is float:
        return math.pow(base, exponent)
    degree = exponent.denominator
    if degree > 1:
        if base < 0 and degree % 2:
            return (-1) ** (exponent.numerator % 2) * _power(-base, exponent)
        if degree > 12:
            return math.pow(base, exponent)
        root = Fraction(*(round(math.pow(part, 1 / degree)) for part in (base.numerator, base.denominator)))
        if root**degree != base:
            return math.pow(base, exponent)
        base = root
    if abs(exponent.numerator) * max(_bits(base) - 1, 1) > MAX_BITS:
        raise Doubt("too-large")
    return base**exponent.numerator


def _logarithm(base: Number, number: Number) -> Number:
    result = math.log(number, base)
    whole = round(result)
    exact = math.isclose(result, whole) and _power(base, Fraction(whole)) == number
    return Fraction(whole) if exact else result


def _exp(number: Number) -> Number:
    return math.exp(number) if number else Fraction(1)


CONSTANTS = {"e": math.e, "pi": math.pi}
FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "sqrt": lambda number: _power(number, Fraction(1, 2)),
    "cbrt": lambda number: _power(number, Fraction(1, 3)),
    "exp": _exp,
    "ln": lambda number: _logarithm(math.e, number),
    "log2": lambda number: _logarithm(Fraction(2), number),
    "log10": lambda number: _logarithm(Fraction(10), number),
    "abs": abs,
    "tanh": lambda number: math.tanh(number) if number else Fraction(0),
    "sigmoid": lambda number: 1 / (1 + _exp(-number)),
}
_OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "negative": operator.neg,
    "brackets": operator.pos,
    **FUNCTIONS,
}


def apply(operation: str, *numbers: Number) -> Number:
    if operation not in _OPERATIONS:
        raise Doubt("syntax")
    if any(number is None for number in numbers):
        raise Doubt("syntax")
    try:
        return bounded(_OPERATIONS[operation](*numbers))
    except (ZeroDivisionError, ValueError):
        raise Doubt("not-finite") from None
    except OverflowError:
        raise Doubt("too-large") from None


def evaluate(tree: Node, point: Mapping[str, Number]) -> Number:
    """The value of a formula without vectors, given the values of its variables."""
    match tree.operation:
        case "number":
            return tree.operands[0]
        case "constant":
            return CONSTANTS[tree.operands[0]]
        case "variable":
            return point[tree.operands[0]]
    return apply(tree.operation, *[evaluate(operand, point) for operand in tree.operands])
