"""Responses that Moodle's downloads cut short, and attempts with no answers."""

import csv
from html import escape
from pathlib import Path

import pytest

import examgen
from tests.lms.lms_exam import REGRESSION, LmsExam
from tests.lms.moodle_reader import report_rows

CUT = Path(__file__).parents[1] / "data" / "moodle" / "less-than.csv"
ESSAY = '[[problem]]\ntype = "fixed"\ntext = "Explain."\n'
NOON = "2027-01-14 12:00"


def as_html(rows):
    """As Moodle's dataformat_html writes a report."""
    lines = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<!DOCTYPE html><html><head><title>t</title></head><body><table border=1>{table}</table></body></html>"


@pytest.fixture
def downloads(tmp_path):
    """An attempt with `<0.001` in problem 1 and a `<` in its essay, cut where a real Moodle cut one."""
    exam = LmsExam(tmp_path, REGRESSION * 2 + ESSAY, ["s1"])
    one, two, essay = exam.moodle(1)
    typed = ["0.2400", "0.08000", "<0.001", *one.right_answers()[3:]]
    work = [(one, typed), (two, two.right_answers()), (essay, "When train error < test error")]
    header, whole = report_rows([("s1", NOON, work)])
    (tmp_path / "report.html").write_text(as_html([header, whole]), encoding="utf-8")
    with CUT.open(encoding="utf-8-sig", newline="") as file:
        _, _, box, prose = csv.reader(file)
    cut = [*whole[:8], box[9], *whole[9:12], prose[11]]
    return exam.folder, exam.save([header, cut]), tmp_path / "report.html"


def grade(folder, file):
    return examgen.grade(folder, [file], pdf=False)


def test_a_cut_costs_only_its_problem_which_awaits_review(downloads):
    folder, cut, _ = downloads
    graded = grade(folder, cut)
    (result,) = graded.results
    assert (result.score, {mark.part[0] for mark in result.marks if mark.review}) == (10, {"1", "3"})
    assert all(mark.review for mark in result.marks[:6])
    assert "HTML download" in result.marks[5].typed
    assert "row 2, problem 1" in graded.notes[0]
    assert "HTML download has the whole text" in graded.notes[1]


@pytest.mark.parametrize("html_first", [False, True])
def test_the_html_download_takes_precedence(downloads, html_first):
    folder, *files = downloads
    for file in files[::-1] if html_first else files:
        (result,) = grade(folder, file).results
    assert result.mark("3").typed == "When train error < test error"
    assert "<0.001" in result.mark("1a").typed
    assert result.mark("1f").verdict == "right"


def test_a_finished_attempt_with_no_answers_is_exported_as_zero(tmp_path):
    exam = LmsExam(tmp_path)
    (question,) = exam.moodle(1)
    exam.grade([("s1", NOON, [(question, [""] * len(question.gaps))])])
    lines = exam.export("moodle-grades", "grades.csv").path.read_text(encoding="utf-8-sig").splitlines()
    assert [line.split(",")[-1] for line in lines[1:]] == ["0", ""]
