"""Whether keeping fewer digits, down to two, explains an answer's distance from a value."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from examgen.precision import WORKING, Rounding
from solvers.values import Number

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


def decimals_of(number: Number) -> int:
    """Count the decimals that a number takes to write; 160 takes -1."""
    if type(number) is float or 10**IN_FULL % number.denominator:
        return IN_FULL
    if number.denominator == 1:
        return len(str(number).rstrip("0")) - len(str(number)) if number else 0
    return _decimals_of_denominator(number.denominator)


@cache
def _decimals_of_denominator(denominator: int) -> int:
    return next(places for places in count() if 10**places % denominator == 0)


def figures_of(number: Number) -> int:
    return decimals_of(number) + 1 + math.floor(math.log10(abs(number))) if number else 0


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

    No band is worked out for the sake of the entries that are `accepted` already.
    """

    def __init__(self, written: list[Number], accepted: Sequence[bool] = ()) -> None:
        self.written = written
        self.accepted = accepted
        filled = [entry for entry in written if entry is not None]
        self.decimals = max(map(decimals_of, filled), default=0)
        self.figures = max(map(figures_of, filled), default=0)
        self.places = max(self.decimals, FEWEST)
        """The decimals that were kept, as zeros at the end may have been left off."""
        self.reach = Reach(0.1, 5 * 10.0**-self.places) if self.decimals >= FEWEST else _SHORTER_THAN_KEPT

    def rounded_from(self, target: list[Number], bands: Bands | None = None) -> list[bool]:
        """Say, entry by entry, whether it is the target's rounded, or reached by rounded working."""
        found = [entry == wanted for entry, wanted in zip(self.written, target, strict=True)]
        gaps = self._gaps(target)
        for at, gap in gaps.items():
            found[at] = gap.is_within(0)
        if bands and self.accepted:
            found = [
                is_found or is_accepted for is_found, is_accepted in zip(found, self.accepted, strict=True)
            ]
        for rounding, reach in self._habits():
            near = [at for at, gap in gaps.items() if not found[at] and gap.is_within(reach.of(gap.target))]
            if near and bands:  # they are costly
                band = bands(rounding)
                for at in near:
                    found[at] = gaps[at].is_within(band[at])
        return found

    def may_be_rounded_from(self, target: list[Number]) -> bool:
        """Say whether any entry is off by so little that rounded working might explain it."""
        return bool(self._gaps(target))

    def repeat(self, outcome: list[Number]) -> bool:
        """Say whether all entries are those that some rounded working gives, too nearly for chance."""
        most = 2 * _SLACK * 10.0 ** -min(self.places, WORKING.figures)
        pairs = zip(self.written, outcome, strict=True)
        return self.figures > FEWEST and all(w is not None and abs(float(w) - o) <= most for w, o in pairs)

    def _habits(self) -> Iterator[tuple[Rounding, Reach]]:
        """List how the student may have rounded their working, going by the digits that they wrote."""
        if self.places <= WORKING.figures:
            yield Rounding(self.places, 0), self.reach
        if self.figures <= FEWEST + 1:
            yield Rounding(None, FEWEST + 1), self.reach
        if self.figures <= FEWEST:
            yield Rounding(FEWEST, FEWEST), self.reach
        else:
            yield Rounding(FEWEST, FEWEST), _FAR_LONGER_THAN_KEPT
            yield Rounding(FEWEST + 1, FEWEST + 1), _LONGER_THAN_KEPT

    def _gaps(self, target: list[Number]) -> dict[int, _Gap]:
        """Measure, by position, the entries that are off but within reach."""
        gaps = {}
        for at, (entry, wanted) in enumerate(zip(self.written, target, strict=True)):
            # No one rounds a count, or one whole number to another.
            if entry is None or type(wanted) is int or entry == wanted:
                continue
            written, true = float(entry), float(wanted)
            if written.is_integer() and true.is_integer():
                continue
            # It was rounded to its last place, if that keeps two figures or decimals.
            places = max(decimals_of(entry), min(self.places, _FEWEST_FIGURES.decimals(true)))
            # The last digit may have been cut off, and a third may be off by one, as the fourth may.
            is_lenient = places >= FEWEST and (figures_of(entry) > FEWEST or 0 < written * true < true * true)
            gap = _Gap(abs(written - true), true, 10.0**-places, is_lenient)
            if gap.is_within(max(self.reach.of(true), _LONGER_THAN_KEPT.of(true))):
                gaps[at] = gap
        return gaps
