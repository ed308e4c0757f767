"""Typed text to value. Only `check` knows about keys."""

from examgen.answers.check import Check, check, is_date_serial, links_agree
from examgen.answers.formulas.reader import formula
from examgen.answers.grid import from_grid, to_grid
from examgen.answers.reader import read, read_against
from examgen.answers.reading import DOUBTS, Grammar, Reading
from examgen.answers.show import show

__all__ = [
    "DOUBTS",
    "Check",
    "Grammar",
    "Reading",
    "check",
    "formula",
    "from_grid",
    "is_date_serial",
    "links_agree",
    "read",
    "read_against",
    "show",
    "to_grid",
]
