"""The tree that a formula is read into, and that each writer prints."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from examgen.typeset.math.symbols import Role

ANY_DIGIT = "\ue000"
"""Stands for a digit, so that formulas that differ only in their digits are converted once."""


class Atom(NamedTuple):
    text: str
    role: Role
    size: int = 0
    """1 to 4 for a delimiter after \\big to \\Bigg."""


@dataclass(slots=True)
class Words:
    text: str
    command: str = "text"


@dataclass(slots=True)
class Function:
    name: str
    limits: bool


@dataclass(slots=True)
class Gap:
    ems: float


@dataclass(slots=True)
class Call:
    """A command with its arguments, in the order typed. A group in braces has the command ""."""

    command: str
    arguments: list["Nodes"]


@dataclass(slots=True)
class Scripts:
    base: "Node"
    scripts: dict[str, "Nodes"]
    """By "_" and "^", in the order typed."""
    limits: bool = False


@dataclass(slots=True)
class Fenced:
    left: str
    body: "Nodes"
    right: str


@dataclass(slots=True)
class Array:
    style: str
    """matrix, cases, aligned or gathered"""
    rows: list[list["Nodes"]]
    columns: str = ""
    """As an array gives them, such as "cc|c"."""
    rules: list[int] = field(default_factory=list)
    """The rows that have a line above them."""


Node: TypeAlias = Atom | Words | Function | Gap | Call | Scripts | Fenced | Array
Nodes: TypeAlias = list[Node]
