"""The tree of a parsed number, vector or matrix, and arithmetic whose failures are doubts."""

from typing import Any, NamedTuple

from examgen.answers.reading import MAX_OPERATIONS, Doubt
from solvers import arithmetic
from solvers.values import Number


class Node(NamedTuple):
    """A parsed calculation. The operand of a number or constant is its value or name."""

    operation: str
    operands: tuple[Any, ...]
    depth: int = 0


def node(operation: str, *operands: Node) -> Node:
    depth = 1 + max(operand.depth for operand in operands)
    if depth > MAX_OPERATIONS:
        raise Doubt("too-deep")
    return Node(operation, operands, depth)


def bounded(number: Number) -> Number:
    try:
        return arithmetic.bounded(number)
    except OverflowError:
        raise Doubt("too-large") from None


def apply(operation: str, *numbers: Number) -> Number:
    if operation not in arithmetic.OPERATIONS or any(number is None for number in numbers):
        raise Doubt("syntax")
    try:
        return arithmetic.apply(operation, *numbers)
    except (ZeroDivisionError, ValueError):
        raise Doubt("not-finite") from None
    except OverflowError:
        raise Doubt("too-large") from None


def leaf_value(tree: Node) -> Number:
    return arithmetic.CONSTANTS[tree.operands[0]] if tree.operation == "constant" else tree.operands[0]
