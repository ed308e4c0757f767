import pytest

from examgen.exam.exam import Exam
from examgen.exam.settings import Settings


def exam_with(*entries):
    question = {"type": "fixed", "text": "Why?", "points": 2}
    return Exam(Settings.model_validate({"problem": [question | entry for entry in entries]}))


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (["", ""], [(0, "", [1, 2], 4)]),
        (["A", "", "B"], [(1, "A", [1, 2], 4), (2, "B", [3], 2)]),
        (["", "A", " "], [(0, "", [1], 2), (1, "A", [2, 3], 4)]),
    ],
)
def test_a_heading_starts_a_section(titles, expected):
    sections = exam_with(*({"section": title} for title in titles)).sections
    assert [(s.number, s.title, [p.number for p in s.problems], s.points) for s in sections] == expected


def test_a_problem_tests_any_number_of_outcomes():
    exam = exam_with({}, {"outcome": "LO1"}, {"outcome": 2}, {"outcome": ["LO1", "LO2 ", "LO1"]})
    assert [problem.outcomes for problem in exam.problems] == [(), ("LO1",), ("2",), ("LO1", "LO2")]
