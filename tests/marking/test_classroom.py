"""Whole classes, on the eleven core types."""

from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

import examgen
from examgen.analysis.items import analyse
from examgen.exam.exam import exam_of
from examgen.exam.issuing import first_draws
from examgen.exam.student import Student
from examgen.marking.marker import mark_across, mark_problem
from examgen.marking.simulation import Simulator
from examgen.record import papers
from examgen.record.connection import Record
from examgen.tables.writer import write_table

HONEST, COPIERS = 250, 20


def honest(student):
    rng = student.rng
    chance = rng.random()
    if chance < 0.4:
        return student.rounding(rng.random())
    if chance < 0.7:
        return student.slipping(rng.choice(student.parts)) or student.exact()
    if chance < 0.85:
        return student.mistaken(rng.choice(list(student.problem.type.mistakes))) or student.exact()
    return student.guessing(lambda: Fraction(rng.randint(-9, 9), rng.choice((1, 1, 2, 10))))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    examgen.generate(
        Path(__file__).parents[1] / "data/exams/core.toml",
        [Student(f"s{n}") for n in range(HONEST + COPIERS)],
        folder,
        pdf=False,
    )
    rng, sheets = Random(1), []
    with Record(folder) as record:
        exam = record.exam
        for code in list(papers.issued(record))[:HONEST]:
            pairs = zip(exam.problems, papers.variants(record, code), strict=True)
            sheets.append({id: text for pair in pairs for id, text in honest(Simulator(*pair, rng)).items()})
    rows = [[f"s{n}", *map(sheet.get, exam.parts)] for n, sheet in enumerate(sheets + sheets[:COPIERS])]
    write_table(Path(folder, "sheet.csv"), [["student", *exam.parts], *rows])
    return exam, examgen.grade(folder, [folder / "sheet.csv"], pdf=False).results


def test_no_honest_student_is_flagged(graded):
    assert [result.flags for result in graded[1][:HONEST] if result.flags] == []


def test_every_copier_is_flagged_with_the_source(graded):
    for number, result in enumerate(graded[1][HONEST:]):
        assert [(flag.kind, flag.classmate) for flag in result.flags] == [("copy", f"s{number}")]
        assert len(result.flags[0].parts) >= 4
        assert result.score <= 0.25 * result.out_of


def test_the_statistics_agree_with_numpy(graded):
    exam, results = graded
    analysis = analyse(exam, results)
    points = np.array([[mark.points for mark in result.marks] for result in results])
    totals = points.sum(axis=1)
    for column, item in zip(points.T, analysis.items, strict=True):
        assert item.facility == pytest.approx(column.mean() / item.part.points)
        assert item.discrimination == pytest.approx(np.corrcoef(column, totals - column)[0, 1])
    starts = np.cumsum([0, *(len(problem.parts) for problem in exam.problems)])[:-1]
    covariance = np.cov(np.add.reduceat(points, starts, axis=1).T)
    count = len(covariance)
    assert analysis.reliability == pytest.approx(
        count / (count - 1) * (1 - covariance.trace() / covariance.sum())
    )


@pytest.mark.parametrize("name", ["linear-regression", "naive-bayes", "svm", "decision-tree", "backprop"])
def test_a_papers_marks_do_not_depend_on_those_marked_with_it(name):
    exam, rng = exam_of(name, seed="together"), Random(2)
    [problem] = exam.problems
    variants = [first_draws(exam, ("student", number))[0] for number in range(5)]
    # Six students share each variant, as they do under `versions`.
    batch = [(variant, honest(Simulator(problem, variant, rng)), ()) for variant in variants * 6]
    alone = [mark_problem(exam, problem, *paper) for paper in batch]
    assert {"right", "follow-through", "wrong"} <= {mark.verdict for marks in alone for mark in marks}
    assert mark_across(exam, problem, batch) == alone
    assert mark_across(exam, problem, batch[::-1]) == alone[::-1]
