"""How points are rounded and written: in one way, on every page and by every command."""

from examgen.precision import decimal_text

DECIMALS = 2


def score_text(points: float) -> str:
    """Write points to two decimals at most, with a half rounded up."""
    # A sum of floats may lie just under the half that it stands for.
    return decimal_text(round(points, 8) * (1 + 1e-12), DECIMALS).rstrip("0").rstrip(".")


def rounded_score(points: float) -> float:
    """Give the number that `score_text` writes, for a spreadsheet or JSON."""
    return float(score_text(points))
