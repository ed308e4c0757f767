"""What the teacher says about a roster or a sheet holds for the rest of that exam."""

from pathlib import Path

import pytest

import examgen
from examgen import ExamgenError

EXAM = 'time_zone = "America/New_York"\n[[problem]]\ntype = "fixed"\ntext = "A quarter?"\nanswer = 0.25\n'
GENERATE = "generate exam.toml --roster roster.csv -o out --no-pdf"


def write(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)


def scores(*files, **options):
    return {r.student.id: r.score for r in examgen.grade("out", files, pdf=False, **options).results}


def test_a_rosters_options_are_remembered_and_serve_its_sheets(school):
    write("exam.toml", EXAM)
    write("roster.csv", "编码,谁,email\n4711001,李娜,a@example.org", "gbk")
    school.run(f"{GENERATE} --id-column 编码 --name-column 谁 --encoding gbk")
    write("roster.csv", "编码,谁,email\n4711001,李娜,a@example.org\n4711002,李敏,b@example.org", "gbk")
    output = school.run(GENERATE).output
    assert "Read 2 students in roster.csv: ids from '编码', names from '谁'." in output
    assert "1 of them new" in output
    write("sheet.csv", "编码,1\n4711002,0.25")
    assert "Read 1 student in sheet.csv: ids from '编码'" in school.run("grade out sheet.csv --no-pdf").output
    assert scores() == {"4711001": None, "4711002": 10}


def test_the_order_of_dates_is_asked_for_once(school):
    write("exam.toml", EXAM)
    write("roster.csv", "id\ns1\ns2")
    school.run(GENERATE)
    write("one.csv", "Timestamp,Who,1\n2/1/2027 9:00,s1,0.25\n1/2/2027 9:00,s1,0.5")
    with pytest.raises(ExamgenError, match="--id-column"):
        scores("one.csv")
    with pytest.raises(ExamgenError, match=r"row 2: the time '2/1/2027 9:00' could be.*--dates"):
        scores("one.csv", id_column="Who")
    assert scores() == {"s1": None, "s2": None}
    school.run("grade out one.csv --no-pdf --id-column Who --dates month-first")
    write("two.csv", "Timestamp,Who,1\n3/1/2027 9:00,s2,0.25\n1/3/2027 9:00,s2,0.5")
    assert scores("two.csv") == {"s1": 10, "s2": 10}


def test_late_days_go_by_the_zone_in_which_the_exam_was_first_generated(school, monkeypatch):
    write("exam.toml", EXAM.partition("\n")[2] + "[late]\ndue = 2026-10-31T23:59:00\npenalty = 0.1")
    write("roster.csv", "id\ns1\ns2\ns3")
    for zone in ("America/New_York", "Asia/Tokyo"):
        monkeypatch.setenv("TZ", zone)
        school.run(GENERATE)
    times = ["10/31/26 11:58 PM", "11/1/26 23:30", "2026/11/02 9:00:00 PM PST"]
    write("form.csv", "Timestamp,id,1\n" + "\n".join(f"{t},s{n},0.25" for n, t in enumerate(times, 1)))
    assert scores("form.csv") == {"s1": 10, "s2": 9, "s3": 7}


@pytest.mark.parametrize(
    ("system", "download", "lines"),
    [
        (
            "blackboard",
            "Last Name,Username,Student ID,Exam [Total Pts: 100 Score] |12\nRoe,mroe,007,",
            ['"Username","Exam [Total Pts: 100 Score] |12"', '"mroe","100"'],
        ),
        (
            "brightspace",
            "OrgDefinedId,Username,Last Name,End-of-Line Indicator\n#007,#mroe,Roe,#",
            ["OrgDefinedId,Username,Exam Points Grade,End-of-Line Indicator", "007,mroe,100,#"],
        ),
    ],
)
def test_grades_go_back_by_the_systems_own_download(school, system, download, lines):
    write("exam.toml", EXAM)
    write("roster.csv", "id\n7")
    school.run(GENERATE)
    write("sheet.csv", "id,1\n7,0.25")
    scores("sheet.csv")
    write("download.csv", download)
    school.run(f"export out --to {system}-grades --roster download.csv --percent -o grades.csv")
    assert Path("grades.csv").read_text(encoding="utf-8-sig").splitlines() == lines
