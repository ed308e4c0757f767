"""Whether keeping fewer digits, down to two, explains an answer's distance from a value."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from operator import sub
from typing import NamedTuple

from examgen.precision import WORKING, Rounding
from solvers.arithmetic import decimals_for
from solvers.values import Number, as_float, gap_between

FEWEST = 2
IN_FULL = 12  # the decimals of a number that does not end
_FEWEST_FIGURES = Rounding(None, FEWEST)
_SLACK = 1 + 1e-9

Bands = Callable[[Rounding], list[float]]
"""How far working at a rounding can move each entry."""


class Reach(NamedTuple):
    """The most that rounding is held to explain, however sensitive the working. Beyond it lie slips."""

    share: float
    amount: float

    def of(self, wanted: float) -> float:
        return max(self.share * abs(wanted), self.amount)


# An answer that shows more digits than were kept, or ends in zeros by chance, is as likely to be a slip.
_LONGER_THAN_KEPT = Reach(0.02, 0.002)
_FAR_LONGER_THAN_KEPT = Reach(0.02, 0)
_SHORTER_THAN_KEPT = Reach(0.02, 0.03)


@cache
def _reach_at(decimals: int) -> Reach:
    return Reach(0.1, 5 * 10.0**-decimals) if decimals >= FEWEST else _SHORTER_THAN_KEPT


def decimals_of(number: Number) -> int:
    """Count the decimals that a number takes to write; 160 takes -1."""
    if type(number) is float:
        return IN_FULL
    above, below = number.as_integer_ratio()
    if below == 1:
        return len(str(above).rstrip("0")) - len(str(above)) if above else 0
    return decimals_for(below, IN_FULL) or IN_FULL


def figures_of(number: Number) -> int:
    return _figures(as_float(number), decimals_of(number))


def _figures(number: float, decimals: int) -> int:
    return decimals + 1 + math.floor(math.log10(abs(number))) if number else 0


class _Gap(NamedTuple):
    """How far one entry lies from its target, and one unit in the place to which it was rounded."""

    size: float
    target: float
    unit: float
    may_be_off_by_one: bool

    def is_within(self, band: float) -> bool:
        return self.size <= _SLACK * max(self.unit / 2 + band, self.unit if self.may_be_off_by_one else 0)


class Digits:
    """The entries of one answer as written. An empty cell is None.

    Those that are `accepted` already count as explained, so that no work is spent on them.
    """

    def __init__(self, written: list[Number], accepted: Sequence[bool] = ()) -> None:
        self.written = written
        self.accepted = list(accepted) or [False] * len(written)
        self._decimals = {at: decimals_of(entry) for at, entry in enumerate(written) if entry is not None}
        self.decimals = max(self._decimals.values()) if self._decimals else 0
        self.places = max(self.decimals, FEWEST)
        """The decimals that were kept, as zeros at the end may have been left off."""
        self.reach = _reach_at(self.decimals)

    @property
    def figures(self) -> int:
        return max([_figures(as_float(self.written[at]), n) for at, n in self._decimals.items()], default=0)

    def rounded_from(self, target: list[Number], *bands: Bands) -> list[bool]:
        """Say, entry by entry, whether it is the target's rounded, or reached by rounded working.

        Bands are costly, so each is worked out only for an entry that those before it leave within reach.
        """
        found, gaps = self.accepted.copy(), {}
        for at, (entry, wanted) in enumerate(zip(self.written, target, strict=True)):
            if found[at]:
                continue
            if gap := self._gap(at, wanted):
                found[at], gaps[at] = gap.is_within(0), gap
            else:
                found[at] = entry is not None and not gap_between(entry, wanted)
        for band_of, (rounding, reach) in product(bands, self._habits()) if bands and gaps else ():
            near = [at for at, gap in gaps.items() if not found[at] and gap.is_within(reach.of(gap.target))]
            if near:
                band = band_of(rounding)
                for at in near:
                    found[at] = gaps[at].is_within(band[at])
        return found

    def may_be_rounded_from(self, target: list[Number]) -> bool:
        """Say whether any open entry is off by so little that rounded working might explain it."""
        return any(self._gap(at, wanted) for at, wanted in enumerate(target) if not self.accepted[at])

    @property
    def can_tell_outcomes(self) -> bool:
        """Say whether there are too many digits to repeat some working's outcome by chance."""
        return self.decimals >= FEWEST and self.figures > FEWEST

    def repeat_any(self, outcomes: Iterable[list[Number]]) -> bool:
        """Say whether all entries are those that one of these rounded workings gives."""
        if len(self._decimals) < len(self.written):
            return False
        written, most = (
            list(map(as_float, self.written)),
            2 * _SLACK * 10.0 ** -min(self.places, WORKING.figures),
        )
        return any(max(map(abs, map(sub, written, outcome))) <= most for outcome in outcomes)

    def _habits(self) -> Iterator[tuple[Rounding, Reach]]:
        """List how the student may have rounded their working, going by the digits that they wrote."""
        if self.places <= WORKING.figures:
            yield Rounding(self.places, 0), self.reach
        figures = self.figures
        if figures <= FEWEST + 1:
            yield Rounding(None, FEWEST + 1), self.reach
        if figures <= FEWEST:
            yield Rounding(FEWEST, FEWEST), self.reach
        else:
            yield Rounding(FEWEST, FEWEST), _FAR_LONGER_THAN_KEPT
            yield Rounding(FEWEST + 1, FEWEST + 1), _LONGER_THAN_KEPT

    def _gap(self, at: int, wanted: Number) -> _Gap | None:
        """Measure an entry that is off, but within reach."""
        # No one rounds a count, or one whole number to another.
        if at not in self._decimals or type(wanted) is int:
            return None
        written, true, decimals = as_float(self.written[at]), as_float(wanted), self._decimals[at]
        if (written.is_integer() and true.is_integer()) or written == true:
            return None
        furthest = max(self.reach.of(true), _LONGER_THAN_KEPT.of(true))
        if abs(written - true) > _SLACK * (furthest + 10.0**-decimals):  # most slips are plainly too far off
            return None
        # It was rounded to its last place, if that keeps two figures or decimals.
        places = max(decimals, min(self.places, _FEWEST_FIGURES.decimals(true)))
        # The last digit may have been cut off, and a third may be off by one, as the fourth may.
        is_lenient = places >= FEWEST and (
            _figures(written, decimals) > FEWEST or 0 < written * true < true * true
        )
        gap = _Gap(abs(written - true), true, 10.0**-places, is_lenient)
        return gap if gap.is_within(furthest) else None
