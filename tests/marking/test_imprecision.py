"""Keeping too few digits costs one small deduction, and no more than rounding is excused."""

from fractions import Fraction
from random import Random

import pytest

from examgen.api.drafting import verify
from examgen.exam.exam import exam_of
from examgen.marking.imprecision import Digits
from examgen.marking.marker import mark_problem
from tests.marking.cases import fixed, heights, marks, marks_for, plain, points, verdicts

HMM = {
    "states": ["A", "B"],
    "outputs": ["x", "y"],
    "initial": ["0.3", "0.7"],
    "transition": [["0.6", "0.4"], ["0.3", "0.7"]],
    "emission": [["0.9", "0.1"], ["0.2", "0.8"]],
    "observations": ["x", "y", "x"],
}
METRICS = {
    "data": {
        "columns": ["Score", "Yes", "No"],
        "rows": [["0.9", "16", "3"], ["0.7", "8", "5"], ["0.5", "7", "18"], ["0.2", "5", "25"]],
    },
    "threshold": "0.5",
}
RATIOS = {"precision": "31/57", "recall": "31/36"}
GAINS = {"impurity": "0.9403", "scores": "[0.2467, 0.02922, 0.1518, 0.04813]", "root": "Outlook"}


@pytest.mark.parametrize(
    ("key", "imprecise", "wrong"),
    [
        ("1/17", "0.0588 0.0589 0.059 0.058 0.06 0.05 5.9e-2", "0.1 0.07 0.057 0.0586 0 1/16 0.0600001"),
        ("2/3", "0.667 0.666 0.67 0.66", "0.7 0.68 0.665 0.6665 1 -0.67 67/100"),
        ("0.9183", "0.92 0.919 0.91", "0.9 0.93 0.917"),
        ("163.0963", "163.1 163.09 163 160", "164 163.2 170 200 163.08"),
        ("0.00011", "0.0001", "0.0002 0 0.00012"),
        ("-4.9421", "-4.9 -4.94 -4.95", "-5 -4.8 4.94"),
        ("1381", "", "1380 1400 1381.5 1381.02"),
        ("0", "", "0.01 0.001"),
    ],
)
def test_a_number_may_be_rounded_or_cut_down_to_two_digits(key, imprecise, wrong):
    expected = dict.fromkeys(imprecise.split(), ("imprecise", 9.5)) | dict.fromkeys(
        wrong.split(), ("wrong", 0)
    )
    assert {typed: ((mark := fixed(key, typed)).verdict, mark.points) for typed in expected} == expected


@pytest.mark.parametrize(("imprecision", "earned"), [(0, 10), (0.2, 8), (1, 0)])
def test_the_teacher_sets_the_deduction(imprecision, earned):
    assert fixed("2/3", "0.67", imprecision=imprecision).points == earned


def test_the_deduction_is_taken_once_from_the_first_imprecise_part():
    found = heights(theta="[-266.53, 6.14]", prediction="163.3")
    assert verdicts(found)[-2:] == ["imprecise", "imprecise"]
    assert [(mark.points, mark.deduction) for mark in found.values()][-2:] == [(1.4, 0.6), (2, 0)]


def test_the_deduction_never_costs_more_than_a_wrong_entry_would():
    found = heights({"imprecision": 0.2}, theta="[-266.5344, 6.14]", prediction="163.3")
    assert points(found)[-2:] == [1, 0.6]


def test_a_part_that_is_set_aside_does_not_carry_the_deduction():
    found = heights({"set_aside": ["theta"]}, theta="[-266.53, 6.14]", prediction="163.3")
    assert [mark.deduction for mark in found.values()][-2:] == [0, 0.6]


def test_what_follows_from_imprecise_values_is_no_slip():
    found = heights({"follow_through": 0.5}, theta="[-266.53, 6.14]", prediction="163.27")
    assert (found["prediction"].verdict, found["prediction"].points) == ("follow-through", 2)


def test_rounding_after_a_slip_costs_the_slip_and_the_deduction():
    found = heights({"follow_through": 0.5}, det="1481", theta="[-248.54, 5.72]", prediction="151.86")
    assert verdicts(found)[-2:] == ["imprecise", "follow-through"]
    assert points(found) == [2, 2, 0, 2, 0.4, 1]


def test_a_slip_beside_a_rounded_entry_costs_only_itself():
    theta = heights(theta="[-296.53, 6.1]")["theta"]
    assert (theta.verdict, theta.wrong_entries, theta.points) == ("partial", [0], 0.4)


def test_rounded_working_is_sound_ground_for_later_parts():
    typed = {
        "alpha1": "[0.27, 0.14]",
        "alpha2": "[0.02, 0.16]",
        "alpha3": "[0.05, 0.02]",
        "likelihood": "0.07",
    }
    assert sum(points(marks_for("hmm", HMM, typed))) == 7.6


def test_gains_that_are_off_in_the_third_decimal_still_support_the_root():
    found = marks("mitchell-playtennis-id3", GAINS | {"scores": "[0.2477, 0.03022, 0.1528, 0.04913]"})
    assert verdicts(found) == ["right", "imprecise", "right"]


@pytest.mark.parametrize(
    ("f1", "verdict"),
    [
        ("0.6668", "right"),
        ("0.6634", "imprecise"),  # from 0.54 and 0.86
        ("0.657", "imprecise"),  # 2 × 0.46 / 1.4
        ("0.65", "imprecise"),
        ("0.6503", "wrong"),
        ("0.69", "wrong"),
        ("0.7", "wrong"),
        ("33/50", "wrong"),
    ],
)
def test_hidden_working_may_be_rounded_too(f1, verdict):
    assert marks_for("classifier-metrics", METRICS, RATIOS | {"f1": f1})["f1"].verdict == verdict


@pytest.mark.parametrize(
    ("f1", "named"), [("0.667", ""), ("0.68", ""), ("0.69", ""), ("0.7", ""), ("0.702", "arithmetic_mean")]
)
def test_a_mistake_is_named_only_if_it_fits_the_digits_written(f1, named):
    assert marks_for("classifier-metrics", METRICS, RATIOS | {"f1": f1})["f1"].detail == named


def test_zeros_pass_for_small_values_only_after_rounded_working():
    def verdict(priors):
        return marks("wikipedia-person-classification", {"means": priors, "scores": "[0, 0]"})[
            "scores"
        ].verdict

    assert verdict("[[5.855, 176.25, 11.25], [5.4175, 132.5, 7.5]]") == "wrong"
    assert verdict("[[5.86, 176.25, 11.25], [5.42, 132.5, 7.5]]") == "imprecise"


@pytest.mark.parametrize(
    ("impurity", "scores", "earned"),
    [
        ("0.94", "[0.25, 0.03, 0.15, 0.05]", 1.8),
        ("0.94", "[0.25, 0.03, 0.15, 0.11]", 1.3),
        ("0.94", "[0.25, 0.03, 0.21, 0.11]", 0),
        ("0.94", "[0.246, 0.029, 0.212, 0.112]", 0.8),
        ("0.72", "[0.25, 0.03, 0.15, 0.11]", 0),
    ],
)
def test_two_digits_among_wrong_entries_may_be_a_lucky_estimate(impurity, scores, earned):
    found = marks("mitchell-playtennis-id3", {"impurity": impurity, "scores": scores})
    assert found["scores"].points - found["impurity"].deduction == pytest.approx(earned)


def test_estimating_earns_little_where_a_short_first_part_holds_half_the_points():
    options = {"difficulty": "hard", "criterion": "gini", "continuous": True, "missing": True}
    assert verify("decision-tree", 40, options).scores["estimates"] <= 0.15


@pytest.mark.parametrize(
    ("theta", "verdict"),
    [
        ("[-266.5357, 6.1376]", "right"),  # the intercept from the rounded slope
        ("[-265.3188, 6.1395]", "right"),  # from the inverse, to four figures
        ("[-265.7804, 6.0395]", "wrong"),
        ("[-266.702, 6.14]", "imprecise"),
    ],
)
def test_a_route_is_accepted_but_not_all_that_lies_near_it(theta, verdict):
    assert heights(theta=theta)["theta"].verdict == verdict


def test_a_chain_may_end_in_a_rounded_value():
    assert [fixed("9/14", f"9/14 = {last}").verdict for last in ("0.64", "0.7")] == [
        "right",
        "unreadable",
    ]


@pytest.mark.parametrize(("typed", "verdict"), [("0.3", "right"), ("0.4", "wrong"), ("0.2", "wrong")])
def test_with_one_figure_asked_for_that_figure_must_be_right(typed, verdict):
    assert fixed("0.32", typed, places=1).verdict == verdict


def test_one_decimal_keeps_two_figures_in_a_generated_problem():
    found = marks("mitchell-playtennis-id3", {"scores": "[0.25, 0.029, 0.2, 0.0]"}, places=1)
    assert found["scores"].wrong_entries == [2, 3]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("11.0364", "right"),
        ("11.037", "imprecise"),
        ("11.1", "imprecise"),
        ("11.4", "wrong"),
        ("11.5364", "wrong"),
    ],
)
def test_rounding_inside_a_teachers_own_step_is_allowed_for(typed, verdict):
    """30 × 0.3679 = 11.037, and 30 × 0.37 = 11.1."""
    question = {"text": "<< a >>", "draw": {"a": "30..30"}, "steps": {"y": "a*exp(-1)"}, "ask": {"y": "?"}}
    exam = exam_of("calculated", question, seed="any")
    problem = exam.problems[0]
    assert (
        mark_problem(exam, problem, problem.draw(Random(0)), {problem.parts[0].id: typed})[0].verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("written", "target", "explained"),
    [
        ("0.56", 0.505, True),  # two decimals: 10%, or five units, beyond the last digit
        ("0.57", 0.505, False),
        ("0.11", 0.0565, True),
        ("0.11", 0.0535, False),
        ("5.5", 5.36, True),  # a short answer: 2%, or 0.03
        ("5.5", 5.33, False),
        ("0.5", 0.467, True),
        ("0.5", 0.463, False),
        ("0.5501", 0.505, True),
        ("0.51001", 0.501, True),  # more digits than were kept: 2%, or 0.002
        ("0.51501", 0.501, False),
        ("0.02191", 0.02, True),
        ("0.02291", 0.02, False),
    ],
)
def test_however_sensitive_the_working_rounding_explains_only_so_much(written, target, explained):
    assert Digits([Fraction(written)]).rounded_from([target], lambda rounding: [100]) == [explained]


@pytest.mark.parametrize(
    ("written", "tried"),
    [
        ("0.51", [(2, 0), (None, 3), (2, 2)]),
        ("0.511", [(3, 0), (None, 3), (2, 2), (3, 3)]),
        ("0.5111", [(4, 0), (2, 2), (3, 3)]),
        ("0.51111", [(2, 2), (3, 3)]),
        ("0.51 0.5111", [(4, 0), (2, 2), (3, 3)]),
    ],
)
def test_the_digits_written_say_how_the_working_may_have_been_rounded(written, tried):
    entries, asked = list(map(Fraction, written.split())), []
    Digits(entries).rounded_from([0.503] * len(entries), lambda rounding: asked.append(rounding) or [0, 0])
    assert asked == tried


@pytest.mark.parametrize(
    ("typed", "gain", "verdict"),
    [
        ("16.6690", 40, "right"),  # 30 − 40 × (35 − 34.6667) = 16.668
        ("16.6706", 40, "right"),
        ("16.6790", 40, "imprecise"),
        ("16.8", 40, "imprecise"),  # from 34.67
        ("17.21", 40, "wrong"),
    ],
)
def test_the_band_grows_with_the_sensitivity_of_the_working(typed, gain, verdict):
    assert plain("1 3", {"amplified": typed}, {"gain": gain})["amplified"].verdict == verdict


def test_three_digits_near_the_key_count_even_after_a_slip():
    typed = {"middle": "[1, 23]", "amplified": "16.8"}
    assert plain("1 3", typed, {"gain": 40})["amplified"].verdict == "imprecise"


def test_a_rounded_inverse_is_imprecise_however_far_it_leads():
    """The inverse to four decimals is [[34.8755, -0.5018], [-0.5018, 0.0072]]."""
    found = [heights(theta=f"[-265.3188, {slope}]")["theta"].verdict for slope in ("1.5928", "1.5932")]
    assert found == ["imprecise", "wrong"]


def test_zeros_beside_rounded_entries_are_imprecise():
    assert plain("0.002 2/3", {"middle": "[0, 0.67]"})["middle"].verdict == "imprecise"
    assert plain("0.008 2/3", {"middle": "[0, 0.67]"})["middle"].wrong_entries == [0]


def test_an_answer_that_the_teacher_accepts_may_be_rounded_too():
    assert fixed("2/3", "0.33", {"accept": ["1/3"]}).verdict == "imprecise"


def test_a_half_may_be_rounded_either_way():
    assert [fixed("0.125", typed).verdict for typed in ("0.13", "0.12")] == ["imprecise", "imprecise"]


@pytest.mark.parametrize(("middle", "verdict"), [("[1, 3]", "imprecise"), ("[1, 23]", "wrong")])
def test_two_digits_in_the_keys_band_do_not_count_after_a_slip(middle, verdict):
    assert plain("1 3", {"middle": middle, "amplified": "0.71"}, {"gain": 88})["amplified"].verdict == verdict


def test_a_route_has_a_band_of_its_own_even_with_no_earlier_part():
    assert marks("notes-1-height-weight", {"theta": "[-266.5371, 6.1376]"})["theta"].verdict == "right"


def test_a_short_answer_in_a_routes_band_is_only_imprecise():
    assert heights({"imprecision": 1}, theta="[-266.53, 6.14]")["theta"].points == 0


def test_two_digits_may_repeat_a_routes_outcome_by_chance():
    told = [Digits([Fraction(written)]).can_tell_outcomes for written in ("0.25", "25.5", "0.255")]
    assert told == [False, False, True]
