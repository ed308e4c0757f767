from datetime import datetime

import pytest

from examgen.errors import ExamgenError
from examgen.tables.moodle_responses import MoodleAttempt, split_gaps
from examgen.tables.sheets import read_sheet

HEADER = ["Last name", "First name", "ID number", "Email address", "Status", "Completed", "Grade/10.00"]
HEADER += ["Question 1", "Response 1", "Right answer 1", "Question 2", "Response 2"]
PERSON = ["One", "Sample", "007", "one@example.org"]
WORK = ["Find w.\n[EG-K7Q2XA] _____", "part 1: 0.25; part 2: ", "part 1: 1; part 2: 2", "[EG-ZZ99ZZ]", "-"]
REPORT = [
    HEADER,
    [*PERSON, "Finished", "14 January 2027  3:05 PM", "5.00", *WORK],
    [*PERSON, "In progress", "-", "-", *WORK],
    ["Two", "Sample", "008", "two@example.org", *["-"] * 8],
]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_report(saved, name):
    sheet = read_sheet(saved(REPORT, name), ["1", "2"])
    questions = [("K7Q2XA", "part 1: 0.25; part 2:"), ("ZZ99ZZ", "-")]
    who, time = ["007", "one@example.org"], datetime(2027, 1, 14, 15, 5).astimezone()
    assert sheet.attempts == [
        MoodleAttempt(who, f"{name}, row 2", time, questions, "Sample One", True),
        MoodleAttempt(who, f"{name}, row 3", None, questions, "Sample One", False),
    ]
    assert sheet.submissions == sheet.notes == []


def test_report_in_a_language_with_unknown_headers(saved):
    header = ["Efternamn", "Förnamn", "E-postadress", "Betyg/10,00", "Fråga 1", "Svar 1"]
    row = ["One", "Sample", "one@example.org", "5", "[EG-K7Q2XA]", "del 1: 1; del 2: 2"]
    (attempt,) = read_sheet(saved([header, row]), ["1a"]).attempts
    assert (attempt.identities, attempt.questions) == (
        ["one@example.org"],
        [("K7Q2XA", "del 1: 1; del 2: 2")],
    )
    with pytest.raises(ExamgenError, match="tick 'question text'"):
        read_sheet(saved([header[:4] + header[5:], row[:4] + row[5:]]), ["1a"])


@pytest.mark.parametrize(("left_out", "box"), [("Question", "question text"), ("Response 1", "response")])
def test_a_missing_column_names_the_box_to_tick(saved, left_out, box):
    rows = [
        [cell for title, cell in zip(HEADER, row, strict=True) if left_out not in title] for row in REPORT
    ]
    with pytest.raises(ExamgenError, match=f"tick '{box}'"):
        read_sheet(saved(rows), ["1", "2"])


@pytest.mark.parametrize("label", ["part {}: ", "partie {} : ", "部件{}: ", "第{}部分：", "{}. rész: "])
def test_gaps_in_any_language(label):
    typed = ["0,5", "", "1; 2", "part 9: x", *map(str, range(7)), ""]
    response = "; ".join(label.format(number) + text for number, text in enumerate(typed, 1))
    assert split_gaps(response.strip()) == typed
