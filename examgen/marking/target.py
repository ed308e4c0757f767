"""A value that an answer is compared with, and the working that leads to it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from operator import or_
from types import NoneType
from typing import Any

from examgen.authoring import ProblemType
from examgen.authoring.drawing import WIDEST_BAND, WIDEST_BAND_AT_ZERO
from examgen.authoring.keys import Key
from examgen.authoring.rounding import UNDEFINED, Sensitivity
from examgen.authoring.routes import Detour, Route, rounding_each_operation
from examgen.exam.problem import ExamPart
from examgen.marking.imprecision import FEWEST, Digits
from examgen.precision import WORKING, Rounding
from solvers.graph import Solution
from solvers.values import Number, as_float, entries, floats_of, same_shape
from solvers.vectors import add

NEAR_MISS = 0.05  # nothing further off than this is down to rounding as the paper asks
_AS_ASKED = [
    *(Rounding(places, figures) for places in range(5, 9) for figures in (4, places)),
    *(Rounding(4, figures) for figures in range(4, 7)),
]
_COARSER = [
    *(Rounding(places, 0) for places in range(FEWEST, 7)),
    *(Rounding(places, figures) for figures in range(FEWEST, 5) for places in (None, figures)),
]


@dataclass(slots=True)
class Target:
    """The key, what a student's earlier answers lead to, or what a known mistake does."""

    type: ProblemType
    keys: Mapping[str, Key]
    part: ExamPart
    solution: Solution
    value: Any
    answered: Mapping[str, Rounding]
    """The earlier parts that the student answered, and how far each may have been rounded."""
    is_own: bool = False
    """The solution holds the student's answers to those."""
    replaced: str = ""
    """The step that a mistake has replaced."""
    after_error: bool = False
    """An earlier answer is off, so that routes may lead to different values."""
    twin: "Target | None" = None
    """The key, if it has this very solution, so that a route to the part need be taken only once."""
    key: Key = field(init=False)
    _bands: dict[Rounding, list[float]] = field(init=False)
    _detours_found: list[Detour] | None = None
    _sensitivity: Sensitivity | None = None

    def __post_init__(self) -> None:
        self.key = self.keys[self.part.name]
        self._bands = {} if self.is_own else {WORKING: self.key.band}

    def matches(self, value: Any, accepted: list[bool]) -> list[bool]:
        """Say which entries the graph's own route gives, with the digits that the paper asks for.

        No work is spent on those that are `accepted` already.
        """
        return self._matches(value, self.value, accepted)

    def matches_by_routes(self, value: Any, accepted: list[bool]) -> list[bool]:
        """Do as `matches` does, for the other routes."""
        found = accepted
        is_open_near = self.key.kind.numeric and any(self._near(value, self.value, accepted))
        if not is_open_near and not self._detours:
            return found
        is_near = self._near_but_off(value, self.value)
        if is_near and is_open_near:
            found = either(found, self._matches_by_unstated_route(value))
        # Outcomes are quick to try, so those of every route come before any route's band.
        for way_to_match, detour in product(
            (self._matches_on, self._matches_in_band), self._detours_for(is_near)
        ):
            if all(found):
                break
            with suppress(*UNDEFINED):
                for matches in way_to_match(detour, value, found):
                    if all(found := either(found, matches)):
                        break
        return found

    def explains(self, digits: Digits) -> list[bool]:
        """Say which entries any route gives, with fewer digits than the paper asks for."""
        found = digits.rounded_from(entries(self.value), self._band, self._whole_band)
        if all(found) or not self._detours:
            return found
        for detour in self._detours_for(digits.may_be_rounded_from(entries(self.value))):
            if all(found):
                break
            with suppress(*UNDEFINED):
                found = either(found, self._explains_on(detour, digits))
        return found

    def _matches(self, value: Any, wanted: Any, accepted: list[bool]) -> list[bool]:
        """Try the key's band first, and only after a near miss the target's own, which is costly."""
        key, precision = self.key, self.part.precision
        if not key.kind.numeric or key.exact:
            return key.matches(value, wanted, key.band, precision)
        close = key.matches(value, wanted, key.band if self.replaced else self._borrowed(wanted), precision)
        if all(close) or not self.is_own:
            return close
        done = either(close, accepted)
        # A value written to few digits may have been carried on with more, which can move this one far.
        anywhere = not {WORKING}.issuperset(self.answered.values())
        near = [not is_done for is_done in done] if anywhere else self._near(value, wanted, done)
        if not any(near):
            return close
        own = [band if is_near else 0 for band, is_near in zip(self._band(WORKING), near, strict=True)]
        return either(close, key.matches(value, wanted, own, precision))

    def _borrowed(self, wanted: Any) -> list[float]:
        """Narrow the key's band where the value is far smaller than the key."""
        if not any(self.key.band):
            return self.key.band
        pairs = zip(self.key.band, entries(wanted), strict=True)
        return [band and min(band, WIDEST_BAND * abs(as_float(entry))) for band, entry in pairs]

    def _matches_by_unstated_route(self, value: Any) -> list[bool]:
        """Allow a little more for an answer in full digits, as a student may round what no step holds."""
        key = self.key
        if key.exact or Digits(entries(value)).decimals < WORKING.figures:
            return [False] * len(key.band)
        rows = zip(entries(self.value), key.band, self._band_inside(WORKING), strict=True)
        rounded_inputs = any(key.band)
        slack = [
            min(
                2 * band + inside + (WORKING.unit(wanted) if rounded_inputs else 0), WIDEST_BAND * abs(wanted)
            )
            for wanted, band, inside in rows
        ]
        return key.matches(value, self.value, slack, self.part.precision)

    def _matches_on(self, detour: Detour, value: Any, accepted: list[bool]) -> Iterator[list[bool]]:
        """Try what a route gives, exactly and when rounded as the paper asks."""
        yield from (
            self._matches(value, centre, accepted) for centre in detour.exact if same_shape(centre, value)
        )
        if self._may_be_rounded_on(detour, value) and NoneType not in map(type, entries(value)):
            written = floats_of(value)
            for rounding in _AS_ASKED if detour.route.unstable else [WORKING]:
                if any(self._is_outcome(written, entries(outcome)) for outcome in detour.rounded(rounding)):
                    yield [True] * len(written)

    def _matches_in_band(self, detour: Detour, value: Any, accepted: list[bool]) -> Iterator[list[bool]]:
        key, precision = self.key, self.part.precision
        if detour.route.unstable or not detour.route.rounds or not key.kind.numeric or key.exact:
            return
        for way, centre in enumerate(detour.exact):
            near = self._near(value, centre, accepted)
            # A wide band is for working that shows its digits. A shorter answer in it is at best imprecise.
            if any(near) and (Digits(entries(value)).decimals > FEWEST or not precision.is_usual):
                slacks = zip(self._band_on(detour, way, WORKING), near, strict=True)
                yield key.matches(value, centre, [slack * is_near for slack, is_near in slacks], precision)

    def _may_be_rounded_on(self, detour: Detour, value: Any) -> bool:
        if not detour.route.rounds or not self.key.kind.numeric or self.key.exact:
            return False
        return detour.route.unstable or any(self._near_but_off(value, centre) for centre in detour.exact)

    def _is_outcome(self, written: list[float], outcome: list[Number]) -> bool:
        key, precision = self.key, self.part.precision
        for entry, wanted, band in zip(written, outcome, key.band, strict=True):
            if not precision.accepts(entry, wanted, band + WORKING.unit(wanted)):
                return False
        return True

    def _explains_on(self, detour: Detour, digits: Digits) -> list[bool]:
        if detour.route.rounds and digits.can_tell_outcomes:
            roundings = _COARSER if detour.route.unstable else [Rounding(digits.places, 0)]
            if digits.repeat_any(entries(way) for rounding in roundings for way in detour.rounded(rounding)):
                return [True] * len(self.key.band)
        found = [False] * len(self.key.band)
        for way, centre in enumerate([] if detour.route.unstable else detour.exact):
            found = either(found, digits.rounded_from(entries(centre), partial(self._band_on, detour, way)))
        return found

    def _band_on(self, detour: Detour, way: int, rounding: Rounding) -> list[float]:
        return add(detour.bands(rounding)[way], self._band(rounding))

    def _detours_for(self, is_near: bool) -> list[Detour]:
        """Leave out the routes that could only lead near this target, for an answer that is not."""
        return [detour for detour in self._detours if is_near or self.after_error or detour.route.unstable]

    @property
    def _detours(self) -> list[Detour]:
        if self._detours_found is None and self.type.routes:
            name, written = self.part.name, self.answered if self.is_own else ()
            routes = _routes_to(self.type, name, frozenset(self.answered))
            self._detours_found = [
                self.twin._detours[at]
                if self.twin and route.replaces == name
                else Detour(route, self.solution, name, written)
                for at, route in enumerate(routes)
            ]
        return self._detours_found or []

    def _band(self, rounding: Rounding) -> list[float]:
        """Sum how far each entry moves when every value on the graph's route is rounded in this way."""
        if rounding not in self._bands:
            name, answered = self.part.name, self.answered if self.is_own else {}
            written = {n: asked if rounding == WORKING else rounding for n, asked in answered.items()}
            self._bands[rounding] = [0.0] * len(self.key.band)
            with suppress(*UNDEFINED):
                self._sensitivity = self._sensitivity or Sensitivity(
                    self.solution, self.keys, [name], answered, self.replaced
                )
                self._bands[rounding] = self._sensitivity.bands(rounding, written)[name]
        return self._bands[rounding]

    def _band_inside(self, rounding: Rounding) -> list[float]:
        """Sum how far each entry moves when the operations inside the part's own step are rounded."""
        route = rounding_each_operation(self.type.graph.steps[self.part.name])
        with suppress(*UNDEFINED):
            for band in Detour(route, self.solution, self.part.name).bands(rounding):
                # The last operation gives the answer, whose rounding is allowed for already.
                pairs = zip(band, entries(self.value), strict=True)
                return [max(move - rounding.largest_error(entry), 0) for move, entry in pairs]
        return [0.0] * len(self.key.band)

    def _whole_band(self, rounding: Rounding) -> list[float]:
        return add(self._band(rounding), self._band_inside(rounding))

    def _near(self, value: Any, wanted: Any, done: list[bool]) -> list[bool]:
        """Say, for each entry that is not done with, whether rounding as the paper asks could explain the gap."""
        found = [False] * len(done)
        for at, (entry, aim, is_done) in enumerate(zip(entries(value), entries(wanted), done, strict=True)):
            if not is_done and entry is not None:
                target = as_float(aim)
                excess = abs(as_float(entry) - target) - NEAR_MISS * abs(target)
                found[at] = excess <= 0 or excess <= _cancellation(self.key, at)
        return found

    def _near_but_off(self, value: Any, wanted: Any) -> bool:
        key = self.key
        return key.kind.numeric and any(
            self._near(value, wanted, key.matches(value, wanted, key.band, self.part.precision))
        )


@cache
def _routes_to(problem_type: ProblemType, name: str, answered: frozenset[str]) -> list[Route]:
    """List the other routes to a step from the answered ones."""
    within_reach = problem_type.graph.reach(name, answered)
    return [route for route in problem_type.routes if route.replaces in within_reach]


def either(first: list[bool], second: list[bool]) -> list[bool]:
    return list(map(or_, first, second))


def _cancellation(key: Key, at: int) -> float:
    """Give the error to allow near zero.

    A recomputed value may be near zero and yet carry the rounding error of one of the key's size.
    """
    return 5 * key.band[at] + min(
        WIDEST_BAND * abs(as_float(entries(key.value)[at])) or 1, WIDEST_BAND_AT_ZERO
    )
