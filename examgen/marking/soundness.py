"""Whether an answer is honest enough for later parts to be followed through from it."""

import math
from enum import IntEnum
from typing import Any

from examgen.authoring.keys import Key
from examgen.precision import WORKING, Precision, Rounding, round_half_up
from solvers.values import entries

EASY_VALUES = (0, 1, -1)  # these would make later steps trivial
CLOSE = 2.5  # times what is accepted
_TWO_FIGURES = Rounding(None, 2)


class Soundness(IntEnum):
    """From the best ground for later parts to the worst."""

    RIGHT = 0
    SLIPPED = 1
    UNKNOWN = 2
    """Awaiting review; the student has the benefit of the doubt."""
    BLANK = 3
    DOUBTFUL = 4
    """One slip, but to an easy value: unsound, though a person might allow it."""
    UNSOUND = 5


def judge(key: Key, value: Any, expected: Any, accepted: list[bool]) -> Soundness:
    """Sound with at most one slip, or one per two entries, if they are not to easy values."""
    if pairs := key.kind.coefficients(value, expected):
        accepted = [written == wanted for written, wanted in pairs]
    else:
        pairs = list(zip(entries(value), entries(expected), strict=True))
    wrong = [pair for pair, good in zip(pairs, accepted, strict=True) if not good and pair[0] is not None]
    slips = len(wrong)
    if key.kind.numeric and not key.conclusion:
        slips -= sum(any(_one_cause(pair, other) for other in wrong[:at]) for at, pair in enumerate(wrong))
    if slips > max(1, len(pairs) // 2):
        return Soundness.UNSOUND
    if key.conclusion or not any(written in EASY_VALUES for written, _ in wrong):
        return Soundness.SLIPPED
    if len(wrong) > 1:
        return Soundness.UNSOUND
    # Beside right entries an easy value is a slip like any other; alone, it may be invented.
    return Soundness.SLIPPED if sum(accepted) >= 2 else Soundness.DOUBTFUL


def _one_cause(first: tuple[Any, Any], second: tuple[Any, Any]) -> bool:
    """Whether two (written, expected) entries are off by one factor or one amount, as after a slip in a normaliser.

    Twin entries and round numbers agree so by chance, on anyone's sheet.
    """
    (a, x), (b, y) = (map(float, pair) for pair in (first, second))
    if abs(x) == abs(y) or all(round(number, 1) == number for number in (a, x, b, y)):
        return False
    return math.isclose(a * y, b * x, rel_tol=2e-3) or math.isclose(abs(a - x), abs(b - y), rel_tol=2e-3)


def is_coarse(key: Key, value: Any, expected: Any, accepted: list[bool]) -> bool:
    """Whether every wrong entry is the expected one, rounded further than the paper allows."""
    pairs = key.kind.coefficients(value, expected)
    if key.kind.numeric:
        pairs = [
            (v, e) for v, e, good in zip(entries(value), entries(expected), accepted, strict=True) if not good
        ]
    return bool(pairs) and all(
        entry is not None and (entry == wanted or _is_rounding(entry, wanted)) for entry, wanted in pairs
    )


def is_close(key: Key, value: Any, expected: Any, accepted: list[bool], precision: Precision) -> bool:
    """Whether every wrong entry misses by so little that a route which the band does not foresee could explain it."""
    if not key.kind.numeric or not any(key.band):
        return False
    return all(
        good
        or (entry is not None and abs(entry - wanted) <= CLOSE * (key.tolerance(wanted, precision) + band))
        for good, entry, wanted, band in zip(
            accepted, entries(value), entries(expected), key.band, strict=True
        )
    )


def _is_rounding(entry: Any, wanted: Any) -> bool:
    if type(wanted) is int or not wanted:
        return False
    # One significant figure is too easy to hit by chance, unless it takes two decimals to write.
    two_figures = _TWO_FIGURES.decimals(wanted)
    fewest = max(two_figures - (two_figures > 2), 0)
    return abs(entry - wanted) <= 0.51 * 10.0**-fewest and any(
        round_half_up(wanted, decimals) == entry for decimals in range(fewest, WORKING.decimals(wanted) + 1)
    )
