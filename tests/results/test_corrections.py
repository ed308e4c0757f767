"""Keys and rules that are changed after the exam, one change on top of another."""

import pytest

import examgen
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from tests.school import CHOICE, number_questions
from tests.web.sites import ESSAY

THREE_CHOICES = CHOICE.replace('"two"', '"two", "three"')
WORD = '[[problem]]\ntype = "fixed"\ntext = "The ____ rule."\nanswer = "chain"\npoints = 2\n'


def sit(school, question, texts):
    school.start(question, ids=texts)
    school.grade([{"student": text, "1": text.rstrip("2")} for text in texts])


def outcomes():
    """Each student's points, or ? while their answer awaits review."""
    with Record("out") as record:
        ledger = Ledger(record)
        marks = [ledger.result(seat).mark("1") for seat in ledger.seats]
    return "".join("?" if mark.review else f"{mark.points:g}" for mark in marks)


def test_a_new_key_for_a_choice_replaces_all_that_was_accepted(school):
    sit(school, THREE_CHOICES, ["A", "B", "C"])
    examgen.release("out")
    for answer, how, expected in (
        ("B", "also", "220"),
        ("C", "instead", "002"),
        ("A,B", "instead", "220"),
        ("C", "also", "222"),
    ):
        examgen.correct("out", "1", answer, "Misprint.", how)
        assert outcomes() == expected
    # The corrections that remain apply in turn, whichever is taken back.
    *_, only_c, a_or_b, also_c = (action.number for action in examgen.history("out"))
    for action, expected in ((a_or_b, "002"), (only_c, "222"), (also_c, "220")):
        examgen.undo("out", action)
        assert outcomes() == expected


def test_the_last_word_on_each_word_stands(school):
    sit(school, WORD, ["chain", "product", "sum"])
    for answer, how, expected in (
        ("product", "also", "22?"),
        ("sum", "wrong", "220"),
        ("sum", "instead", "?22"),
        ("product", "wrong", "?02"),
        ("chain", "wrong", "002"),
        ("chain", "also", "202"),
    ):
        examgen.correct("out", "1", answer, "Misprint.", how)
        assert outcomes() == expected


def test_a_word_is_decided_for_all_who_wrote_it_only_if_that_is_asked(school):
    sit(school, WORD, ["sum", "sum2", "product", "product2"])
    assert [(item.student, item.writers) for item in examgen.review("out")] == [("sum", 2), ("product", 2)]
    for student, points, for_class, expected in (
        ("sum", 0, True, "00??"),
        ("sum", 2, True, "22??"),
        ("sum2", 2, True, "22??"),
        ("product", 2, None, "222?"),
    ):
        options = {"for_class": True} if for_class else {}
        examgen.override("out", [examgen.Override(student, "1", points, "Decided.", **options)])
        assert outcomes() == expected
    # A word that is listed settles it for those who hand in later too.
    examgen.enter_answers("out", "product2", {"1": "sum"})
    assert outcomes() == "2222"


def test_points_for_any_other_answer_are_that_students_alone(school):
    sit(school, number_questions(2), ["7", "72", "what", "what2"])
    examgen.override(
        "out", [examgen.Override(id, "1", 2, "Decided.", for_class=True) for id in ("7", "what")]
    )
    assert outcomes() == "202?"


def test_an_essay_has_no_key_to_correct(school):
    school.start(ESSAY)
    assert "no key of yours" in school.refusal("correct out 1 anything --reason misprint")


@pytest.mark.parametrize("change", [("points = 2", "points = 4"), ("[[", "round_totals = 1\n[[")])
def test_only_a_regrade_reweighs_released_marks(school, change):
    sit(school, CHOICE, ["A"])
    examgen.release("out")
    school.exam(CHOICE.replace("Which", "What"))
    school.run("grade out --exam exam.toml --no-pdf")
    school.exam(CHOICE.replace(*change))
    assert "marks are released" in school.refusal("grade out --exam exam.toml --no-pdf")


def test_no_undo_brings_back_one_students_marks_of_the_old_points(school):
    sit(school, CHOICE, ["A", "B"])
    examgen.release("out")
    school.exam(CHOICE.replace("points = 2", "points = 4"))
    examgen.release("out", regrade_for="Reweighed.", exam_file="exam.toml")
    with pytest.raises(examgen.ExamgenError, match="before the points were changed"):
        examgen.undo("out", examgen.history("out")[-1].number, student="B")
    assert outcomes() == "40"
