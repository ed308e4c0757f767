"""Whether a student's numbers meet a teacher's conditions."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from solvers.formulas.evaluation import TooCostly, Undefined
from solvers.formulas.formula import Formula
from solvers.formulas.likeness import FULL_FIGURES, MARGIN, Likeness, digits_of
from solvers.formulas.sampling import Point
from solvers.formulas.solutions import gaps_at
from solvers.formulas.tree import JUMPS, RELATIONS, Node
from solvers.values import Number, entries, shaped_like

_FLOAT_ERROR = Fraction(1, 10**13)


def meeting(condition: Formula, value: Any) -> Likeness:
    """ROUNDED or COARSE if it is met only by numbers that round to these. Raises Misfit.

    The condition's variables name the entries of `value` in reading order, or one names the whole of it.
    """
    try:
        return _meeting(condition.tree, condition, value)
    except (OverflowError, TooCostly):
        return Likeness.UNSURE


def _meeting(tree: Node, condition: Formula, value: Any) -> Likeness:
    if tree.operation not in RELATIONS:
        found = [_meeting(operand, condition, value) for operand in tree.operands]
        return max(found) if tree.operation == "and" else min(found)

    def gaps_for(numbers: list[Fraction]) -> list[Any]:
        return gaps_at((tree,), _point(condition, shaped_like(value, numbers)))

    numbers = list(map(Fraction, entries(value)))
    try:
        gaps = gaps_for(numbers)
    except Undefined:
        return Likeness.DIFFERENT
    signs = RELATIONS[tree.operation]
    misses = [abs(gap) if (gap > 0) - (gap < 0) not in signs else None for gap in gaps]
    if (any if tree.operation == "≠" else all)(miss is None for miss in misses):
        return Likeness.SAME
    if 0 not in signs or any(part.operation in JUMPS for side in tree.operands for part in side.walk()):
        return Likeness.DIFFERENT
    slack = [0] * len(gaps)
    for likeness in Likeness.ROUNDED, Likeness.COARSE:
        for at, error in _errors(entries(value), likeness):
            try:
                moved = gaps_for([*numbers[:at], numbers[at] + error, *numbers[at + 1 :]])
            except Undefined:
                continue
            slack = [old + MARGIN * abs(a - b) for old, a, b in zip(slack, moved, gaps, strict=True)]
        if all(miss is None or miss <= allowed for miss, allowed in zip(misses, slack, strict=True)):
            return likeness
    return Likeness.DIFFERENT


def _errors(numbers: list[Number], likeness: Likeness) -> Iterator[tuple[int, Fraction]]:
    """The places of the long decimals, or of the short ones, and how far rounding may have moved each."""
    for at, entry in enumerate(numbers):
        if isinstance(entry, float):
            yield at, _FLOAT_ERROR * Fraction(entry)
            continue
        decimals, figures = digits_of(abs(Fraction(entry)))
        if min(decimals, figures) >= 2 and (figures >= FULL_FIGURES) == (likeness is Likeness.ROUNDED):
            yield at, Fraction(1, 2 * 10**decimals)


def _point(condition: Formula, value: Any) -> Point:
    first = condition.variables[0]
    if len(first.shape) == 1:
        value = [[entry] for entry in value]
    given = [value] if first.shape else entries(value)
    point = Point(condition.variables, 0)
    for variable, own in zip(condition.variables, given, strict=True):
        point.fix(variable.name, own)
    return point
