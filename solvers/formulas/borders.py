"""Points on both sides of each border between a formula's pieces, and whether all pieces were visited.

Points drawn at random would seldom tell `x > 0` from `x > 0.001`.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from solvers.formulas.evaluation import TooCostly, Trail, Undefined, value_at
from solvers.formulas.sampling import Point, point_of
from solvers.formulas.tree import JUMPS, RELATIONS, Node
from solvers.formulas.variables import Variable

CROSSINGS = 4  # of each border, at places where the formula passes into another piece
MOST_LINES = 88
MOST_NARROWINGS = 24
MOST_WORK = 150_000
_HAIR = Fraction(1, 10**10)  # of a line's length
_ON_BORDER = 1e-6


class Survey:
    """Crosses a formula's borders along lines between sampled points. Raises Misfit or TooCostly."""

    def __init__(self, tree: Node, variables: tuple[Variable, ...]) -> None:
        self.tree = tree
        self.variables = variables
        self.beside: list[Point] = []
        self.on: list[Point] = []
        self._work = 0
        reals = {variable.name for variable in variables if not variable.is_whole}
        wanted = {
            part: CROSSINGS
            for part in tree.walk()
            if part.operation in JUMPS and any(inner.value in reals for inner in part.walk())
        }
        self.crossed: set[Node] = set()
        for serial in range(MOST_LINES):
            if not any(wanted.values()):
                break
            self._follow(point_of(variables, serial), wanted)

    def _trail(self, point: Point, tolerance: float = 0) -> Trail:
        trail = Trail(tolerance)
        with suppress(Undefined, OverflowError):  # the conditions on the way there still count
            value_at(self.tree, point, trail=trail)
        self._work += trail.work
        if self._work > MOST_WORK:
            raise TooCostly
        return trail

    def _follow(self, start: Point, wanted: dict[Node, int]) -> None:
        first, last = self._trail(start).gaps, self._trail(start.moved(Fraction(1))).gaps
        places = {place[0]: place for place, gap in first.items() if gap * last.get(place, 0) < 0}
        for border, place in places.items():
            if not wanted.get(border):
                continue

            def gap_at(share: Fraction, place: Any = place) -> Any:
                return self._trail(start.moved(share)).gaps.get(place, 0)

            low, high = _narrowed(gap_at, first[place], last[place])
            sides = [start.moved(low), start.moved(high)]
            middle = start.moved((low + high) / 2)
            trails = [*map(self._trail, sides), self._trail(middle, _ON_BORDER)]
            matters = any(trail.pieces != trails[0].pieces for trail in trails)
            if matters or border not in self.crossed:
                self.beside += sides
                self.on.append(middle)
            self.crossed.add(border)
            wanted[border] -= matters

    def is_complete(self, points: list[Point]) -> bool:
        """Whether these points enter every piece, and find each comparison both true and false.

        A piece that is only a border, as `0 if x = 0`, has no value that counts, so finding it is enough.
        """
        self._work = 0
        missing = set(self._outcomes())
        for point, tolerance in (*((point, 0) for point in points), *((on, _ON_BORDER) for on in self.on)):
            if not missing:
                break
            trail = self._trail(point, tolerance)
            missing -= trail.truths | {(part, outcome) for (part, *_), outcome in trail.pieces.items()}
        return not missing

    def _outcomes(self) -> Iterator[tuple[Node, int]]:
        for part in self.tree.walk():
            if part.operation == "cases":
                yield from ((part, at) for at in range(0, len(part.operands), 2))
            elif part.operation == "indicator" or (part.operation in RELATIONS and not self._is_edge(part)):
                yield from ((part, True), (part, False))

    def _is_edge(self, relation: Node) -> bool:
        """Whether it only repeats an end of a variable's domain, as `0 ≤ p` does."""
        for one, other in (relation.operands, relation.operands[::-1]):
            if other.operation == "number" and one.operation in ("variable", "member"):
                return any(v.name == one.value and other.value in v.ends for v in self.variables)
        return False

    def idle_equalities(self) -> list[Node]:
        """Those such as `y = 1` for a real y, which hold at no sampled point and part no two regions."""
        sides = {frozenset(p.operands) for p in self.tree.walk() if p.operation in ("<", "≤", ">", "≥")}
        return [
            part
            for part in self.tree.walk()
            if part.operation in ("=", "≠") and part in self.crossed and frozenset(part.operands) not in sides
        ]


survey_of = lru_cache(maxsize=256)(Survey)


def _narrowed(gap_at: Callable[[Fraction], Any], first: Any, last: Any) -> tuple[Fraction, Fraction]:
    """Two close shares of a line, between which a gap changes sign. False position, in the Illinois form."""
    low, high, was_low = Fraction(0), Fraction(1), None
    for _ in range(MOST_NARROWINGS):
        guess = Fraction(float(low + (high - low) * Fraction(float(first / (first - last)))))
        before, after = max(guess - _HAIR, low), min(guess + _HAIR, high)
        gap = gap_at(before)
        if gap * gap_at(after) <= 0:
            return before, after
        is_low = gap * first > 0
        damping = 2 if is_low == was_low else 1
        if is_low:
            low, first, last = after, gap, last / damping
        else:
            high, first, last = before, first / damping, gap
        was_low = is_low
    return low, high
