"""Honest students who share no code with the solvers or the marker, on new papers and on issued ones."""

import shutil
import statistics
from pathlib import Path

import pytest

from examgen.authoring.drawing import stream
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from tests.marking.students import STUDENTS
from tests.marking.students.calculator import Calculator, typed

ISSUED = Path(__file__).parents[1] / "data" / "rounding"
VARIANTS = 3
OTHER_OPTIONS = {
    "backprop": [{"activation": "tanh", "loss": "cross-entropy"}],
    "decision-tree": [{"criterion": "gini"}, {"criterion": "gain-ratio"}],
    "lagrange-kkt": [{"constraints": "mixed"}],
    "matrix-inverse": [{"method": "row-reduction"}, {"method": "undetermined-coefficients"}],
    "naive-bayes": [{"log_scores": True}],
}
SETTINGS = [
    pytest.param(name, options, id=" ".join([name, *map(str, options.values())]))
    for name in STUDENTS
    for options in ({}, *({"difficulty": "hard"} | more for more in ({}, *OTHER_OPTIONS.get(name, ()))))
]


@pytest.mark.parametrize(("name", "options"), SETTINGS)
def test_every_route_gets_full_marks_and_fewer_decimals_cost_little(name, options):
    exam = exam_of(name, options, seed="any")
    problem, (student, routes) = exam.problems[0], STUDENTS[name]
    variants = [problem.draw(stream(seed)) for seed in range(VARIANTS)]

    def shares(calculator):
        for route in routes:
            for variant in variants:
                try:
                    answers = student(variant.given, calculator, route)
                except (ZeroDivisionError, ValueError):
                    assert not calculator.figures  # a value was rounded to 0, so the student would keep more
                    continue
                sheet = {part.id: typed(answers[part.name]) for part in problem.parts}
                marks = mark_problem(exam, problem, variant, sheet)
                yield round(sum(mark.points for mark in marks) / problem.points, 6)

    assert set(shares(Calculator(4, 4))) == {1}
    assert min(shares(Calculator(4))) >= 0.95
    assert statistics.fmean(shares(Calculator(3))) >= 0.92
    assert statistics.fmean(shares(Calculator(2))) >= 0.8


def graded(school, folder, sheet):
    shutil.copytree(ISSUED / folder, "out")
    return school.json(f"grade out out/{sheet}.csv --no-pdf --jobs 1")


@pytest.mark.parametrize(
    ("sheet", "least", "most"),
    [
        ("exact", 1, 1),
        ("4-decimals", 0.98, 1),
        ("exact-then-4-decimals", 0.98, 1),
        ("3-decimals", 0.95, 0.99),
        ("exact-then-3-decimals", 0.95, 0.99),
        ("2-decimals", 0.95, 0.99),
    ],
)
def test_rounding_on_an_issued_paper_costs_at_most_the_deductions(school, sheet, least, most):
    (result,) = graded(school, "twenty-types", sheet)
    assert least <= result["score"] / result["out_of"] <= most


def test_elimination_in_decimals_gets_full_marks_on_issued_papers(school):
    results = graded(school, "kkt", "decimal-elimination")
    assert [result["score"] for result in results] == [40] * 40
