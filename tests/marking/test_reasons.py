"""When a mistake is named, when an entry is taken for luck, and what goes to review."""

from fractions import Fraction as F
from random import Random

import pytest

from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from examgen.precision import Precision, to_places
from solvers.formulas.limits import TooMuchWork
from solvers.polynomial import Polynomial
from tests.marking.cases import fixed, heights, plain
from tests.marking.made_up import marked, verdicts_for

FOLLOWS = "follow-through"


def times_x(factor):
    return Polynomial(("x",), {(1,): F(factor)})


def test_a_count_stays_whole_unless_it_was_written_otherwise():
    assert verdicts_for("6", {"a": 3, "b": lambda a: F(sum(range(a)))}, {"a": "4"}) == [FOLLOWS]
    assert verdicts_for("31.5", {"a": 3, "b": lambda a: F(7 * a)}, {"a": "4.5"}) == [FOLLOWS]


def test_a_choice_that_does_not_follow_from_a_slip_is_wrong():
    assert plain("5 8", {"middle": "[5, 9]", "verdict": "low"})["verdict"].verdict == "wrong"


def test_after_a_slip_a_mistake_is_made_on_what_was_written():
    steps = {"a": F(5), "b": lambda a: 10 * a}
    found = [marked(steps, {"a": "7", "b": b}, mistake=lambda a: a + F(201, 2)) for b in ("107.5", "105.5")]
    assert [mark.detail for mark in found] == ["known", ""]


def test_where_few_digits_are_asked_for_a_mistake_may_be_made_on_more():
    steps, two = {"a": F(1, 3), "b": lambda a: a + 335}, to_places(2)
    typed, precision = {"a": "0.33", "b": "333.33"}, Precision(two, (two,))
    assert marked(steps, typed, mistake=lambda a: 1000 * a, precision=precision).detail == "known"


@pytest.mark.parametrize(
    ("key", "mistaken", "typed", "named"),
    [
        (F(9), F(339, 7), "242/5", True),
        ([F(3), F(9)], [F(1, 1000), F(339, 7)], "[0, 48.4]", True),
        ([F(3), F(9)], [F(1, 1000), F(339, 7)], "[0, 48]", False),  # a zero is no digit
        ([10.25, 20.265625], [10.2578125, 20.2578125], "[10.25, 20.25]", False),  # as near to the key
        (times_x(2), times_x(3), "3*x", True),
        (times_x(2), times_x(3), "5*x", False),
    ],
)
def test_a_mistake_must_fit_and_fit_better_than_the_key(key, mistaken, typed, named):
    assert (marked({"b": key}, {"b": typed}, mistake=lambda: mistaken).reason == "mistake") == named


def test_decimals_in_a_polynomial_or_a_formula():
    assert verdicts_for("0.3333*x 0.33*x", {"b": times_x(F(1, 3))}) == ["right", "imprecise"]
    found = [fixed("exp(x)/3", f"{third}*exp(x)", {"variables": ["x"]}) for third in ("0.3333", "0.33")]
    assert [mark.verdict for mark in found] == ["right", "imprecise"]


@pytest.mark.parametrize(
    ("first", "second", "other"),
    [
        ("5", "0.22", "7"),  # a slip, and then the key rounded
        ("0.67", "67/300", ""),  # a rounding, and what follows from it
    ],
)
def test_rounded_parts_count_as_right_working_for_a_conclusion(first, second, other):
    steps = {"a": F(2, 3), "b": lambda a: a / 3, "c": F(7), "d": F(8), "end": lambda b, c, d: F(4)}
    mark = marked(steps, {"a": first, "b": second, "c": other, "d": "", "end": "4"}, conclusions=["end"])
    assert (mark.reason, mark.review) == ("unsupported", True)


@pytest.mark.parametrize(
    ("others", "is_luck"),
    [
        ({"one": "9"}, True),
        ({"one": "9", "choice": "3"}, True),
        ({"choice": "4"}, False),
        ({"one": "9", "two": "[5, 6]"}, False),
        ({"two": "[5, 9]"}, False),
        ({"five": "[5, 5, 5, 8, 9]"}, False),
    ],
)
def test_two_digits_beside_a_slip_are_luck_if_most_of_every_other_calculation_is_wrong(others, is_luck):
    steps = {"one": F(5), "two": [F(5), F(6)], "five": [F(5)] * 5, "choice": F(3), "b": [F(2, 3), F(7)]}
    mark = marked(steps, others | {"b": "[0.67, 9]"}, conclusions=["choice"])
    assert mark.wrong_entries == ([0, 1] if is_luck else [1])


def test_two_digits_between_two_slips_are_luck():
    steps = {"a": F(5), "b": lambda a: [a / 3, 7 * a]}
    assert [marked(steps, {"a": "7", "b": f"[{b}, 90]"}).wrong_entries for b in ("2.33", "2.3")] == [
        [1],
        [0, 1],
    ]


def test_after_unsound_work_the_key_still_earns():
    steps, unsound = {"a": [F(5), F(8)], "b": lambda a: [a[0] - 5, F(0)]}, {"a": "[41, 77]"}
    assert marked(steps, unsound | {"b": "[0, 0]"}).points == 2
    assert marked(steps | {"b": lambda a: a[0]}, unsound | {"b": "0"}, unstable=lambda: F(0)).points == 2
    followed = marked(steps, unsound | {"b": "[36, 0]"})
    assert (followed.points, followed.reason, followed.detail) == (0, "unsound", "a")


def test_what_earlier_answers_lead_to_is_told_only_after_a_slip():
    assert heights(theta="[-266.53, 6.14]", prediction="9")["prediction"].expected == ""
    assert heights(theta="[-266, 7]", prediction="9")["prediction"].expected == "[224]"


def test_points_have_four_decimals():
    steps = {"a": F(5), "b": [F(2, 3), F(7), F(8)]}
    assert marked(steps, {"a": "9", "b": "[2/3, 7, 8]"}, points=1 / 3).points == 0.3333
    rounded = marked(steps, {"b": "[0.67, 7, 8]"}, points=1 / 3)
    assert (rounded.points, rounded.deduction) == (0.3166, 0.0167)
    assert marked(steps, {"b": "[9, 7, 8]"}, points=1, conclusions=["b"]).points == 0.6667
    assert fixed(["A", "B", "C"], "A", {"choices": ["p", "q", "r", "s"], "points": 1}).points == 0.1667


def test_points_are_rounded_once():
    """0.123449 would become 0.1235 by way of 0.12345."""
    halves = [marked({"b": [F(5), F(7)]}, {"b": "[5, 9]"}, points=p) for p in (0.246918, 0.246898)]
    choices = {"choices": ["p", "q", "r", "s"]}
    sixths = [fixed(["A", "B", "C"], "A", choices | {"points": p}) for p in (0.740754, 0.740694)]
    assert [mark.points for mark in halves] == [mark.points for mark in sixths] == [0.1235, 0.1234]


def test_a_part_that_was_not_handed_in_awaits_a_person():
    mark = marked({"b": F(5)}, {"b": None})
    assert (mark.reason, mark.review) == ("missing", True)


def test_a_step_too_hard_to_follow_through_awaits_a_person():
    def hard(a):
        if a != 2:
            raise TooMuchWork
        return F(9)

    mark = marked({"a": F(2), "b": hard}, {"a": "3", "b": "5"})
    assert (mark.detail, mark.review) == ("unworked", True)


@pytest.mark.parametrize(
    ("typed", "evaluated", "verdict"),
    [
        ("3*3/14", True, "wrong"),
        ("9/14 = 0.64", True, "imprecise"),
        ("0.643 = 0.64", False, "imprecise"),
        ("0.64 = 9/14", False, "right"),
    ],
)
def test_working_in_the_answer(typed, evaluated, verdict):
    assert fixed("9/14", typed, evaluated=evaluated).verdict == verdict


def test_a_chain_of_polynomials_is_read():
    assert verdicts_for("x+x=2*x 3*x=2*x", {"b": times_x(2)}) == ["right", "unreadable"]


def test_a_mistake_is_found_whether_or_not_earlier_parts_were_worked_again_with_it():
    steps = {
        "rate": F(1, 3),
        "a": lambda rate: 30 * rate + F(1, 7),
        "b": lambda a, rate: 100 * a + 900 * rate,
    }
    asked = {
        "precision": Precision(to_places(2), (to_places(2),)),
        "mistake": lambda rate: 2 * rate,
        "replaces": "rate",
    }
    found = [marked(steps, {"a": "10.14", "b": b}, **asked).detail for b in ("1614.29", "2614.29", "2114.29")]
    assert found == ["known", "known", ""]


def test_rounding_explains_an_answer_before_a_mistake_in_parts_that_were_right_does():
    steps = {"rate": F(1), "a": lambda rate: 3 * rate, "b": lambda a: a * F(15526, 100000)}
    three = Precision(to_places(3), (to_places(3),))
    asked = {"precision": three, "mistake": lambda rate: rate * F(103, 100), "replaces": "rate"}
    assert [marked(steps, {"a": "3", "b": b}, **asked).verdict for b in ("0.47", "0.48")] == [
        "imprecise",
        "wrong",
    ]
    asked["mistake"] = lambda rate: rate * F(1009, 1000)
    assert marked(steps, {"a": "3", "b": "0.47"}, **asked).verdict == "imprecise"


def test_a_wrong_choice_after_right_scores_is_not_blamed_on_a_mistake_in_them():
    exam = exam_of("decision-tree", {"parts": ["scores", "root"]}, seed="any")
    problem, blamed = exam.problems[0], set()
    for seed in range(40):
        variant = problem.draw(Random(seed))
        scores, root = (variant.keys[part.name] for part in problem.parts)
        for choice in set(root.choices) - {root.value}:
            blamed.add(mark_problem(exam, problem, variant, {"1a": scores.text, "1b": choice})[1].detail)
    assert blamed == {"", "wrong_extreme"}
