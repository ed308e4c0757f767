"""Other routes that textbooks teach to a step, and what rounding on them does."""

import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Self

from examgen.precision import Rounding
from solvers.boundary import made_plain
from solvers.graph import Solution, Step
from solvers.values import Kept, Number, as_float, each, entries

KEPT = "kept"
"""The parameter by which a route takes the function that rounds a number as the student does."""


class Route(NamedTuple):
    """Another way to work the step that it `replaces`."""

    replaces: str
    step: Step
    unstable: bool = False
    """Rounding moves it so far that its band would hide slips, so only its very outcomes are accepted."""

    @property
    def rounds(self) -> bool:
        return KEPT in self.step.needs


@dataclass(slots=True)
class Detour:
    """A route, taken from a solution onward to the step `name`. The steps in `written` stay as they are."""

    route: Route
    solution: Solution
    name: str
    written: Collection[str] = ()
    _bands: dict[Rounding, list[list[float]]] = field(default_factory=dict)
    _outcomes: dict[Rounding | None, list[Any]] = field(default_factory=dict)
    _inputs: dict[str, Any] | None = None

    @property
    def exact(self) -> list[Any]:
        """The step's value by each way that the route yields."""
        return self.rounded(None)

    def rounded(self, rounding: Rounding | None) -> list[Any]:
        if rounding not in self._outcomes:
            self._outcomes[rounding] = self._taken(rounding.nearest if rounding else lambda number: number)
        return self._outcomes[rounding]

    def bands(self, rounding: Rounding) -> list[list[float]]:
        """For each way, sum its entries' moves when each number that is rounded moves by half a unit."""
        if rounding not in self._bands:
            self._bands[rounding] = self._summed_moves(rounding)
        return self._bands[rounding]

    def _summed_moves(self, rounding: Rounding) -> list[list[float]]:
        centres = [entries(value) for value in self._taken(float)]
        totals = [[0.0] * len(centre) for centre in centres]
        for turn in self._turns_rounded(rounding):
            for total, centre, moved in zip(totals, centres, self._nudged(turn, rounding), strict=False):
                for index, (before, after) in enumerate(zip(centre, entries(moved), strict=True)):
                    total[index] += abs(after - before)
        return totals

    def _turns_rounded(self, rounding: Rounding) -> list[int]:
        """Find which calls of `kept`, counted from 0, change their number."""
        changed = []

        def kept(number: Number) -> float:
            nearest = rounding.nearest(number)
            changed.append(abs(nearest - number) > 1e-12 * abs(nearest))
            return nearest

        self._taken(kept)
        return [turn for turn, is_changed in enumerate(changed) if is_changed]

    def _nudged(self, turn: int, rounding: Rounding) -> list[Any]:
        left = turn + 1

        def kept(number: Number) -> float:
            nonlocal left
            left -= 1
            return float(number) if left else float(number) + rounding.largest_error(number)

        return self._taken(kept)

    def _taken(self, kept: Kept) -> list[Any]:
        replaces, step, _ = self.route
        if self._inputs is None:
            if self.solution[replaces] is None:
                return []
            self._inputs = {need: self.solution.as_made(need) for need in step.needs if need != KEPT}
        self._inputs[KEPT] = kept
        given = step.function(*map(self._inputs.__getitem__, step.needs))
        yielded = given if hasattr(given, "__next__") else [given]
        ways = [made_plain(way)[0] for way in yielded if way is not None]
        if replaces == self.name:
            return ways
        return [self.solution.changed(replaces, way, keep=self.written)[self.name] for way in ways]


def rounding_each_operation(step: Step) -> Route:
    """Make the route of a student who works this step as it is written, and rounds every result in it."""

    def worked(kept: Kept, *values: Any) -> Any:
        def on_display(value: Any) -> Any:
            return _OnDisplay(value, kept) if type(value) in (float, Fraction) else value

        try:
            return each(float, made_plain(step.function(*[each(on_display, value) for value in values]))[0])
        except Exception:  # the step may need exact fractions, and was not written for this
            return None

    return Route(step.name, Step(step.name, (KEPT, *step.needs), worked))


class _OnDisplay(float):
    """A number whose arithmetic passes each result through `kept`."""

    kept: Kept

    def __new__(cls, value: Number, kept: Kept) -> Self:
        number = super().__new__(cls, as_float(value))
        number.kept = kept
        return number

    def operand(self, other: Number) -> float:
        """A plain float is what a function such as `exp` gave, which is rounded too."""
        return float(self.kept(other) if type(other) is float else other)

    def __neg__(self) -> "_OnDisplay":
        return _OnDisplay(-float(self), self.kept)


def _add_operation(name: str, operation: Callable[[float, float], float]) -> None:
    def forward(self: _OnDisplay, other: Number) -> _OnDisplay:
        return _OnDisplay(self.kept(operation(float(self), self.operand(other))), self.kept)

    def reflected(self: _OnDisplay, other: Number) -> _OnDisplay:
        return _OnDisplay(self.kept(operation(self.operand(other), float(self))), self.kept)

    setattr(_OnDisplay, f"__{name}__", forward)
    setattr(_OnDisplay, f"__r{name}__", reflected)


for _name in ("add", "sub", "mul", "truediv", "pow"):
    _add_operation(_name, getattr(operator, _name))
