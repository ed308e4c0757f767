"""How answers are to be rounded, and how far from a value an answer may lie."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from solvers.values import Number, as_float, gap_between

MOST_DECIMALS = 15  # beyond this a float holds only noise
FLOAT_NOISE = 1e-14


class Rounding(NamedTuple):
    """Rounding to `places` decimals and at least `figures` significant figures. Either may be left out."""

    places: int | None = 4
    figures: int = 4

    def decimals(self, value: Number) -> int:
        places, figures = self.places, self.figures
        if not figures or not (number := value if type(value) is float else as_float(value)):
            return figures if places is None else places
        needed = figures - 1 - math.floor(math.log10(abs(number)))
        if places is not None and needed <= places:
            return places
        return needed if needed < MOST_DECIMALS else MOST_DECIMALS

    def unit(self, value: Number) -> float:
        """One unit in the last digit asked for."""
        return 10.0 ** -self.decimals(value)

    def tolerance(self, value: Number) -> float:
        """Allow the last digit to be off by one, unless it is the only one: then any slip would pass."""
        unit = self.unit(value)
        return unit if abs(value) >= 10 * unit or not value else unit / 2 + WORKING.unit(value)

    def rounded(self, value: Number) -> Fraction:
        return round_half_up(value, self.decimals(value))

    def nearest(self, value: Number) -> float:
        """Round as `rounded` does, but quickly, in floats."""
        number = value if type(value) is float else as_float(value)
        decimals = self.decimals(number)
        if decimals < 0:
            return round(number * (1 + 1e-13), decimals)
        scale = 10.0**decimals
        return round(number * (1 + 1e-13) * scale) / scale  # `round` is slow when it is given decimals

    def largest_error(self, value: Number) -> float:
        number = value if type(value) is float else as_float(value)
        return min(10.0 ** -self.decimals(number) / 2, abs(number))

    def text(self, value: Number) -> str:
        return decimal_text(value, self.decimals(value))


WORKING = Rounding()
"""What every paper tells students to keep in their working, whatever it asks of final answers."""
_LARGEST_UNIT = WORKING.unit(0.1)


def to_places(places: int, fewest_figures: int = 1) -> Rounding:
    """Give what `places = N` asks for: as many figures too, up to four, so that 0 never passes for a small value."""
    return Rounding(places, min(max(places, fewest_figures), WORKING.figures))


def round_half_up(value: Number, decimals: int) -> Fraction:
    """Round as people do. Python's `round` goes to the even digit."""
    units = _units(value, decimals)
    return Fraction(units, 10**decimals) if decimals > 0 else Fraction(units * 10**-decimals)


def _units(value: Number, decimals: int) -> int:
    """Count the units of the last decimal in the rounded value. Integers are much faster than fractions."""
    above, below = value.as_integer_ratio()
    if decimals > 0:
        above *= 10**decimals
    else:
        below *= 10**-decimals
    size: int = (2 * abs(above) + below) // (2 * below)
    return -size if above < 0 else size


def decimal_text(value: Number, decimals: int) -> str:
    units = _units(value, decimals)
    if decimals <= 0:
        return str(units * 10**-decimals)
    digits = str(abs(units)).rjust(decimals + 1, "0")
    sign = "-" if units < 0 else ""
    return f"{sign}{digits[:-decimals]}.{digits[-decimals:]}"


@dataclass(frozen=True)
class Precision:
    """One part's rule. `rounding` is printed today; `printed` holds all that any issued paper has asked for."""

    rounding: Rounding = WORKING
    printed: tuple[Rounding, ...] = (WORKING,)
    absolute: float = 0
    relative: float = 0
    evaluated: bool = False

    @cached_property
    def is_usual(self) -> bool:
        return self.printed == (WORKING,) and not self.absolute and not self.relative

    def accepts(self, entry: Number, wanted: Number, band: float = 0, exact: bool = False) -> bool:
        """Say whether one entry is right. An empty cell is None."""
        if entry is None:
            return False
        gap = gap_between(entry, wanted)
        return gap <= band or gap <= self.tolerance(wanted, exact) * (1 + 1e-9) + band

    def tolerance(self, value: Number, exact: bool = False) -> float:
        """Give the error allowed in one entry. An int is a count or an index, so it has none of its own."""
        if type(value) is not int:
            number = value if type(value) is float else as_float(value)
            size = abs(number)
            if not self.is_usual:
                return self._for_rounding(value, exact) + FLOAT_NOISE * size
            return (
                0 if exact else _LARGEST_UNIT if size >= 0.1 else WORKING.unit(number)
            ) + FLOAT_NOISE * size
        # A paper that asks for few figures may lead a student to round a large count.
        return 0 if self.is_usual else max(float(abs(r.rounded(value) - value)) for r in self.printed)

    def _for_rounding(self, value: Number, exact: bool) -> float:
        """Give a tolerance no smaller than any printed rounding's, so whoever followed their paper keeps the mark."""
        allowed = max(self.absolute, self.relative * abs(float(value)))
        return allowed if exact else max(allowed, *[rounding.tolerance(value) for rounding in self.printed])
