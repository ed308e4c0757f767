"""Whether an answer is honest enough for later parts to be followed through from it."""

from enum import IntEnum
from typing import Any

from examgen.authoring.keys import NUMERIC, Key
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
    """Sound if at most half of the entries, or one, are newly wrong, and none of those is an easy value."""
    if key.kind == "expression":
        powers = value.terms.keys() | expected.terms.keys()
        count = len(powers)
        wrong = [value.coefficient(*p) for p in powers if value.coefficient(*p) != expected.coefficient(*p)]
    else:
        count = len(accepted)
        pairs = zip(entries(value), accepted, strict=True)
        wrong = [entry for entry, good in pairs if not good and entry is not None]
    if len(wrong) > max(1, count // 2):
        return Soundness.UNSOUND
    if not key.conclusion and any(entry in EASY_VALUES for entry in wrong):
        return Soundness.DOUBTFUL if len(wrong) == 1 else Soundness.UNSOUND
    return Soundness.SLIPPED


def is_coarse(key: Key, value: Any, expected: Any, accepted: list[bool]) -> bool:
    """Whether every wrong entry is the expected one, rounded further than the paper allows."""
    if key.kind == "expression":
        powers = value.terms.keys() | expected.terms.keys()
        pairs = [(value.coefficient(*p), expected.coefficient(*p)) for p in powers]
    elif key.kind in NUMERIC:
        pairs = [
            (v, e) for v, e, good in zip(entries(value), entries(expected), accepted, strict=True) if not good
        ]
    else:
        return False
    return all(
        entry is not None and (entry == wanted or _is_rounding(entry, wanted)) for entry, wanted in pairs
    )


def is_close(key: Key, value: Any, expected: Any, accepted: list[bool], precision: Precision) -> bool:
    """Whether every wrong entry misses by so little that a route which the band does not foresee could explain it."""
    if key.kind not in NUMERIC or not any(key.band):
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
