"""A student's own working: the problem solved onward from the values that they wrote."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from examgen.authoring.drawing import WIDEST_BAND, WIDEST_BAND_AT_ZERO
from examgen.authoring.keys import Key, Variant
from examgen.authoring.rounding import UNDEFINED, bands
from examgen.exam.exam import ExamPart, ExamProblem
from solvers.graph import Solution
from solvers.polynomial import Polynomial
from solvers.values import entries, shaped_like

MOST_BITS = 4096
NEAR_MISS = 0.05  # rounding moves a key by 1% at most, so nothing further off than this is down to rounding


def near_misses(key: Key, value: Any, target: Any) -> list[bool]:
    """Entry by entry, whether rounding could explain the gap."""
    return [
        entry is not None and abs(entry - wanted) <= NEAR_MISS * abs(wanted) + _cancellation(true, band)
        for entry, wanted, true, band in zip(
            entries(value), entries(target), entries(key.value), key.band, strict=True
        )
    ]


def _cancellation(key_entry: Any, band: float) -> float:
    """A recomputed value may be near zero and yet carry the rounding error of one of the key's size."""
    return 5 * band + min(WIDEST_BAND * abs(float(key_entry)) or 1, WIDEST_BAND_AT_ZERO)


def _is_manageable(value: Any) -> bool:
    """Absurd earlier answers can lead to numbers too large to compare or to print."""
    for number in value.terms.values() if isinstance(value, Polynomial) else entries(value):
        if type(number) is Fraction and number.denominator.bit_length() > MOST_BITS:
            return False
        if type(number) in (int, float, Fraction) and not math.isfinite(number):  # or it overflows
            return False
    return True


class Working:
    def __init__(self, problem: ExamProblem, variant: Variant) -> None:
        self.problem = problem
        self.variant = variant
        self.written: dict[str, Any] = {}
        self.slipped_coarsely = False
        """A wrong value was written with fewer digits than the student may have gone on with."""
        self._solution: Solution | None = None

    def write(self, part: ExamPart, value: Any, computed: Any) -> None:
        """Empty cells take the computed value, and counts stay whole numbers."""
        if part.kind.numeric:
            flat, model = entries(value), entries(computed)
            if any(entry is None for entry in flat) or int in map(type, model):
                pairs = zip(flat, model, strict=True)
                value = shaped_like(
                    value,
                    [c if v is None else int(v) if type(c) is int and v == int(v) else v for v, c in pairs],
                )
        self.written[part.name] = value
        if self._solution is not None:
            self._solution = self._solution.changed(part.name, value)

    @property
    def solution(self) -> Solution:
        """Made late, since a right answer needs no solver."""
        if self._solution is None:
            self._solution = self.problem.type.solve_stored(self.variant.given)
            self._solution.update(self.written)
        return self._solution

    def follow(self, part: ExamPart, value: Any, right: list[bool]) -> tuple[Any, list[bool]]:
        """What the written values lead to (the key, if nothing), and which entries are right or match that."""
        key = self.variant.keys[part.name]
        try:
            target = key.kind.comparable(self.solution[part.name], key)
            if target is not None and _is_manageable(target):
                return target, self._matches(self.solution, part, value, target, right)
        except UNDEFINED:
            pass
        return key.value, right

    def known_mistake(self, part: ExamPart, value: Any, expected: Any) -> str:
        """The name of one that gives this value, if any does."""
        kind, key = self.problem.type, self.variant.keys[part.name]
        # A mistake further back than an answered part would have shown there.
        within_reach = kind.graph.reach(part.name, frozenset(self.written))
        for name, (replaces, step) in kind.mistakes.items():
            try:
                wrong = self.solution.call(step) if replaces in within_reach else None
                if wrong is None:
                    continue
                mistaken = self.solution.changed(replaces, wrong, keep=self.written)
                target = key.kind.comparable(mistaken[part.name], key)
                if target is None or (
                    key.kind.numeric and part.precision.is_usual and not all(near_misses(key, value, target))
                ):
                    continue
                harmless = all(key.matches(target, expected, key.band, part.precision))
                if not harmless and all(
                    self._matches(mistaken, part, value, target, [False] * len(key.band))
                ):
                    return name
            except UNDEFINED:
                continue
        return ""

    def _matches(
        self, solution: Solution, part: ExamPart, value: Any, target: Any, settled: Sequence[bool]
    ) -> list[bool]:
        """First with the key's band, and only after a near miss with the target's own, which is costly."""
        key = self.variant.keys[part.name]

        def within(band: list[float]) -> list[bool]:
            return [
                a or b for a, b in zip(settled, key.matches(value, target, band, part.precision), strict=True)
            ]

        if not key.kind.numeric or key.exact:
            return within(key.band)
        sizes = [abs(float(entry)) for entry in entries(target)]
        borrowed = [min(band, WIDEST_BAND * size) for band, size in zip(key.band, sizes, strict=True)]
        close = within(borrowed)
        if all(close):
            return close
        near = [self.slipped_coarsely or missed for missed in near_misses(key, value, target)]
        if all(good or not missed for good, missed in zip(close, near, strict=True)):
            return close
        roundings = {p.name: p.precision.rounding for p in self.problem.parts if p.name in self.written}
        own = bands(solution, self.variant.keys, [part.name], roundings)[part.name]
        return within(
            [max(a, b) if is_near else a for a, b, is_near in zip(borrowed, own, near, strict=True)]
        )
