"""Which student, file or action a teacher means, where taking another would move a mark."""

import pytest

import examgen
from examgen.exam.student import Student
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.results.identity import Directory
from tests.school import CHOICE


def test_an_exact_id_comes_before_a_classmates_login():
    directory = Directory([Student("7"), Student("8", columns={"username": "7"})])
    assert [directory.identify(typed) for typed in ("7", "08")] == ["7", "8"]


def test_an_anonymous_exams_sheet_goes_by_candidate_numbers(school):
    candidate = next(iter(school.start(CHOICE, "anonymous = true")))
    assert school.scores([{"student": candidate, "1": "A"}])[candidate] == 2


def scan_of(code, *files, **value):
    pages = [(number, "picture", f"{file}, page 1") for number, file in enumerate(files, 1)]
    with Record("out") as record:
        value |= {"answers": {"1": "A"}, "sheets": pages}
        entries.append(record, [Entry("scan", code, 1, value=value, source="scan")])


def test_a_scanned_file_is_withdrawn_only_if_it_is_the_one_of_that_name_and_stands_alone(school):
    keys = school.start(CHOICE)
    scan_of(keys["s1"]["paper"], "east/pile.pdf", file="east/pile.pdf")
    scan_of(keys["s2"]["paper"], "west/pile.pdf", file="west/pile.pdf")
    scan_of(keys["s3"]["paper"], "front.pdf", "back.pdf")
    assert "Several files are called" in school.refusal("withdraw out pile.pdf")
    assert "cannot be parted" in school.refusal("withdraw out back.pdf")
    examgen.withdraw("out", "west/pile.pdf")
    assert [action.source for action in examgen.history("out")][-1] == "west/pile.pdf"
    assert school.scores() == {"s1": 2, "s2": None, "s3": 2}


def test_an_earlier_action_is_undone_whatever_has_been_done_since(school):
    school.start(CHOICE)
    first = {"student": "s1", "1": "A", "time": "2020-03-01T10:00:00Z"}
    school.grade([first])
    school.grade([first, first | {"1": "B", "time": "2020-03-02T10:00:00Z"}])
    examgen.undo("out", 1)
    assert [action.stands for action in examgen.history("out")] == [False, True, True]


def test_an_edit_of_one_cell_is_undone_to_the_text_before(school):
    school.start(CHOICE)
    for text in "AB":
        school.grade([{"student": "s1", "1": text}])
    assert examgen.undo("out", 2) == {"s1": (0, 2)}


@pytest.mark.parametrize("who", ["S1", "code"])
def test_a_student_goes_by_any_spelling_of_their_id_or_their_papers_code(school, who):
    code = school.start(CHOICE)["s1"]["paper"]
    result = examgen.enter_answers("out", code.lower() if who == "code" else who, {"1": "A"})
    assert (result.student.id, result.score) == ("s1", 2)
