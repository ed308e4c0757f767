"""How far bands and routes reach, with an answer on each side of every limit."""

import math
from fractions import Fraction as F

import pytest

from tests.marking.made_up import marked, verdicts_for
from tests.marking.students.calculator import Calculator, typed

THIRD = F(1, 3)
FOLLOWS = "follow-through"


@pytest.mark.parametrize(
    ("key", "band", "within", "beyond"),
    [
        (F(500), 0, "104", "107"),  # 5% of 100
        (F(500), 0.1, "105.5005", "105.5015"),  # and five bands, and 0.001
        (F(1, 100), 0, "105.00005", "105.0005"),  # or 1% of a small key
    ],
)
def test_however_sensitive_a_step_only_a_near_miss_follows(key, band, within, beyond):
    """From a = 3 it gives 100, and half a unit in a's fourth decimal moves that by 10."""
    steps = {"a": F(2), "b": lambda a: key if a == 2 else 100 + 200_000 * (a - 3)}
    assert verdicts_for(f"{within} {beyond}", steps, {"a": "3"}, band=[band]) == [FOLLOWS, "wrong"]


def test_a_small_value_does_not_get_the_band_of_a_large_key():
    steps = {"a": F(200), "b": lambda a: [a / 2, F(50)]}
    assert verdicts_for("[1.01,50] [1.4,50]", steps, {"a": "2"}, band=[0.5, 0]) == [FOLLOWS, "partial"]
    found = verdicts_for("0.001 0.005", {"b": F(5)}, band=[0.01], unstable=lambda: F(1, 1000))
    assert found == ["right", "wrong"]


def test_an_exact_part_may_not_be_rounded_after_a_slip():
    steps = {"a": F(2), "b": lambda a: 1000 * a}
    assert verdicts_for("3000 3000.01", steps, {"a": "3"}, exact=True) == [FOLLOWS, "imprecise"]


def test_twelve_decimals_count_as_all():
    found = verdicts_for("0.3333333333338 0.333333333338", {"b": THIRD}, exact=True)
    assert found == ["imprecise", "wrong"]


def test_full_digits_get_twice_the_band_and_two_units():
    """3.3333 + 2 × 0.001 + 0.0002 = 3.3355"""
    found = verdicts_for("[3.3355,7] [3.3356,7]", {"b": [F(10, 3), F(7)]}, band=[0.001, 0])
    assert found == ["right", "partial"]


def test_full_digits_get_the_rounding_inside_the_step():
    """0.00005 × 300 = 0.015"""
    assert verdicts_for("99.9901", {"a": F(1), "b": lambda a: a / 3 * 300}) == ["right"]


def test_a_step_that_needs_fractions_has_no_rounding_inside():
    steps = {"a": F(10), "b": lambda a: F(a.numerator, 3)}
    assert verdicts_for("3.3334 3.3339", steps) == ["right", "wrong"]


def test_a_route_that_rounds_nothing_adds_no_tolerance():
    assert verdicts_for("3.3334 3.3335", {"b": F(10, 3)}, route=lambda: F(10, 3)) == ["right", "wrong"]


def test_each_way_of_a_route_is_tried_for_itself():
    def route(kept):
        yield F(77)
        yield 30 * kept(THIRD)

    assert verdicts_for("9.999", {"b": F(10)}, route=route) == ["right"]


def test_a_routes_band_adds_to_the_keys_for_three_decimals_or_more():
    """0.00005 × 3000 + 0.05 = 0.2"""

    def route(kept):
        return [3000 * kept(THIRD) + F(1, 2), F(2)]

    def mark(text):
        found = marked({"b": [F(2001, 2), F(2)]}, {"b": text}, band=[0.05, 0], route=route)
        return found.verdict, found.wrong_entries

    assert mark("[1000.689, 2]") == ("right", [])
    assert mark("[1000.711, 2]") == mark("[1000.61, 2]") == ("imprecise", [])
    assert mark("[1000.689, 2.5]") == ("partial", [1])
    assert marked({"b": [F(2001, 2), F(2)]}, {"b": "[1000.612, 2.5]"}, route=route).points == 1


def test_a_route_is_rounded_to_the_decimals_written_even_if_that_leaves_zero():
    def route(kept):
        return 5 + 8 * math.sqrt(kept(F(1, 300)))

    assert verdicts_for("5.01 5.11", {"b": route(float)}, route=route) == ["imprecise", "wrong"]


@pytest.mark.parametrize("far", ["1.25", "9"])
def test_only_an_unstable_route_leads_far_from_the_key(far):
    def route(kept):
        yield [F(1, 2), 3000 * kept(THIRD) - F(3955, 4)]  # 11.25, but 1.25 from 0.33
        yield [F(1, 2), F(9)]

    steps = {"b": [F(1, 2), F(45, 4)]}
    assert marked(steps, {"b": f"[0.5, {far}]"}, route=route).wrong_entries == [1]
    assert marked(steps, {"b": f"[0.5, {far}]"}, unstable=route).wrong_entries == []


def test_an_outcome_is_repeated_to_two_units_and_with_three_digits():
    """0.33 × 300 = 99"""
    found = verdicts_for("98.98 99.00015 99.03 99", {"b": F(100)}, unstable=lambda kept: 300 * kept(THIRD))
    assert found == ["imprecise", "imprecise", "wrong", "wrong"]


FIGURES_ALONE = -99


@pytest.mark.parametrize(
    ("verdict", "habits"),
    [
        ("right", [(4, 4), (4, 5), (4, 6), (5, 4), (5, 5), (8, 4), (8, 8)]),
        ("imprecise", [(2, 0), (6, 0), (2, 2), (3, 3), (FIGURES_ALONE, 3), (FIGURES_ALONE, 4)]),
        ("wrong", [(1, 0), (7, 0), (9, 4), (4, 7), (6, 5), (FIGURES_ALONE, 5)]),
    ],
)
def test_the_ways_in_which_an_unstable_route_may_be_rounded(verdict, habits):
    def route(kept):
        """Show the rounding of a large number and of a small one."""
        large, small = F(865, 7), F(1, 70_000)
        return [10**7 * (kept(large) - large) + 3, 10**12 * (kept(small) - small) + 3]

    for habit in habits:
        text = typed(Calculator(4)(route(Calculator(*habit))))
        assert marked({"b": [F(3), F(3)]}, {"b": text}, unstable=route).verdict == verdict, habit


def test_after_a_slip_the_keys_band_reaches_back_past_it():
    """0.33 × 3000 / 7 = 141.43"""
    steps = {"hidden": THIRD, "a": lambda hidden: 3000 * hidden, "b": lambda a: a / 7}
    assert verdicts_for("141.43", steps, {"a": "5"}) == ["imprecise"]


def test_two_digits_in_the_keys_band_count_after_rounding():
    steps = {"a": F(2, 3), "b": lambda a: 1000 * (a - F(2, 3)) + F(27, 5)}
    assert verdicts_for("5.5", steps, {"a": "0.67"}) == ["imprecise"]


@pytest.mark.parametrize(
    ("reached", "follows"),
    [
        (5 + F(1, 2**4095), True),
        (5 + F(1, 2**4096), False),
        (complex(5, 0), False),
        (math.inf, False),
    ],
    ids=["long", "too long", "complex", "infinite"],
)
def test_a_value_that_cannot_be_printed_is_not_followed(reached, follows):
    mark = marked({"a": F(2), "b": lambda a: F(9) if a == 2 else reached}, {"a": "3", "b": "5"})
    assert (mark.points, bool(mark.expected)) == (2 * follows, follows)
