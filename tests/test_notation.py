from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examgen import notation
from examgen.precision import Rounding, decimal_text
from solvers.polynomial import Polynomial
from solvers.values import exact


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (notation.linear([2, -1, 0, 1], ["", "x", "y", "z"]), "2-x+z"),
        (notation.linear([0], ["x"]), "0"),
        (notation.plus([3, -2, exact("0.5")]), "3-2+0.5"),
        (notation.products([3, -1], [-2, 4]), r"3 \times (-2) + (-1) \times 4"),
        (notation.squared(-3), "(-3)^2"),
        (notation.equals(exact("9/14")), r"= \frac{9}{14} \approx 0.6429"),
        (notation.equals(6.85842e-5), r"\approx 6.858 \times 10^{-5}"),
        (notation.equals(0.1 + 0.2), "= 0.3"),
        (
            notation.tex(Polynomial(("lambda",), {(1,): 4, (2,): exact("-1/3")})),
            r"-\frac{1}{3} \lambda^{2}+4 \lambda",
        ),
    ],
)
def test_formulas_read_as_a_person_writes_them(written, expected):
    assert written.replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("rounding", "value", "text"),
    [
        (Rounding(), "163.09631", "163.0963"),
        (Rounding(), "0.0523787", "0.05238"),
        (Rounding(None, 2), "-1250", "-1300"),
    ],
)
def test_rounding_keeps_places_and_figures(rounding, value, text):
    assert rounding.text(exact(value)) == text


@settings(derandomize=True)
@given(st.decimals(-1000, 1000, places=5), st.integers(1, 4))
def test_halves_round_away_from_zero(value, places):
    expected = value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert Decimal(decimal_text(exact(str(value)), places)) == expected
