"""Whether keeping fewer digits, down to two, explains an answer's distance from a value."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from examgen.precision import WORKING, Rounding
from solvers.values import Number

FEWEST = 2
IN_FULL = 12  # the decimals of a number that does not end
_FEWEST_FIGURES = Rounding(None, FEWEST)
_SLACK = 1 + 1e-9

Bands = Callable[[Rounding], Iterable[list[float]]]
"""For each route in turn, how far working at a rounding can move each entry."""


class Reach(NamedTuple):
    """The most that rounding is held to explain, however sensitive the working. Beyond it lie slips."""

    share: float
    amount: float

    def of(self, wanted: Number) -> float:
        return max(self.share * abs(float(wanted)), self.amount)


# An answer that shows more digits than were kept, or ends in zeros by chance, is as likely to be a slip.
_LONGER_THAN_KEPT = Reach(0.02, 0.002)
_SHORTER_THAN_KEPT = Reach(0.02, 0.03)


def decimals_of(number: Number) -> int:
    """Count the decimals that a number takes to write; 160 takes -1."""
    if type(number) is float or 10**IN_FULL % number.denominator:
        return IN_FULL
    if number.denominator == 1:
        return len(str(number).rstrip("0")) - len(str(number)) if number else 0
    return next(places for places in range(IN_FULL + 1) if 10**places % number.denominator == 0)


def figures_of(number: Number) -> int:
    return decimals_of(number) + 1 + math.floor(math.log10(abs(number))) if number else 0


class Digits:
    """The entries of one answer as written. An empty cell is None."""

    def __init__(self, written: list[Number]) -> None:
        self.written = written
        filled = [entry for entry in written if entry is not None]
        self.decimals = max(map(decimals_of, filled), default=0)
        self.figures = max(map(figures_of, filled), default=0)
        self.places = max(self.decimals, FEWEST)
        """The decimals that were kept, as zeros at the end may have been left off."""

    def rounded_from(self, target: list[Number], bands: Bands = lambda _: ()) -> list[bool]:
        """Say, entry by entry, whether it is the target's rounded, or reached by rounded working."""
        pairs = list(zip(self.written, target, strict=True))
        found = [self._is_rounding(entry, wanted) for entry, wanted in pairs]
        for rounding, reach in self._habits():
            near = [at for at, pair in enumerate(pairs) if self._is_within(*pair, reach.of(pair[1]))]
            near = [at for at in near if self.written[at] or reach is not _LONGER_THAN_KEPT]
            if all(found[at] for at in near):
                continue  # bands are costly
            for band in bands(rounding):
                for at in near:
                    found[at] = found[at] or (band[at] > 0 and self._is_within(*pairs[at], band[at]))
                if all(found[at] for at in near):
                    break
        return found

    def repeat(self, outcome: list[Number]) -> bool:
        """Say whether all entries are those that some rounded working gives, too nearly for chance."""
        most = 2 * _SLACK * 10.0 ** -min(self.places, WORKING.figures)
        pairs = zip(self.written, outcome, strict=True)
        return self.figures > FEWEST and all(w is not None and abs(w - o) <= most for w, o in pairs)

    def _habits(self) -> Iterator[tuple[Rounding, Reach]]:
        """List how the student may have rounded their working, going by the digits that they wrote."""
        reach = Reach(0.1, 5 * 10.0**-self.places) if self.decimals >= FEWEST else _SHORTER_THAN_KEPT
        if self.places <= WORKING.figures:
            yield Rounding(self.places, 0), reach
        if self.figures <= FEWEST + 1:
            yield Rounding(None, FEWEST + 1), reach
        yield Rounding(FEWEST, FEWEST), reach if self.figures <= FEWEST else _LONGER_THAN_KEPT

    def _places_of(self, entry: Number, wanted: Number) -> int:
        """Find the place to which an entry was rounded: its last, if that keeps two figures or decimals."""
        return max(decimals_of(entry), min(self.places, _FEWEST_FIGURES.decimals(wanted)))

    def _is_rounding(self, entry: Number, wanted: Number) -> bool:
        if not _may_be_rounded(entry, wanted):
            return entry is not None and bool(entry == wanted)
        cut_off = 0 < entry / wanted < 1 if wanted else False
        if cut_off or figures_of(entry) > FEWEST:
            return self._is_within(entry, wanted, 0)
        return bool(abs(entry - wanted) <= _SLACK * 10.0 ** -self._places_of(entry, wanted) / 2)

    def _is_within(self, entry: Number, wanted: Number, band: float) -> bool:
        """A second or later decimal may be off by one, as the fourth may. An earlier digit must be right."""
        if not _may_be_rounded(entry, wanted):
            return False
        places = self._places_of(entry, wanted)
        unit = _SLACK * 10.0**-places
        return bool(abs(entry - wanted) <= max(unit / 2 + band, unit if places >= FEWEST else 0))


def _may_be_rounded(entry: Number, wanted: Number) -> bool:
    """No one rounds a count, or one whole number to another."""
    return entry is not None and type(wanted) is not int and not (_is_whole(entry) and _is_whole(wanted))


def _is_whole(number: Number) -> bool:
    return Fraction(number).denominator == 1
