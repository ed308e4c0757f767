"""The quick ways with numbers give exactly what the standard library's do."""

from fractions import Fraction
from itertools import product

import pytest

from solvers.values import as_float, from_numeral, gap_between

NUMBERS = [0, -7, 10**30 + 1, 0.1, -2.5e-9, Fraction(1, 10), Fraction(-2, 3), Fraction(10**400 + 1, 10**399)]


@pytest.mark.parametrize(
    "text", ["0", "-12", "0.050", "-.5", "+3.25", "7.", " 1.5 ", "-6/4", " 2/3", "1.5e-3", "2E4", "-0.0"]
)
def test_numerals_are_read_as_fractions_reads_them(text):
    assert from_numeral(text) == Fraction(text)


def test_floats_and_gaps_are_those_of_exact_arithmetic():
    assert [as_float(number) for number in NUMBERS] == [float(number) for number in NUMBERS]
    for first, second in product(NUMBERS, repeat=2):
        assert gap_between(first, second) == abs(float(first - second))
