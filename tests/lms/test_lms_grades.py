"""The readers here follow the receiving systems' import rules, and share no code with the writers."""

import csv
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.lms.grades import (
    as_percent,
    write_canvas_grades,
    write_grades,
    write_moodle_feedback_zip,
    write_moodle_grades,
)
from examgen.tables.roster import read_roster

DATA = Path(__file__).parents[1] / "data" / "tables"
CANVAS_USERS = {"501": ("007", "sample1"), "502": (None, "sample2"), "7": ("900", "stranger")}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def canvas_import(path):
    """Each new assignment's points possible, and its grades by Canvas user id."""
    header, possible, *rows = read_csv(path)
    assert header[:4] == ["Student", "ID", "SIS User ID", "SIS Login ID"]
    section = 5 if header[4] == "Root Account" else 4
    assert header[section] == "Section"
    assert "Points Possible" in possible[0]

    def user(row):
        if row[1] and str(int(row[1])) in CANVAS_USERS:
            return str(int(row[1]))
        return next(
            key for field in (0, 1) for key, known in CANVAS_USERS.items() if known[field] == row[2 + field]
        )

    imported = {}
    for title in header[section + 1 :]:
        is_total = re.search("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)", title)
        if not is_total and not re.search(r"\s\(\d+\)$", title):
            column = header.index(title)
            imported[title] = (possible[column], {user(row): row[column] for row in rows})
    return imported


def moodle_import(path, known):
    """The last column's grades, with the first column mapped to the user field that it names."""
    header, *rows = read_csv(path)
    return {known[header[0]][row[0]]: float(row[-1]) if row[-1] else None for row in rows}


def moodle_feedback(path, participants):
    delivered = {}
    with zipfile.ZipFile(path) as archive:
        for entry in archive.namelist():
            assert entry[0] not in ".~"
            assert "/" not in entry
            _, participant, subtype, plugin, name = entry.split("_", 4)
            assert (subtype, plugin) in {("assignfeedback", "file"), ("assignsubmission", "file")}
            delivered[participants[int(participant)]] = (name, archive.read(entry))
    return delivered


def test_canvas_round_trip(tmp_path):
    one, two = read_roster(DATA / "canvas.csv").students
    write_canvas_grades(
        tmp_path / "g.csv",
        [("期中", 40), ("Q1", 2.5)],
        [(one, [Fraction(71, 2), 0]), (two, [None, "excused"])],
    )
    assert canvas_import(tmp_path / "g.csv") == {
        "期中": ("40", {"501": "35.5", "502": ""}),
        "Q1": ("2.5", {"501": "0", "502": "EX"}),
    }


def test_canvas_takes_every_title_as_its_own_assignment(tmp_path):
    titles = ["Final Score", "ML Final Points", "Exam (2027)", "Section", "Q1", "Q1"]
    write_canvas_grades(tmp_path / "g.csv", [(title, 9) for title in titles], [(Student("007"), range(6))])
    assert [grades["501"] for _, grades in canvas_import(tmp_path / "g.csv").values()] == list("012345")


@pytest.mark.parametrize(
    "text", ["id,name\n007,A", "Student,ID,Section\nA,007,1", "Student ID,ID,name\n007,7,A"]
)
def test_a_plain_rosters_id_is_never_taken_for_canvas_s_own(saved, tmp_path, text):
    write_canvas_grades(tmp_path / "g.csv", [("Exam", 9)], [(read_roster(saved(text)).students[0], [5])])
    assert canvas_import(tmp_path / "g.csv") == {"Exam": ("9", {"501": "5"})}


@pytest.mark.parametrize(
    "roster",
    ["moodle-grades.csv", "moodle-worksheet.csv", "id\n007\n008", "id\none@example.org\ntwo@example.org"],
)
def test_moodle_round_trip(saved, tmp_path, roster):
    one, two = read_roster(DATA / roster if roster.endswith(".csv") else saved(roster)).students
    known = {"ID number": {"007": 1, "008": 2}, "Email address": {"one@example.org": 1, "two@example.org": 2}}
    for no_grade in (None, "excused"):
        write_moodle_grades(tmp_path / "g.csv", [("Exam", 40)], [(one, [Fraction(1, 3)]), (two, [no_grade])])
        assert moodle_import(tmp_path / "g.csv", known) == {1: 0.33, 2: None}


def test_moodle_needs_one_identity_for_all(tmp_path):
    with pytest.raises(ExamgenError, match="grade export"):
        write_moodle_grades(
            tmp_path / "g.csv", [("Exam", 1)], [(Student("007"), [1]), (Student("a@example.org"), [1])]
        )


def test_moodle_feedback(saved, tmp_path):
    one, two = read_roster(DATA / "moodle-worksheet.csv").students
    write_moodle_feedback_zip(tmp_path / "f.zip", [(one, saved(b"1", "a.pdf")), (two, saved(b"2", "b.pdf"))])
    assert moodle_feedback(tmp_path / "f.zip", {31: "one", 32: "two"}) == {
        "one": ("feedback.pdf", b"1"),
        "two": ("feedback.pdf", b"2"),
    }


def test_moodle_feedback_without_identifiers_says_what_to_download(saved, tmp_path):
    with pytest.raises(ExamgenError, match="Download grading worksheet"):
        write_moodle_feedback_zip(tmp_path / "f.zip", [(Student("007"), saved(b"1", "a.pdf"))])
    assert not (tmp_path / "f.zip").exists()


def test_blackboard_gets_quoted_usernames_and_its_own_column_numbers(saved, tmp_path):
    download = "Last Name\tUsername\tStudent ID\tQuiz 1 [Total Pts: 10 Score] |4711\nRoe\tmroe\t7001\t\nPoe\ttpoe\t\t"
    roster = read_roster(saved(download, "gc.xls", "utf-16"))
    rows = list(zip(roster.students, [[7.5, 1], [None, "excused"]], strict=True))
    path, columns = tmp_path / "out.csv", [("Quiz 1", 10), ("New |2", 5)]
    (note,) = write_grades("blackboard-grades", path, columns, rows, roster.titles)
    assert path.read_text(encoding="utf-8-sig").splitlines() == [
        '"Username","Quiz 1 [Total Pts: 10 Score] |4711","New 2"',
        '"mroe","7.5","1"',
        '"tpoe","",""',
    ]
    assert "('New 2' out of 5)" in note
    with pytest.raises(ExamgenError, match="none for 7001"):
        write_grades("blackboard-grades", path, columns, [(Student("7001"), [1, 1])])


def test_brightspace_gets_its_identity_columns_and_line_ends(saved, tmp_path):
    students = read_roster(
        saved("OrgDefinedId,Username,Last Name,End-of-Line Indicator\n#007,#mroe,Roe,#\n#,#tpoe,Poe,#")
    ).students
    write_grades(
        "brightspace-grades",
        tmp_path / "out.csv",
        [("A/B, 2", 10)],
        list(zip(students, [[0], [None]], strict=True)),
    )
    assert (tmp_path / "out.csv").read_bytes().splitlines() == [
        b"OrgDefinedId,Username,A B 2 Points Grade,End-of-Line Indicator",
        b"007,mroe,0,#",
        b",tpoe,,#",
    ]


def test_percentages_fit_the_item_that_moodle_creates():
    student = Student("s1")
    assert as_percent([("A", 210), ("B", 5)], [(student, [105, None])]) == (
        [("A", 100), ("B", 100)],
        [(student, [50, None])],
    )
