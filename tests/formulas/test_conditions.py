"""Questions with many right answers, which are marked by the teacher's conditions."""

from itertools import product

import pytest

from examgen.errors import ExamgenError
from tests.exam.test_forms import REVIEW, marker

AND = {
    "answer": [1, 1, -1.5],
    "variables": ["w1", "w2", "b"],
    "conditions": ["b <= 0", "w1 + b <= 0, w2 + b <= 0", "w1 + w2 + b > 0"],
}
SINGULAR = {"answer": "[[1, 2], [2, 4]]", "variables": ["X"], "conditions": ["det(X^T X) = 0", "X != 0"]}
UNIT = {"answer": "[1/sqrt(2), 1/sqrt(2)]", "variables": ["v"], "conditions": ["‖v‖ = 1", "v > 0"]}
OUTSIDE = {"answer": 3, "variables": ["a"], "conditions": ["a < -1 or sigmoid(a) > 0.9"]}


def test_just_the_weights_that_compute_and_score():
    points = marker(AND)
    for w1, w2, b in product((-1, 0.5, 1, 2), (0, 1, 1.5), (-3, -2, -1.5, -1, 0)):
        is_and = all((w1 * x1 + w2 * x2 + b > 0) == (x1 and x2) for x1, x2 in product((0, 1), repeat=2))
        assert points(f"[{w1}, {w2}, {b}]") == 6 * is_and


@pytest.mark.parametrize(
    ("question", "earned"),
    [
        (AND, {6: ["(20, 20, -30)", "1, 1, -3/2"], 0: ["[1, 1]", "[1, 1, 1.5]", "[1, 1, -2.0001]", ""]}),
        (SINGULAR, {6: ["[1 1; 1 1]", "[[1/3, 1], [1, 3]]", "[0 0; 0 1]"], 0: ["[1 2; 2 5]", "[0 0; 0 0]"]}),
        (
            UNIT,
            {6: ["[0.6, 0.8]", "[0.7071, 0.7071]"], REVIEW: ["[0.71, 0.71]"], 0: ["[1, 0]", "[0.7, 0.7]"]},
        ),
        (OUTSIDE, {6: ["-2", "2.2"], 0: ["-1", "2.19"], REVIEW: ["10000"]}),
    ],
)
def test_points(question, earned):
    points = marker(question)
    due = {typed: share for share, texts in earned.items() for typed in texts}
    assert {typed: points(typed) for typed in due} == due


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"answer": [1, 1, 0]}, "does not meet the condition 'w1 . b <= 0"),
        ({"variables": ["w1", "w2"]}, "a name for each of the 3 numbers"),
        ({"variables": ["w1 > 0", "w2", "b"]}, "A domain is a condition"),
        ({"conditions": ["w1 + b"]}, "no equation or inequality"),
        ({"conditions": ["w3 > 0"]}, "cannot be read"),
        ({"answer": "yes"}, "`conditions` is for the form number"),
    ],
)
def test_faulty_conditions_are_refused(change, cause):
    with pytest.raises(ExamgenError, match=cause):
        marker(AND | change)
