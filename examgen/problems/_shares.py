"""Random counts and probabilities with a fixed total."""

from itertools import pairwise
from random import Random


def shares(rng: Random, count: int, total: int, least: int = 1) -> list[int]:
    """Whole numbers that add up to `total`, none under `least`. Every such list is equally likely."""
    spare = total - count * (least - 1)
    cuts = sorted(rng.sample(range(1, spare), count - 1))
    return [end - start + least - 1 for start, end in pairwise([0, *cuts, spare])]
