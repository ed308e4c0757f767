"""One slip costs one part; invented values do not pay."""

from random import Random

import pytest

from examgen.api.drafting import verify
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from tests.marking.cases import fixed, heights, marks, marks_for, points, verdicts

TWINS = {"points": [[5, 2], [0, 0], [9, 5]], "labels": [1, -1, 1], "query": [4, 4]}
GRAM = "[[29, 0, 55], [0, 0, 0], [55, 0, 106]]"


def svm(alpha, w, b, gram=GRAM, **settings):
    typed = {"signed_gram": gram, "alpha": alpha, "support_vectors": "{1, 2}", "w": w, "b": b}
    return marks_for("svm", TWINS, typed, **settings)


def test_a_slip_that_a_constraint_doubles_costs_one_part():
    found = svm("[2/27, 2/27, 0]", "[10/27, 4/27]", "-31/27")
    assert verdicts(found) == ["right", "partial", "right", "follow-through", "follow-through"]
    assert found["alpha"].wrong_entries == [0, 1]


def test_twins_far_from_the_key_are_one_slip_too():
    assert points(svm("[2/9, 2/9, 0]", "[10/9, 4/9]", "-49/9"))[2:] == [2, 2, 2]


def test_b_may_come_from_any_support_vector():
    found = [svm("[2/27, 2/27, 0]", "[10/27, 4/27]", b)["b"].points for b in ("-31/27", "-1", "-29/27", "-2")]
    assert found == [2, 2, 2, 0]


@pytest.mark.parametrize(("alpha", "w"), [("[1, 1, 0]", "[5, 2]"), ("[2, 3, 0]", "[10, 4]")])
def test_invented_multipliers_are_not_followed_through(alpha, w):
    found = svm(alpha, w, "7")
    assert (found["w"].points, found["w"].reason, found["w"].detail) == (0, "unsound", "1b")
    assert (found["support_vectors"].points, found["support_vectors"].reason) == (0, "unsupported")
    assert not found["w"].review


def test_in_practice_everything_follows_through():
    found = svm("[1, 1, 0]", "[5, 2]", "-28", gram="", practice=True)
    assert points(found)[2:] == [2, 2, 2]


@pytest.mark.parametrize("alpha", ["[1, 1, 0]", "", "[1, 2]", "no idea", None])
def test_a_part_that_is_set_aside_never_blocks_later_ones(alpha):
    w = "[5, 2]" if alpha == "[1, 1, 0]" else "[10/29, 4/29]"
    found = svm(alpha, w, "-1", gram="", set_aside=["signed_gram", "alpha"], follow_through=0.5)
    assert points(found)[2:] == [2, 2, 2]
    assert not found["support_vectors"].review


def test_an_entropy_of_one_amid_real_work_is_a_slip():
    typed = {"impurity": "1", "scores": "[0.3065, 0.08894, 0.2115, 0.1078]", "root": "Outlook"}
    assert verdicts(marks("mitchell-playtennis-id3", typed)) == ["wrong", "follow-through", "right"]


def test_a_wrong_sign_on_a_one_is_a_slip():
    given = {"variables": ["x"], "objective": "x^2 - 6*x", "constraints": ["2*x <= 2"]}
    found = marks_for(
        "lagrange-dual", given, {"minimiser": "[[3, 1]]", "dual_function": "3*lambda^2 + 4*lambda - 9"}
    )
    assert points(found) == [1, 2]


def test_a_slip_inside_a_step_may_spoil_all_its_entries():
    found = heights(theta="[-301.1844, 6.6376]", prediction="163.4476")
    assert verdicts(found)[-2:] == ["wrong", "follow-through"]


def test_entries_of_the_right_size_need_earlier_work_to_be_followed_through():
    found = marks("notes-1-height-weight", {"theta": "[-301.1844, 6.6376]", "prediction": "163.4476"})
    assert (found["prediction"].points, found["prediction"].review) == (0, False)


def test_zeros_alone_earn_nothing():
    assert svm("[0, 0, 0]", "", "")["alpha"].points == 0
    assert svm("[2/27, 2/27, 0]", "", "")["alpha"].points == 0.6667


def test_feedback_can_say_what_the_earlier_answers_lead_to():
    found = heights(theta="[-266.5344, 7]", prediction="5")
    assert (found["theta"].expected, found["prediction"].expected) == ("", "[223.4656]")


@pytest.mark.parametrize(("typed", "review"), [("", False), ("  ", False), (None, True), ("Because.", True)])
def test_a_written_answer_awaits_a_person_unless_it_was_handed_in_blank(typed, review):
    mark = fixed(None, typed)
    assert (mark.review, mark.verdict == "blank", mark.points) == (review, not review, 0)


def test_points_for_working_await_a_person_even_if_their_box_is_empty():
    exam = exam_of("hmm", {"working": 2}, seed="any")
    problem = exam.problems[0]
    assert mark_problem(exam, problem, problem.draw(Random(0)), dict.fromkeys(exam.parts, ""))[-1].review


@pytest.mark.parametrize("name", ["adaboost", "backprop"])
def test_slips_cost_marks_where_one_decimal_is_asked_for(name):
    assert verify(name, 6, {"places": 1}).faults == []


def test_a_slip_in_one_equation_of_the_whole_kkt_system_costs_one_part():
    given = {"variables": ["x", "y"], "objective": "x^2 + y^2", "constraints": ["x + 2*y >= 5"]}
    # 2x = α and x + 2y = 5, but 2y = 3α where it should be 2α.
    slipped = {"multipliers": "[10/7]", "x": "[5/7, 15/7]", "value": "250/49"}
    assert points(marks_for("lagrange-kkt", given, slipped)) == [0, 2, 2]
    # With two of the three equations unmet, there was a second slip.
    twice = slipped | {"x": "[9/7, 13/7]"}
    assert marks_for("lagrange-kkt", given, twice)["x"].points == 0
