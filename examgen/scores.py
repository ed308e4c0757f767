"""How points are rounded and written: in one way, on every page and by every command."""

import math
from functools import lru_cache


def score_text(points: float) -> str:
    """Write points to two decimals at most, with a half rounded up."""
    return f"{rounded_score(points):.2f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=4096)
def rounded_score(points: float) -> float:
    """Give the number that `score_text` writes, for a gradebook."""
    # A sum of floats may lie just under the half that it stands for.
    return math.floor(round(points * 100, 6) + 0.5) / 100
