from pathlib import Path

import pytest

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.tables.roster import identities, read_roster, with_columns_from

DATA = Path(__file__).parents[1] / "data" / "tables"


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("id,name\n007,Sample One", Student("007", "Sample One")),
        (
            "Class list\n\n NAME ;Student No.;Room\nSample One;007;2\n;;",
            Student("007", "Sample One", {"Room": "2"}),
        ),
        ("序号,学号,姓名\n1,007,样例", Student("007", "样例", {"序号": "1"})),
        ("学号,名,姓\n007,例,样", Student("007", "样例")),
        ("Surname,Given name,ID\nOne,Sample,007", Student("007", "Sample One")),
        ("Student,ID,Section\nSample One,007,A", Student("007", "Sample One", {"Section": "A"})),
        ("student,name\nsample,Sample One", Student("sample", "Sample One")),
        ("student,email\ns1,a@example.org", Student("s1", "", {"email": "a@example.org"})),
        ("id\n007", Student("007")),
        ('{"students": [{"id": "007", "name": "Sample One"}]}', Student("007", "Sample One")),
    ],
)
def test_plain_rosters(saved, text, student):
    assert read_roster(saved(text)).students == [student]


def test_a_sheet_per_class(saved):
    book = {"Notes": [["Read me"]], "A": [["id"], [1]], "B": [["id"], [2]]}
    assert read_roster(saved(book, "a.xlsx")).students == [Student("1"), Student("2")]


def test_canvas_export():
    one, two = read_roster(DATA / "canvas.csv").students
    columns = {
        "ID": "501",
        "SIS User ID": "007",
        "SIS Login ID": "sample1",
        "Section": "A",
        "Notes": "front row",
    }
    assert one == Student("007", "One, Sample", columns)
    assert two.id == "sample2"
    assert identities(one) == ["007", "sample1"]


def test_moodle_exports(saved):
    one, two = read_roster(DATA / "moodle-grades.csv").students
    columns = {"ID number": "007", "Institution": "", "Department": "", "Email address": "one@example.org"}
    assert one == Student("007", "Sample One", columns)
    assert two.id == "two@example.org"
    participants = saved("First name,Last name,Email address,Groups\nSample,One,one@example.org,A")
    assert read_roster(participants).students == [
        Student("one@example.org", "Sample One", {"Email address": "one@example.org", "Groups": "A"})
    ]


def test_a_worksheet_adds_its_identifiers_and_removes_older_ones():
    students = [
        *read_roster(DATA / "moodle-grades.csv").students,
        Student("left", "", {"Identifier": "Participant 3"}),
    ]
    merged = with_columns_from(students, read_roster(DATA / "moodle-worksheet.csv").students)
    assert [(student.id, student.columns.get("Identifier")) for student in merged] == [
        ("007", "Participant 31"),
        ("two@example.org", "Participant 32"),
    ]
    assert "Grade" not in merged[0].columns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\ns1,A\ns1,B", "row 3: the id 's1' is also in table.csv, row 2"),
        ("id,name\ns1,A\nS1,B", "letter case"),
        ("id,name,email\n,A,a@example.org", "row 2: 'A' has no id"),
        ("id,name\n2.02E+11,A", "row 2: a spreadsheet has rounded"),
        ("id;name\n2,02E+11;A", "rounded"),
        ('id,name\n"s\n1",A', "line break"),
        ("id,name\n1,One, Sample", "row 2 has 3 cells"),
        ("name,room\nA,1", "no header row with a column of student ids"),
        ("id,name\n", "no students"),
    ],
)
def test_bad_rosters(saved, text, message):
    with pytest.raises(ExamgenError, match=message):
        read_roster(saved(text))


def test_an_id_too_long_for_a_number_cell(saved):
    with pytest.raises(ExamgenError, match="rounded"):
        read_roster(saved([["id"], [110101202701010011.0]], "a.xlsx"))
