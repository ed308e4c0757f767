"""Whether two formulas are one function, judged by their values at sampled points."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

from solvers.arithmetic import decimals_for
from solvers.formulas.borders import survey_of
from solvers.formulas.evaluation import BITS, IdentityLeftOut, Undefined, value_at
from solvers.formulas.formula import Formula
from solvers.formulas.matrices import Identity, Misfit, sized, transposed
from solvers.formulas.sampling import Point, point_of
from solvers.formulas.tree import JUMPS, PIECEWISE, Node
from solvers.formulas.variables import Variable
from solvers.formulas.writing import LONGEST_DECIMAL
from solvers.values import entries, shape

POINTS = 22
POINTS_IF_PIECEWISE = 66
FEWEST_POINTS = 4
MOST_TRIES = 330
MOST_DECIMALS = 12  # of an answer, that are tried as roundings
MORE_BITS = 1200
_EQUAL = 1e-35
_EQUAL_AS_FLOATS = 1e-11
_FLOAT_FIGURES = 12
FULL_FIGURES = 4
MARGIN = 1.2  # for a formula that is not linear in its decimals


class Likeness(IntEnum):
    """From the best to the worst."""

    SAME = 0
    ROUNDED = 1
    """The same, but for decimals that stand for exact numbers, as 0.3333 for 1/3."""
    COARSE = 2
    """The same, but for decimals of two or three figures."""
    UNSURE = 3
    """The same on part of the domain only, where the question may or may not mean the rest.

    Or the same wherever it was tried, but some piece of it was never reached.
    """
    DIFFERENT = 4


def likenesses(answer: Formula, key: Formula, variables: tuple[Variable, ...]) -> tuple[Likeness, ...]:
    """One for each of the key's cells. Raises Misfit or TooCostly."""
    try:
        return _Comparison(answer, key, variables).likenesses()
    except IdentityLeftOut as slip:
        mended = answer.tree.replacing(*slip.args)
        if mended == answer.tree:
            raise
        return tuple(
            max(found, Likeness.UNSURE) for found in likenesses(replace(answer, tree=mended), key, variables)
        )


def points_of(variables: tuple[Variable, ...]) -> Iterator[Point]:
    return (point_of(variables, serial) for serial in range(MOST_TRIES))


@lru_cache(maxsize=256)
def _known_values(tree: Node, variables: tuple[Variable, ...]) -> dict[int, Any]:
    """A key's values so far, by the point's serial number. None where it has no value."""
    return {}


def samples(tree: Node, variables: tuple[Variable, ...], count: int) -> Iterator[tuple[Point, Any]]:
    """The first points at which a key has a value, with those values. One is enough for most wrong answers."""
    known = _known_values(tree, variables)

    def value(point: Point) -> Any:
        if point.serial not in known:
            try:
                known[point.serial] = value_at(tree, point)
            except (Undefined, OverflowError):
                known[point.serial] = None
        return known[point.serial]

    return islice(
        ((point, known[point.serial]) for point in points_of(variables) if value(point) is not None), count
    )


def digits_of(value: Fraction) -> tuple[int, int]:
    """The decimals and significant figures of a decimal fraction; zeros for any other number."""
    decimals = decimals_for(value.denominator, LONGEST_DECIMAL)
    return (decimals, len(str(value * 10**decimals))) if decimals else (0, 0)


def _roundings(tree: Node, sign: int = 1) -> Iterator[tuple[Node, int]]:
    """For each decimal that may be rounded: the formula with it moved by half a unit, and its figures."""
    if tree.operation == "number":
        decimals, figures = digits_of(tree.value)
        if figures >= 2 and decimals >= 2:
            yield tree._replace(value=tree.value + Fraction(sign, 2 * 10**decimals)), figures
    for at, operand in enumerate(tree.operands):
        for moved, figures in _roundings(operand, sign):
            yield tree._replace(operands=(*tree.operands[:at], moved, *tree.operands[at + 1 :])), figures


class _Comparison:
    def __init__(self, answer: Formula, key: Formula, variables: tuple[Variable, ...]) -> None:
        self.answer = answer
        self.key = key
        self.variables = variables
        self.count = len(key.cells)
        self.jumping = [formula.tree for formula in (key, answer) if formula.operations & JUMPS]
        # A border that was rounded shows only when it is moved in the right direction.
        self.roundings = [
            list(islice(_roundings(answer.tree, sign), MOST_DECIMALS))
            for sign in ((1, -1) if answer.tree in self.jumping else (1,))
        ]
        # A key that was worked out in floats has no exact form to ask for.
        self.is_inexact = any(figures >= _FLOAT_FIGURES for _, figures in _roundings(key.tree))
        self.is_piecewise = bool((key.operations | answer.operations) & PIECEWISE)
        used = key.tree.free_names() | {part.value for part in key.tree.walk() if part.operation == "member"}
        self.domain_is_open = any(not v.domain and not v.shape and v.name in used for v in variables)

    def likenesses(self) -> tuple[Likeness, ...]:
        worst, compared = [Likeness.SAME] * self.count, []
        for point, wanted in self._trials():
            try:
                found = self._at(point, wanted, worst)
                compared.append(point)
            except OverflowError:
                continue
            except Undefined:
                # ln x + ln y serves for ln(xy), unless the question is about negative values too.
                excused = self.domain_is_open and not self.is_piecewise
                is_far = not point.is_near and "cases" not in self.answer.operations
                found = [Likeness.SAME if excused or is_far else Likeness.UNSURE] * self.count
            worst = list(map(max, worst, found))
            if min(worst) == Likeness.DIFFERENT:
                return tuple(worst)
        is_sure = len(compared) >= FEWEST_POINTS and all(
            survey_of(tree, self.variables).is_complete(compared) for tree in self.jumping
        )
        return tuple(worst if is_sure else (max(w, Likeness.UNSURE) for w in worst))

    def _trials(self) -> Iterator[tuple[Point, Any]]:
        """The points to compare at, with the key's values there."""
        yield from samples(
            self.key.tree, self.variables, POINTS_IF_PIECEWISE if self.is_piecewise else POINTS
        )
        for tree in self.jumping:
            for point in survey_of(tree, self.variables).beside:
                try:
                    yield point, value_at(self.key.tree, point)
                except (Undefined, OverflowError):
                    continue

    def _at(self, point: Point, wanted: Any, worst: list[Likeness]) -> list[Likeness]:
        found = self._flat(value_at(self.answer.tree, point), wanted)
        targets = self._flat(wanted, wanted)
        gaps = [abs(a - b) for a, b in zip(found, targets, strict=True)]
        share = _EQUAL_AS_FLOATS if self.is_inexact else _EQUAL
        apart = [gap > share * abs(target) for gap, target in zip(gaps, targets, strict=True)]
        if self.key.shape and len(apart) == self.count:
            # A cell that is known to differ needs no more digits.
            apart = [a and so_far is not Likeness.DIFFERENT for a, so_far in zip(apart, worst, strict=True)]
        if any(apart):
            apart = [a and b for a, b in zip(apart, self._lasting(point, gaps, wanted), strict=True)]
        if not any(apart):
            return [Likeness.SAME] * self.count
        # √(σ²) is σ if the question means σ to be positive, which its author has not said.
        may_be_outside = self.domain_is_open and not self.is_piecewise and not point.is_positive
        unlike = Likeness.UNSURE if may_be_outside else Likeness.DIFFERENT
        rounded = Likeness.SAME if self.is_inexact else Likeness.ROUNDED
        fine, coarse = self._bands(point, found, wanted)
        likenesses = []
        for is_apart, gap, by_long, by_short in zip(apart, gaps, fine, coarse, strict=True):
            if not is_apart:
                likenesses.append(Likeness.SAME)
            elif gap <= by_long:
                likenesses.append(rounded)
            else:
                likenesses.append(Likeness.COARSE if gap <= by_long + by_short else unlike)
        return likenesses if self.key.shape else [max(likenesses)]

    def _flat(self, value: Any, wanted: Any) -> list[Any]:
        """A value's entries, if it has the key's size. A vector that is written out may be a row or a column."""
        if type(value) is type(wanted) is Identity:
            return [value.scale]
        if type(wanted) is Identity:
            raise Misfit
        if "cases" in self.answer.operations | self.key.operations and not self.key.shape:
            # A piece that is a plain 0 stands for a vector of zeros.
            if type(wanted) is list and value == 0:
                return [value] * len(entries(wanted))
            if type(value) is list and wanted == 0:
                return [max(map(abs, entries(value)))]
        value = sized(value, wanted)
        if len(self.key.shape) == 1 and shape(value) != shape(wanted):
            value = transposed(value)
        if type(value) is Identity or shape(value) != shape(wanted):
            raise Misfit
        return entries(value)

    def _lasting(self, point: Point, gaps: list[Any], wanted: Any) -> list[bool]:
        """Whether each gap is still there with many more digits. One that digits lost on the way made is not."""
        answer, key = (
            self._flat(value_at(f.tree, point, MORE_BITS), wanted) for f in (self.answer, self.key)
        )
        return [
            abs(a - b) > max(gap * 2.0 ** (-BITS // 2), _EQUAL * abs(b), 1e-150)
            for a, b, gap in zip(answer, key, gaps, strict=True)
        ]

    def _bands(self, point: Point, found: list[Any], wanted: Any) -> list[list[Any]]:
        """How far each entry of the answer can be moved by rounding its long decimals, and its short ones."""
        bands = [[0] * len(found), [0] * len(found)]
        for ways in zip(*self.roundings, strict=True):
            band = bands[ways[0][1] < FULL_FIGURES]
            moved = [self._flat(value_at(tree, point), wanted) for tree, _ in ways]
            for at, value in enumerate(found):
                band[at] += MARGIN * max(abs(values[at] - value) for values in moved)
        return bands
