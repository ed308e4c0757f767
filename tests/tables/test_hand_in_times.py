from datetime import UTC, datetime

import pytest

from examgen.errors import ExamgenError
from examgen.tables.hints import Hints
from examgen.tables.sheets import read_sheet

DUE = datetime(2027, 1, 14, 18, tzinfo=UTC)
WIDE = "student,time,1\ns1,2027-01-14 10:00,a\n{},{},b"
LONG = "student,time,part,answer\ns1,2027-01-14 10:00,1,a\n{},{},1,b"


@pytest.mark.parametrize("layout", [WIDE, LONG])
def test_an_unread_time_is_refused_where_it_could_move_a_mark(saved, layout):
    def read(student, **hints):
        return read_sheet(saved(layout.format(student, "soon")), ["1"], hints=Hints(**hints))

    with pytest.raises(ExamgenError, match=r"row 3: the time 'soon'.*late penalty"):
        read("s2", due=DUE)
    with pytest.raises(ExamgenError, match="which of a student's rows counts"):
        read("S1")
    assert "times were left out" in read("s2").notes[0]
    assert [row.time for row in read("s1", due=DUE, dates="ignore").submissions] == [None, None]


@pytest.mark.parametrize("cell", ["", "-", "2027-01-14"])
def test_a_row_without_a_time_of_day_is_named(saved, cell):
    (note,) = read_sheet(saved(WIDE.format("s2", cell)), ["1"], hints=Hints(due=DUE)).notes
    assert "no time of day in row 3" in note


@pytest.mark.parametrize(
    "text",
    [
        "Tímastimpill,Student ID,[Q1]\n2027/01/14 6:00:00 PM GMT,s1,a",
        "ID,Upphaf,Lok,Email,Student ID,[Q1]\n1,1/14/27 17:00:00,1/14/27 18:00:00,anonymous,s1,a",
    ],
)
def test_a_forms_time_is_found_under_any_header(saved, text):
    (row,) = read_sheet(saved(text), ["1"], hints=Hints(zone=UTC)).submissions
    assert (row.student, row.time) == ("s1", DUE)


def test_a_line_of_totals_is_no_hand_in(saved):
    path = saved("time,student,1\n2027-01-14 10:00,s1,3\nTotal,,3")
    assert [row.answers for row in read_sheet(path, ["1"], hints=Hints(due=DUE)).submissions] == [{"1": "3"}]
