import csv
import zipfile

import pypdfium2
import pytest
from click.testing import CliRunner

import examgen
from examgen.cli import main
from tests.lms.lms_exam import REGRESSION, LmsExam

FIXED = '[[problem]]\ntype = "fixed"\ntext = "Two?"\nanswer = "2"\npoints = 4\n'


def run(exam, to, name, *options):
    arguments = ["export", exam.folder, "--to", to, "-o", exam.root / name, *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def table(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def graded(tmp_path):
    """s1 is right but late, s2 unreadable, s3 blank, s4 absent and s5 excused."""
    settings = 'title = "Midterm"\nlate = {due = 2027-01-14T10:00:00, penalty = 0.25}\n'
    exam = LmsExam(tmp_path, settings + FIXED * 2, [f"s{n}" for n in range(1, 6)])
    rows = [
        ["s1", "2027-01-14 11:00", "2", "2"],
        ["s2", "2027-01-14 09:00", "2", "2 or 3"],
        ["s3", "", "", ""],
    ]
    examgen.grade(exam.folder, [exam.save([["student", "time", "1", "2"], *rows])], pdf=False)
    examgen.set_attendance(exam.folder, ["s5"], "excused")
    return exam


def test_canvas_totals(graded):
    output = run(graded, "canvas-grades", "out.csv").output
    assert [row[-1] for row in table(graded.root / "out.csv")] == ["Midterm", "8", "6", "4", "", "", "EX"]
    for line in ("Absent, left empty: s4.", "attendance`): s3.", "Excused, marked EX: s5.", "await review"):
        assert line in output


def test_problems_add_up_to_the_score_and_leave_out_dropped_points(graded):
    run(graded, "moodle-grades", "out.csv", "--per-problem")
    rows = [row[-2:] for row in table(graded.root / "out.csv")]
    assert rows == [["Midterm Q1", "Midterm Q2"], ["3", "3"], ["4", "0"], *[["", ""]] * 3]
    examgen.rule(graded.folder, "2", "dropped", "Unclear.")
    assert "await review" not in run(graded, "canvas-grades", "out.csv").output
    assert [row[-1] for row in table(graded.root / "out.csv")[1:4]] == ["4", "3", "4"]


def test_a_later_roster_gives_identities_and_decides_who_is_listed(graded):
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
        ["Two, Sample", "902", "s2", "two", "A"],
    ]
    output = run(graded, "canvas-grades", "out.csv", "--roster", graded.save(rows, "canvas.csv")).output
    assert table(graded.root / "out.csv")[2:] == [["Sample Student s2", "902", "s2", "two", "A", "4"]]
    assert "canvas.csv lacks them: s1, s3, s4, s5." in output


def test_feedback_shows_the_variant_that_moodle_drew(tmp_path):
    exam = LmsExam(tmp_path)
    question = exam.moodle()[1]
    exam.grade([("s2", "2027-01-14 10:00", [(question, question.right_answers())])])
    rows = [
        ["Identifier", "Full name", "ID number"],
        ["Participant 31", "A", "s1"],
        ["Participant 32", "B", "s2"],
    ]
    assert "grading worksheet" in run(exam, "moodle-feedback", "out.zip").output
    assert (
        "Absent, left out: s1" in run(exam, "moodle-feedback", "out.zip", "--roster", exam.save(rows)).output
    )
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        (name,) = archive.namelist()
        pdf = pypdfium2.PdfDocument(archive.read(name))
    assert "_32_assignfeedback_file_" in name
    text = "".join(page.get_textpage().get_text_bounded() for page in pdf)
    determinant = exam.banked(question.code).variant.keys["det"].value
    assert text.count(str(determinant)) > 3


@pytest.mark.parametrize("settings", ['language = "en"\n', 'language = "zh"\n', "anonymous = true\n"])
def test_a_form_with_the_titles_can_be_graded(tmp_path, settings):
    exam = LmsExam(tmp_path, settings + REGRESSION + FIXED, ["s1"])
    run(exam, "form-titles", "titles.txt")
    titles = (tmp_path / "titles.txt").read_text(encoding="utf-8").splitlines()
    (paper,) = examgen.keys(exam.folder)
    answers = [part["key"] for problem in paper["problems"] for part in problem["parts"]]
    assert len(titles) == 2 + len(answers)
    rows = [
        ["Timestamp", *titles],
        ["2027/01/14 3:05:00 PM UTC+1", paper["student"], paper["paper"], *answers],
    ]
    graded = examgen.grade(exam.folder, [exam.save(rows)], pdf=False)
    assert (graded.results[0].score, graded.notes) == (14, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["moodle", "exam/answers.xlsx"], "must end in .xml"),
        (["moodle", "out.xml", "-n", "0"], "1 to 1,000 variants"),
        (["moodle", "out.xml", "--per-problem"], "--per-problem does not apply"),
        (["qti", "out.zip", "--ask", "9z"], "no part '9z'"),
        (["qti", "out.zip", "--ask", "1a", "--ask", "1b"], "not 1a and 1b"),
        (["canvas-grades", "out.csv"], "No student has a mark yet"),
    ],
)
def test_refusals(tmp_path, arguments, cause):
    result = run(LmsExam(tmp_path), *arguments)
    assert result.exit_code == 1
    assert cause in result.output
    assert not list(tmp_path.glob("out.*"))


def test_the_roster_is_not_overwritten(graded):
    roster = graded.save([["id"], ["s1"]], "roster.csv")
    assert "is the roster" in run(graded, "canvas-grades", "roster.csv", "--roster", roster).output
    assert table(roster) == [["id"], ["s1"]]
