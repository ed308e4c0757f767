"""The tree of a formula."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from solvers.values import Number

FUNCTIONS = (
    *("sqrt", "cbrt", "exp", "ln", "log2", "log10", "abs", "sign", "step", "relu", "sigmoid", "erf", "gamma"),
    *("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"),
    *("floor", "ceil", "factorial"),
)
"""Of one number, or of each entry of a vector."""

RELATIONS = {"=": (0,), "≠": (-1, 1), "<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
"""With the signs of left minus right for which each holds."""

CONDITIONS = frozenset({*RELATIONS, "and", "or"})
JUMPS = frozenset({*RELATIONS, "sign", "step"})
PIECEWISE = JUMPS | {"abs", "relu", "max", "min", "floor", "ceil", "norm1"}
REPEATED = ("sum", "product")


class Node(NamedTuple):
    """An operation and its operands.

    `value` is a number's value, or the name of a constant, a variable, a family (for a `member`) or an index
    (for a `sum` or `product`, whose operands are the term and the two limits). An `array` holds `row`s.
    `cases` holds each piece's value and then its condition, which the last piece may lack.
    A `gap` is a relation's left side minus its right.
    """

    operation: str
    operands: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            tree = waiting.pop()
            yield tree
            waiting += reversed(tree.operands)

    def free_names(self) -> set[str]:
        """Its variables and indices, but for those that a sum or product binds."""
        if self.operation == "variable":
            return {self.value}
        names = [operand.free_names() for operand in self.operands]
        if self.operation in REPEATED:
            names[0].discard(self.value)
        return set().union(*names)

    def replacing(self, old: "Node", new: "Node") -> "Node":
        return (
            new
            if self == old
            else self._replace(operands=tuple(part.replacing(old, new) for part in self.operands))
        )

    def joined_by(self, operation: str) -> list["Node"]:
        """What a run of `and`s or of `or`s joins, or itself alone."""
        if self.operation != operation:
            return [self]
        return [part for operand in self.operands for part in operand.joined_by(operation)]

    def to_json(self) -> list[Any]:
        value = str(self.value) if self.operation == "number" else self.value
        return [self.operation, value, *(operand.to_json() for operand in self.operands)]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Node":
        operation, value, *operands = stored
        value = Fraction(value) if operation == "number" else value
        return cls(operation, tuple(map(cls.from_json, operands)), value)


def node(operation: str, *operands: Node) -> Node:
    return Node(operation, operands)


def named(name: str) -> Node:
    return Node("variable", value=name)


def number(value: Number) -> Node:
    """A float becomes the decimal of its first 14 digits, which drops the noise from 0.1 + 0.2."""
    exact = Fraction(f"{value:.14g}") if isinstance(value, float) else Fraction(value)
    return node("negative", Node("number", value=-exact)) if exact < 0 else Node("number", value=exact)


def size_node(size: int | str) -> Node:
    return named(size) if isinstance(size, str) else number(size)


def array(rows: Sequence[Sequence[Node]]) -> Node:
    return node("array", *(node("row", *row) for row in rows))
