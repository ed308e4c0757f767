"""Points at which equations hold, found by solving them for each variable in turn."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from solvers.formulas import matrices
from solvers.formulas.borders import MOST_WORK
from solvers.formulas.evaluation import TooCostly, Trail, Undefined, value_at
from solvers.formulas.sampling import Coordinate, Point
from solvers.formulas.tree import Node
from solvers.formulas.variables import Variable
from solvers.values import entries

STARTS = (0, 1, 2, 3, 6)  # the serials of points near 0
MOST_STEPS = 20
FAR = Fraction(60)
_Values = dict[Coordinate, Fraction]
_NUDGE = Fraction(1, 10**25)
_FAST = 10
_SOLVED = 1e-42
_NEGLIGIBLE = 1e-20


class Root(NamedTuple):
    point: Point
    is_trivial: bool
    """The unknowns are all 0, which solves many a wrong equation too."""


def gaps_at(equations: tuple[Node, ...], point: Point, trail: Trail | None = None) -> list[Any]:
    """Left minus right, for each entry of each equation or inequality."""
    gaps = (value_at(equation._replace(operation="gap"), point, trail=trail) for equation in equations)
    return [entry for gap in gaps for entry in entries(gap)]


def holds_at(equations: tuple[Node, ...], point: Point) -> bool | None:
    """None where they have no value."""
    try:
        return bool(max(map(abs, gaps_at(equations, point))) < _NEGLIGIBLE)
    except (Undefined, OverflowError):
        return None


@lru_cache(maxsize=256)
def solutions(equations: tuple[Node, ...], variables: tuple[Variable, ...]) -> list[Root]:
    """Raises Misfit or TooCostly."""
    found, trail = [], Trail()
    for serial in STARTS:
        start = Point(variables, serial)
        with suppress(Undefined, OverflowError):
            for unknowns in _choices(start, len(gaps_at(equations, start))):
                for guess in _guesses(start, unknowns):
                    with suppress(Undefined, OverflowError):
                        found += _solved(equations, start, guess, trail)
        if trail.work > MOST_WORK / 2:
            break
    return found


def _choices(start: Point, count: int) -> Iterator[list[Coordinate]]:
    """As many numbers as there are equations, beginning at each variable."""
    coordinates = list(start.reals)
    firsts = {coordinate[0]: at for at, coordinate in reversed(list(enumerate(coordinates)))}
    for at in firsts.values() if count <= len(coordinates) else ():
        yield (coordinates[at:] + coordinates[:at])[:count]


def _guesses(start: Point, unknowns: list[Coordinate]) -> list[_Values]:
    """From both sides, so that both roots of a square are found."""
    near = {unknown: start.reals[unknown][1] for unknown in unknowns}
    if len(unknowns) == 1:
        return [near, dict.fromkeys(unknowns, FAR), dict.fromkeys(unknowns, -FAR)]
    return [near, {unknown: -value for unknown, value in near.items()}]


def _solved(equations: tuple[Node, ...], start: Point, values: _Values, trail: Trail) -> list[Root]:
    """What Newton's method finds within the variables' domains: one solution, or none."""
    unknowns = list(values)
    last = None
    for _ in range(MOST_STEPS):
        if trail.work > MOST_WORK:
            raise TooCostly
        gaps = gaps_at(equations, start.having(values), trail)
        if max(map(abs, gaps)) < _SOLVED:
            is_inside = all(_is_within(start.reals[unknown][0], value) for unknown, value in values.items())
            return [Root(start.having(values), not any(values.values()))] if is_inside else []
        if last is not None and len(unknowns) > 1 and max(map(abs, gaps)) > last / _FAST:
            break  # steps in several unknowns are costly, so only those that close in quickly go on
        last = max(map(abs, gaps))
        nudged = [gaps_at(equations, start.having(values | {u: values[u] + _NUDGE}), trail) for u in unknowns]
        slopes = [[(moved[at] - gap) * _NUDGE.denominator for moved in nudged] for at, gap in enumerate(gaps)]
        inverse = matrices.eliminated(slopes, _NEGLIGIBLE)[1]
        if not inverse:
            break
        for unknown, row in zip(unknowns, inverse, strict=True):
            value = values[unknown] - Fraction(str(sum(a * b for a, b in zip(row, gaps, strict=True))))
            values[unknown] = value if abs(value) > _NEGLIGIBLE else Fraction(0)
    return []


def _is_within(domain: str, value: Fraction) -> bool:
    low, high = Variable("", domain).ends
    return (low is None or value >= low) and (high is None or value <= high)
