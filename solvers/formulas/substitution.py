"""Putting numbers in the place of a formula's names."""

from collections.abc import Mapping
from typing import Any

from solvers.arithmetic import CONSTANTS, apply
from solvers.formulas.formula import Formula
from solvers.formulas.tree import Node, node, number
from solvers.values import Kept, Number

_ZERO, _ONE = number(0), number(1)


def calculated(tree: Node, values: Mapping[str, Number], kept: Kept | None = None) -> Number:
    """Its value, exact if it is rational. Raises as `arithmetic.apply` does.

    `kept` rounds each result on the way that is not rational.
    """
    match tree.operation:
        case "number":
            return tree.value
        case "constant":
            return kept(CONSTANTS[tree.value]) if kept else CONSTANTS[tree.value]
        case "variable":
            return values[tree.value]
    value = apply(tree.operation, *(calculated(operand, values, kept) for operand in tree.operands))
    return kept(value) if kept and type(value) is float else value


def substituted(tree: Node, values: Mapping[str, Any]) -> Node:
    """With numbers and formulas in place of the names in `values`, tidied as a person would write it."""
    numbers = {name: value for name, value in values.items() if not isinstance(value, Formula)}
    if tree.operation == "variable" and tree.value in values:
        return number(numbers[tree.value]) if tree.value in numbers else values[tree.value].tree
    if tree.operands and tree.free_names() <= numbers.keys():
        value = calculated(tree, numbers)
        if type(value) is not float:  # √2 and ln 3 stay as they are
            return number(value)
    return _tidied(tree._replace(operands=tuple(substituted(operand, values) for operand in tree.operands)))


def _tidied(tree: Node) -> Node:
    """Without `1x`, `0x`, `x^1` or `+ -3`."""
    if not tree.operands:
        return tree
    operation, left, right = tree.operation, tree.operands[0], tree.operands[-1]
    if operation == "negative":
        return left.operands[0] if left.operation == "negative" else left if left == _ZERO else tree
    if operation in ("+", "-"):
        if right.operation == "negative":
            return _tidied(node("-" if operation == "+" else "+", left, right.operands[0]))
        if left == _ZERO:
            return right if operation == "+" else _tidied(node("negative", right))
        return left if right == _ZERO else tree
    if operation in ("*", "/") and left.operation == "negative":
        return _tidied(node("negative", _tidied(node(operation, left.operands[0], right))))
    if operation == "*" and _ZERO in (left, right):
        return _ZERO
    if operation == "*" and left == _ONE:
        return right
    return left if operation in ("*", "/", "^") and right == _ONE else tree
