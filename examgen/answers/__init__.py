"""Typed text to value. Only `check` knows about keys."""

from examgen.answers.check import Check, check, is_date_serial, links_agree
from examgen.answers.expression import Expression
from examgen.answers.grid import from_grid, to_grid
from examgen.answers.reader import read
from examgen.answers.reading import DOUBTS, Kind, Reading
from examgen.answers.show import show

__all__ = [
    "DOUBTS",
    "Check",
    "Expression",
    "Kind",
    "Reading",
    "check",
    "from_grid",
    "is_date_serial",
    "links_agree",
    "read",
    "show",
    "to_grid",
]
