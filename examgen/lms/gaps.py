"""A part as an LMS can ask it: a gap for each number, or choices. And the way back, from gaps to an answer."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.exam.problem import ExamPart
from examgen.precision import WORKING
from solvers.polynomial import Polynomial
from solvers.values import Number, entries, from_numeral, shape

LARGEST_RECOGNISED_DENOMINATOR = 60  # with more, most four-place decimals would be near some fraction
_DECIMAL = re.compile(r"-?\d{1,15}\.\d{4,15}")


class GapTarget(NamedTuple):
    """A number to be typed, and how far from it an answer may lie."""

    value: Number
    tolerance: float


def targets(part: ExamPart, key: Key) -> list[GapTarget]:
    """Give each gap's number. Its tolerance is the marker's plus the rounding band, but never lets 0 pass."""
    numbers = key.kind.gap_numbers(key, key.value)
    if not key.kind.numeric:
        widths = [0 if WORKING.rounded(number) == number else WORKING.unit(number) for number in numbers]
    else:
        widths = [key.tolerance(n, part.precision) + band for n, band in zip(numbers, key.band, strict=False)]
    return [
        GapTarget(number, min(width, abs(float(number)) / 2) if number else width)
        for number, width in zip(numbers, widths, strict=True)
    ]


def is_constant(term: Polynomial) -> bool:
    return not any(map(any, term.terms))


def right_texts(key: Key) -> list[str]:
    """List the key and what else is accepted, as they are typed."""
    return [key.kind.typed(key, value) for value in (key.value, *key.leeway.accepted)]


def right_ticks(key: Key) -> list[list[str]]:
    """List the choices to tick for the key, and for each other answer that is accepted."""
    return [key.kind.to_boxes(text, shape(key.value)) or [""] for text in right_texts(key)]


def is_typed(key: Key) -> bool:
    """Say whether an LMS takes the answer as text, which it can only compare letter by letter."""
    return key.kind.boxes is Boxes.LINE and not key.kind.terms(key)


def other_targets(part: ExamPart, key: Key) -> list[list[GapTarget]]:
    """Give the targets of each other answer that is accepted."""
    return [targets(part, replace(key, value=value)) for value in key.leeway.accepted]


def gap_count(key: Key) -> int:
    return len(key.kind.gap_numbers(key, key.value)) or len(entries(key.value))


def answer_from(part: ExamPart, key: Key, cells: list[str], none: str) -> str:
    """Give the text to mark for what stood in a part's gaps. `none` is the choice that means the empty set."""
    if not any(cells):
        return ""
    if key.kind.terms(key):
        return _expression(part, key, cells)
    if key.kind.boxes is Boxes.TICK_ALL:
        ticked = [] if cells == [none] else [text.strip() for text in cells[0].split(";")]
        return key.kind.from_boxes(ticked, part.shape)
    return key.kind.from_boxes(cells, part.shape)


def _expression(part: ExamPart, key: Key, cells: list[str]) -> str:
    terms = []
    for term, cell, target in zip(key.kind.terms(key), cells, targets(part, key), strict=True):
        if cell not in ("", "0"):
            monomial = "" if is_constant(term) else f"*{term}"
            terms.append(f"({_unrounded(cell.replace('−', '-'), target)}){monomial}")
    return " + ".join(terms) or "0"


def _unrounded(cell: str, target: GapTarget) -> str:
    """Put the key, or a simple fraction, for a decimal that rounds it, since expressions are marked exactly."""
    if not _DECIMAL.fullmatch(cell):
        return cell
    typed = from_numeral(cell)
    if abs(typed - target.value) <= target.tolerance:
        return str(Fraction(target.value))
    simple = typed.limit_denominator(LARGEST_RECOGNISED_DENOMINATOR)
    return str(simple) if abs(typed - simple) <= WORKING.unit(typed) / 2 else cell
