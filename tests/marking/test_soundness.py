"""Where the line runs between a slip and invented work."""

from fractions import Fraction

import pytest

from tests.marking.cases import fixed, heights, marks_for, plain, points, verdicts

FIRST = "[2/3, 7]"


def fate(values, written, **others):
    """What becomes of a total that is right for the written entries: points, a review, or nothing."""
    total = str(100 + sum(map(Fraction, written.split())))
    mark = plain(values, {**others, "middle": f"[{written}]", "total": total})["total"]
    return "points" if mark.points else "review" if mark.review else "nothing"


@pytest.mark.parametrize(
    ("values", "written", "alone", "after_work"),
    [
        ("5 8", "5 23", "points", "points"),
        ("5 8 9 4", "5 8 29 31", "points", "points"),
        ("5 8 9 4", "5 43 29 31", "nothing", "nothing"),
        ("5 8", "5 1", "review", "points"),
        ("5 8", "5 0", "review", "points"),
        ("5 8", "5 -1", "review", "points"),
        ("5 1", "5 -1", "points", "points"),
        ("5 8 9", "5 8 0", "points", "points"),
        ("5 8 9 4", "5 8 0 23", "nothing", "nothing"),
        ("5 8", "1 4", "review", "points"),  # both are 4 less
        ("8 8", "1 1", "nothing", "nothing"),
        ("5 8", "15 24", "review", "points"),  # round numbers agree by chance
        ("5.25 5.25", "21.35 21.35", "review", "points"),  # and so do twins
        ("5.25 8", "15.75 24", "points", "points"),
        ("5.25 8", "25.25 28", "points", "points"),
        ("5.25 8", "15.75 24.07", "nothing", "nothing"),
        ("5.25 8", "25.25 28.06", "nothing", "nothing"),
        ("6 8", "9 31", "nothing", "points"),  # half of them are of about the right size
        ("6 8", "9.1 31", "nothing", "nothing"),
        ("6 8 4", "9 31 57", "nothing", "nothing"),
    ],
)
def test_what_is_followed_through(values, written, alone, after_work):
    assert (fate(values, written), fate(values, written, first=FIRST)) == (alone, after_work)


def test_imprecise_work_is_real_work():
    assert fate("6 8", "9 31", first="[0.67, 7]") == "points"


def test_two_doubtful_parts_need_more_work_around_them():
    assert fate("5 8", "5 1", first="[2/3, 0]") == "review"
    typed = {"first": "[2/3, 0]", "middle": "[5, 1]", "total": "106", "amplified": "91/3"}
    assert plain("5 8", typed)["total"].points == 0
    assert plain("5 8", typed | {"ranks": "[2, 1]"})["total"].points == 2
    assert plain("5 8", typed, set_aside=["first"])["total"].points == 2


def test_the_least_sound_part_is_blamed():
    found = plain("5 8", {"first": "[2/3, 0]", "middle": "[41, 77]", "total": "218"})["total"]
    assert (found.detail, found.review) == ("1b", False)


@pytest.mark.parametrize(("ranks", "earned"), [("[1, 2, 4, 3]", 2), ("[1, 3, 4, 2]", 0)])
def test_a_conclusion_may_rest_on_another_that_is_half_right(ranks, earned):
    assert plain("2 3 4 5", {"ranks": ranks, "verdict": "high"})["verdict"].points == earned


@pytest.mark.parametrize(
    ("first", "middle", "total", "earned", "review"),
    [
        (FIRST, "[5, 8]", "", 0, True),
        ("[0.67, 7]", "", "113", 0, True),
        (FIRST, "", "", 0, False),
        ("?!", "?!", "?!", 2, True),
        ("?!", "[5, 8]", "113", 2, False),
    ],
)
def test_a_conclusion_with_a_gap_in_its_working(first, middle, total, earned, review):
    found = plain("5 8", {"first": first, "middle": middle, "total": total, "verdict": "high"})["verdict"]
    assert (found.points, found.review) == (earned, review)


def test_half_of_the_working_is_enough_for_a_review():
    assert plain("5 8", {"middle": "[5, 8]", "total": "", "verdict": "high"})["verdict"].review


def test_after_unsound_work_only_entries_that_are_not_zero_earn():
    def earned(middle):
        return plain("0 8 9", {"first": "[41, 77]", "middle": middle})["middle"].points

    assert [earned("[0, 3, 4]"), earned("[0, 8, 4]"), earned("[5, 8, 4]")] == [0, 1.3333, 0.6667]


def test_an_empty_cell_is_worked_on_from_its_computed_value():
    assert verdicts(plain("5 8 9", {"middle": "[_, 8, 11]", "total": "124"})) == ["partial", "follow-through"]


def test_one_rounded_entry_may_stand_beside_a_quarter_that_are_wrong():
    def wrong(middle):
        return plain("2/3 3 4 5 6 7 8 9", {"first": "[0.67, 7]", "middle": middle})["middle"].wrong_entries

    assert wrong("[0.67, 3, 4, 5, 6, 7, 18, 29]") == [6, 7]
    assert wrong("[0.67, 3, 4, 5, 6, 37, 18, 29]") == [0, 5, 6, 7]


@pytest.mark.parametrize(
    ("total", "named"), [("339/7", True), ("48.4", True), ("48", False), ("48.6", False), ("113.2", False)]
)
def test_a_mistake_is_named_from_three_digits(total, named):
    assert (plain("5 8", {"total": total})["total"].reason == "mistake") == named


def test_a_mistake_is_named_when_made_on_more_digits_than_were_written():
    assert plain("1/3 8", {"middle": "[0.33, 8]", "total": "46.4286"})["total"].reason == "mistake"


DUAL = {"variables": ["x"], "objective": "3*x^2 - 6*x", "constraints": ["2*x <= 1"]}


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        ("-0.3333*lambda^2 + lambda - 3", "imprecise"),  # the paper says not to round
        ("-0.33*lambda^2 + lambda - 3", "imprecise"),
        ("-0.33*lambda^2 + 2*lambda - 3", "wrong"),
        ("-0.3*lambda^2 + lambda - 3", "wrong"),
    ],
)
def test_coefficients_may_be_rounded(function, verdict):
    assert marks_for("lagrange-dual", DUAL, {"dual_function": function})["dual_function"].verdict == verdict


def test_one_wrong_coefficient_is_a_slip_but_three_are_not():
    def earned(function, multiplier):
        return points(
            marks_for("lagrange-dual", DUAL, {"dual_function": function, "multipliers": multiplier})
        )[1]

    assert (earned("-lambda^2/3 + 4*lambda - 3", "6"), earned("-2*lambda^2 + 24*lambda + 7", "6")) == (2, 0)


def test_a_partly_right_selection_earns_its_share():
    question = {"choices": ["p", "q", "r", "s"]}
    assert [fixed(["A", "B", "C"], typed, question).points for typed in ("A", "A, D")] == [1.6667, 0]


def test_a_chain_is_accepted_only_if_every_link_is():
    def verdict(typed):
        return plain("5 8", {"middle": typed})["middle"].verdict

    chains = ("[5, 8] = [10/2, 8]", "[5, 9] = [5, 8]", "[5, 8] = [5, 9]", "[5, 8, 1] = [5, 8]")
    assert list(map(verdict, chains)) == ["right", "unreadable", "unreadable", "unreadable"]


def test_work_that_follows_from_a_slip_is_not_counted_as_right_working():
    typed = {"first": FIRST, "middle": "[5, 9]", "total": "114", "ranks": "", "verdict": "high"}
    assert not plain("5 8", typed)["verdict"].review


def test_a_conclusion_follows_from_a_slip_without_a_review():
    found = plain("5 8", {"middle": "[5, -300]", "verdict": "low"})["verdict"]
    assert (found.verdict, found.points, found.review) == ("follow-through", 2, False)


def test_a_mistake_is_named_only_if_every_entry_fits_it():
    reasons = [heights(theta=f"[-368084, {slope}]")["theta"].reason for slope in (8476, 9999)]
    assert reasons == ["mistake", ""]
