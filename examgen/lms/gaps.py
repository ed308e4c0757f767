"""A part as an LMS can ask it: a gap for each number, or choices. And the way back, from gaps to an answer."""

import re
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from examgen.answers import from_grid
from examgen.authoring.keys import NUMERIC, Key
from examgen.exam.exam import ExamPart
from examgen.precision import WORKING
from solvers.polynomial import Polynomial
from solvers.values import Number, entries, from_numeral

LOWEST_DEGREE_ASKED = 2
LARGEST_RECOGNISED_DENOMINATOR = 60  # with more, most four-place decimals would be near some fraction
_DECIMAL = re.compile(r"-?\d{1,15}\.\d{4,15}")


class Target(NamedTuple):
    """A number to be typed, and how far from it an answer may lie."""

    value: Number
    tolerance: float


def monomials(key: Key) -> list[tuple[int, ...]]:
    """All up to the key's degree, so that the gaps do not show which terms it has."""
    degree = max([LOWEST_DEGREE_ASKED, *map(sum, key.value.terms)])
    every = product(range(degree + 1), repeat=len(key.value.variables))
    return sorted((powers for powers in every if sum(powers) <= degree), key=lambda p: (sum(p), p))[::-1]


def numbers_of(key: Key, value: Any) -> list[Number]:
    """What goes in a part's gaps, row by row, if `value` is the answer. Nothing for choices."""
    if key.kind == "expression":
        return [value.coefficient(*powers) for powers in monomials(key)]
    return entries(value) if key.kind in NUMERIC else []


def targets(part: ExamPart, key: Key) -> list[Target]:
    """The marker's tolerance plus the rounding band, but never so wide that 0 passes for another number."""
    numbers = numbers_of(key, key.value)
    if key.kind == "expression":
        widths = [0 if WORKING.rounded(number) == number else WORKING.unit(number) for number in numbers]
    else:
        widths = [key.tolerance(n, part.precision) + band for n, band in zip(numbers, key.band, strict=False)]
    return [
        Target(number, min(width, abs(float(number)) / 2) if number else width)
        for number, width in zip(numbers, widths, strict=True)
    ]


def gap_count(key: Key) -> int:
    return len(numbers_of(key, key.value)) or 1


def answer_from(part: ExamPart, key: Key, cells: list[str], none: str) -> str:
    """The text to mark, given what stood in a part's gaps. `none` is the choice that means the empty set."""
    if not any(cells):
        return ""
    if key.kind == "expression":
        return _expression(part, key, cells)
    if key.kind == "set":
        return "{}" if cells == [none] else f"{{{cells[0].replace(';', ',')}}}"
    if key.kind in ("vector", "matrix"):
        across = part.shape[-1]
        return from_grid([cells[start : start + across] for start in range(0, len(cells), across)], key.kind)
    return cells[0]


def _expression(part: ExamPart, key: Key, cells: list[str]) -> str:
    terms = []
    for powers, cell, target in zip(monomials(key), cells, targets(part, key), strict=True):
        if cell not in ("", "0"):
            monomial = f"*{Polynomial(key.value.variables, {powers: 1})}" * any(powers)
            terms.append(f"({_unrounded(cell.replace('−', '-'), target)}){monomial}")
    return " + ".join(terms) or "0"


def _unrounded(cell: str, target: Target) -> str:
    """Expressions are marked exactly, so a decimal stands for the key or the simple fraction that it rounds."""
    if not _DECIMAL.fullmatch(cell):
        return cell
    typed = from_numeral(cell)
    if abs(typed - target.value) <= target.tolerance:
        return str(Fraction(target.value))
    simple = typed.limit_denominator(LARGEST_RECOGNISED_DENOMINATOR)
    return str(simple) if abs(typed - simple) <= WORKING.unit(typed) / 2 else cell
