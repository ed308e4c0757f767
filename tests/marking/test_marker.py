"""The marking rule, on the course's own cases."""

from random import Random

import pytest

from examgen.authoring.keys import Key
from examgen.authoring.kinds import KINDS
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from examgen.precision import Precision, Rounding
from tests.marking.cases import fixed, heights, marks

POINTS = {
    "signed_gram": "[[5, 3, 5], [3, 5, 3], [5, 3, 5]]",
    "alpha": "[0, 1/8, 1/8]",
    "support_vectors": "{2, 3}",
}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("225236/1381", "right"),
        ("163.0976", "right"),
        ("163.11", "imprecise"),
        ("163.9963", "wrong"),
        ("163.0963 or 1", "unreadable"),
        ("", "blank"),
    ],
)
def test_the_band_admits_work_from_rounded_values(typed, verdict):
    assert heights(prediction=typed)["prediction"].verdict == verdict


def test_one_slip_costs_one_part():
    found = heights(det="1481", theta="[-248.5375, 5.7232]", prediction="152.0865")
    assert [mark.verdict for mark in found.values()] == [
        "right",
        "right",
        "wrong",
        "right",
        *["follow-through"] * 2,
    ]
    assert sum(mark.points for mark in found.values()) == 10


def test_the_teacher_can_give_less_for_follow_through():
    found = heights({"follow_through": 0.5}, det="1481", theta="[-248.5375, 5.7232]")
    assert (found["theta"].points, found["prediction"].points) == (1, 2)


def test_a_blank_is_filled_by_the_computed_value():
    found = heights(XtX="[[10, 693], [693, 48173]]", det="", adjugate="", theta="[-237.8150, 5.7232]")
    assert (found["XtX"].verdict, found["XtX"].points, found["theta"].verdict) == (
        "partial",
        1.5,
        "follow-through",
    )


def test_a_slip_to_an_easy_value_amid_real_work_is_followed_through():
    assert heights(det="1", theta="[-368084, 8476]")["theta"].verdict == "follow-through"


def test_an_easy_value_with_no_work_around_it_goes_to_review():
    found = marks("notes-1-height-weight", {"theta": "[_, 1]", "prediction": "-196.5344"})["prediction"]
    assert (found.points, found.reason, found.detail, found.review) == (0, "unsound", "1a", True)


def test_entries_that_one_slip_spoils_alike_are_followed_through():
    doubled = heights(theta="[-533.0688, 12.2752]", prediction="326.1952")
    unrelated = heights(theta="[-533.0688, 11.2752]", prediction="256.1952")
    assert (doubled["prediction"].verdict, unrelated["prediction"].verdict) == ("follow-through", "wrong")


def test_invented_working_is_not_followed_through():
    found = heights(XtX="[[2, 3], [3, 7]]", det="5")
    assert (found["det"].points, found["det"].review) == (0, False)


def test_a_step_undefined_on_the_students_values_gives_nothing():
    assert heights(det="0", theta="[0, 0]")["theta"].verdict == "wrong"


def test_imprecise_values_are_followed_through():
    found = heights(theta="[-266.53, 6.14]", prediction="163.27")
    assert (found["theta"].verdict, found["prediction"].verdict) == ("imprecise", "follow-through")


def test_an_empty_cell_costs_only_itself():
    assert heights(theta="[_, 6.1376]")["theta"].points == 1


def test_the_right_entries_in_another_form_go_to_review():
    assert [heights(Xty=typed)["Xty"].review for typed in ("1588x110896", "1588x110897")] == [True, False]


def test_a_percent_sign_that_may_be_the_unit_goes_to_review():
    assert [fixed(15, typed).review for typed in ("15%", "15％", "16%", "0.15")] == [True, True, False, False]
    assert fixed(0.15, "15%").verdict == "right"


def test_a_chain_whose_links_disagree_goes_to_review():
    assert heights(det="1000 + 381 = 1382")["det"].review
    assert heights(det="1000 + 381 = 1381")["det"].verdict == "right"


@pytest.mark.parametrize(
    ("alpha", "earns"), [("[0, 1/8, 1/8]", True), ("[0, 1/8, 1/7]", True), ("", False), ("[5, 6, 7]", False)]
)
def test_a_conclusion_needs_its_working(alpha, earns):
    typed = POINTS | {"alpha": alpha}
    assert bool(marks("notes-6-svm", typed)["support_vectors"].points) == earns
    assert marks("notes-6-svm", typed, conclusions_need_working=False)["support_vectors"].points


def test_a_known_mistake_that_is_carried_on_costs_once():
    found = marks(
        "mitchell-playtennis-id3", {"impurity": "0.6518", "scores": "[0.1710, 0.02026, 0.1052, 0.03336]"}
    )
    assert [(mark.verdict, mark.reason) for mark in found.values()] == [
        ("wrong", "mistake"),
        ("follow-through", ""),
    ]


def test_zero_never_passes_for_a_small_probability():
    def verdict(typed):
        return marks("notes-3-2-watermelon", {"scores": typed})["scores"].verdict

    assert [verdict(f"[0.05238, {small}]") for small in ("6.858e-5", "0.00007", "0", "0.0002")] == [
        "right",
        "imprecise",
        "partial",
        "partial",
    ]


def test_a_conclusion_from_missing_or_unreadable_working_is_not_taken_on_trust():
    missing, unread = (
        marks("notes-6-svm", POINTS | {"signed_gram": typed, "alpha": typed})["support_vectors"]
        for typed in (None, "no idea")
    )
    assert (missing.points, unread.verdict, unread.review) == (0, "right", True)


def test_invented_arithmetic_is_not_followed_through_where_numbers_are_required():
    found = heights({"evaluated": True}, XtX="[[1 + 1, 3], [3, 7]]", det="5")
    assert (found["XtX"].reason, found["det"].points) == ("unevaluated", 0)


@pytest.mark.parametrize(
    ("places", "impurity", "scores", "verdict"),
    [
        (2, "0.77", "[0.08, -0.137, -0.014, -0.118]", "follow-through"),  # went on from 0.774
        (4, "0.8403", "[0.1567, -0.0808, 0.0618, -0.0619]", "wrong"),  # as if from two decimals
    ],
)
def test_after_a_slip_the_band_is_that_of_the_written_value(places, impurity, scores, verdict):
    found = marks("mitchell-playtennis-id3", {"impurity": impurity, "scores": scores}, places=places)
    assert found["scores"].verdict == verdict


def test_a_count_may_be_rounded_only_as_the_paper_asks():
    count, two_figures = Key(KINDS["number"], 1216, [0.0]), Precision(printed=(Rounding(None, 2),))
    assert [count.matches(n, 1216, [0.0], two_figures) for n in (1200, 1300)] == [[True], [False]]
    assert count.matches(1215, 1216, [0.0], Precision()) == [False]


def test_absurd_coefficients_lead_nowhere():
    exam = exam_of("lagrange-dual", seed="any")
    problem = exam.problems[0]
    answers = {"1a": "[[1e-320, 1e-320], [-1e300, 1e30]]", "1b": "lambda^2 + 3"}
    assert not any(mark.points for mark in mark_problem(exam, problem, problem.draw(Random(0)), answers))
