import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from examgen.errors import ExamgenError
from examgen.tables.headers import part_id
from examgen.tables.sheets import SheetRow, read_sheet

PARTS = ["1a", "1b", "7"]
ANSWERS = {"1a": "0.50", "1b": "[1, 2]", "7": "yes"}
LONG = [{"part": part, "answer": answer} for part, answer in ANSWERS.items()]


def read(path):
    return [(row.student, row.answers) for row in read_sheet(path, PARTS).submissions]


@pytest.mark.parametrize(
    "title",
    [
        "1a",
        "Q1a",
        "1(a)",
        "1.a",
        "1 A",
        "第1题a",
        "第1题（a）",
        "Question 1a",
        "1a (2 pts)",
        "3、w【Q1a】",
        "w [q1a]?",
    ],
)
def test_part_titles(title):
    assert part_id(title, PARTS) == "1a"


@pytest.mark.parametrize("title", ["11a", "1", "1a score", "x[1a]", "7.0"])
def test_titles_that_name_no_part(title):
    assert part_id(title, PARTS) is None


@pytest.mark.parametrize(
    "text",
    [
        'Midterm\n\nStudent,Q1a,1(b),7\n007,0.50,"[1, 2]",yes\n,,,',
        "学号;题号;答案\n007;1a;0.50\n007;1b;[1, 2]\n007;7;yes",
        "Student ID:;007\npart;answer\n1a;0.50\n1b;[1, 2]\n7;yes",
        "学号：007\npart;answer\n1a;0.50\n1b;[1, 2]\n7;yes",
        "part;answer\nid;007\n1a;0.50\n1b;[1, 2]\n7;yes",
        "student;007\n1a;0.50\n1b;[1, 2]\n7;yes",
        '[{"student": "007", "1a": 0.50, "1b": [1, 2], "7": "yes"}]',
        json.dumps({"student": "007", "answers": ANSWERS}),
        json.dumps({"007": ANSWERS}),
        json.dumps({"submissions": [{"id": "007", "answers": LONG}]}),
        json.dumps([{"student": "007", **row} for row in LONG]),
    ],
)
def test_layouts(saved, text):
    assert read(saved(text)) == [("007", ANSWERS)]
    assert read_sheet(saved(text), PARTS).notes == []


@pytest.mark.parametrize(
    "text",
    [
        "part;answer\n1a;0.50\n1b;[1, 2]\n7;yes",
        "student;part;answer\n;1a;0.50\n;1b;[1, 2]\n;7;yes",
        "1a;1b;7\n0.50;[1, 2];yes",
        json.dumps(ANSWERS),
        json.dumps({"answers": ANSWERS}),
    ],
)
def test_the_file_name_stands_in_for_a_missing_id(saved, text):
    assert read(saved(text, "007.txt")) == [("007", ANSWERS)]


def test_rows_keep_their_places_and_none_is_lost(saved):
    rows = [
        ["student", "paper", "name", "1a", "3c"],
        ["s1", "", "A", 1],
        ["s1", "", "A", 2],
        ["", "K7Q2X", "", 3],
    ]
    sheet = read_sheet(saved([*rows, ["", "", "B", 4]], "answers.xlsx"), PARTS)
    assert [replace(row, tab="") for row in sheet.submissions] == [
        SheetRow("s1", "", {"1a": "1"}, "answers.xlsx, row 2", None, "A"),
        SheetRow("s1", "", {"1a": "2"}, "answers.xlsx, row 3", None, "A"),
        SheetRow("", "K7Q2X", {"1a": "3"}, "answers.xlsx, row 4", None, ""),
        SheetRow("", "", {"1a": "4"}, "answers.xlsx, row 5", None, "B"),
    ]
    assert "were ignored: '3c'" in sheet.notes[0]
    assert "no column or row for 1b, 7" in sheet.notes[1]


def test_a_repeated_answer_is_a_further_submission(saved):
    path = saved("student,part,answer\ns1,1a,1\ns2,1a,5\ns1,1b,2\ns1,1a,3\ns1,9z,4")
    assert read(path) == [("s1", {"1a": "1", "1b": "2"}), ("s1", {"1a": "3", "1b": "2"}), ("s2", {"1a": "5"})]
    assert "row 6: '9z' is not a part" in read_sheet(path, PARTS).notes[0]


def test_every_sheet_of_a_workbook_is_read(saved):
    book = {"Notes": [["Read me"]], "A": [["student", "7"], ["s1", 1]], "B": [["student", "7"], ["s2", 2]]}
    sheet = read_sheet(saved(book, "a.xlsx"), ["7"])
    assert [row.place for row in sheet.submissions] == [
        "a.xlsx, sheet 'A', row 2",
        "a.xlsx, sheet 'B', row 2",
    ]
    assert "sheet 'Notes' was ignored" in sheet.notes[0]


def test_what_a_student_types_cannot_change_the_layout(saved):
    path = saved("student,1a,1b,7\ns1,part,answer,x\ns2,Question 1,Response 1,[EG-ABC123]\ns3,1,2,3")
    assert [student for student, _ in read(path)] == ["s1", "s2", "s3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,1a,Q1a\ns1,1,2", "row 1: columns 2 .* and 3 .* are both part 1a"),
        ("student,1a,1b\ns1,[1, 2],3", "row 2 has 4 cells"),
        ("student,1a,1b\ns1,[1, 2],", "row 2 has 4 cells"),
        ("student,part,answer\ns1,1a,1\n,1b,2\ns2,1a,1", "row 3: this answer has no student"),
        ("1a,1b\n1,2\n3,4", "no header row with 'student'"),
        ("id,name\ns1,A", "no header row with 'student'"),
    ],
)
def test_bad_sheets(saved, text, message):
    with pytest.raises(ExamgenError, match=message):
        read_sheet(saved(text), PARTS)


@pytest.mark.parametrize("marks", [("Score", "Feedback"), ("Punktzahl", "Kommentar")])
def test_google_forms(saved, marks):
    titles = [
        title + end for title in ("Your student ID", "w [Q1a]") for end in ("", *(f" [{m}]" for m in marks))
    ]
    row = [
        "2027/01/14 3:49:23 PM UTC+1",
        "a@example.org",
        "1 / 1",
        "007",
        "-- / 0",
        "",
        "9/14",
        "1 / 1",
        "Good",
    ]
    (found,) = read_sheet(saved([["Timestamp", "Username", "Total score", *titles], row]), PARTS).submissions
    assert (found.student, found.answers) == ("007", {"1a": "9/14"})
    assert found.time == datetime(2027, 1, 14, 14, 49, 23, tzinfo=UTC)


@pytest.mark.parametrize("asked", ["ID2", "Student\xa0number"])
@pytest.mark.parametrize("times", [("Start time", "Completion time"), ("Startzeit", "Fertigstellungszeit")])
def test_microsoft_forms(saved, asked, times):
    when = datetime(2027, 1, 14, 10, 5)
    rows = [
        ["ID", *times, "Email", "Name", asked, f"Points - {asked}", "[Q1a] w", "Points - [Q1a] w"],
        [1, when, when, "anonymous", "", "007", 0, "2", 1],
        [2, when, when, "b@example.org", "", "", 0, "3", 1],
        [3, when, when, "anonymous", "", "", 0, "4", 1],
    ]
    expected = [("007", {"1a": "2"}), ("b@example.org", {"1a": "3"}), ("", {"1a": "4"})]
    assert read(saved(rows, "a.xlsx")) == expected


def test_wjx(saved):
    rows = [
        [
            "序号",
            "提交答卷时间",
            "所用时间",
            "总分",
            "1、您的姓名：",
            "2、您的学号：",
            "3、[Q1a] 权重",
            "4、[Q1b]",
            "5、[Q7]",
        ],
        ["1", "2027/1/4 9:05:01", "10秒", "0", "样例", "007", "1/2", "(空)", "(跳过)"],
    ]
    (found,) = read_sheet(saved(rows, encoding="gbk"), PARTS).submissions
    assert (found.student, found.name, found.answers) == ("007", "样例", {"1a": "1/2", "1b": "", "7": ""})
    assert found.time == datetime(2027, 1, 4, 9, 5, 1).astimezone()
