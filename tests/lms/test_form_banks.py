"""A teacher's own questions of every form, in both banks, read by stand-ins for Moodle and Canvas."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.lms.canvas_reader import read_package
from tests.lms.lms_exam import LmsExam

EXAMS = Path(__file__).parents[1] / "data" / "exams"


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    root = tmp_path_factory.mktemp("forms")
    shutil.copy(EXAMS / "bank.toml", root)
    toml = (EXAMS / "forms.toml").read_text(encoding="utf-8").replace('seed = "sample"', "shuffle = true")
    return LmsExam(root, toml, jobs=1)


def test_moodle_marks_every_form_and_its_report_comes_back(exam):
    questions = exam.moodle(variants=3)
    by_number = {}
    for question in questions:
        assert question.mark(question.right_answers()) == 1
        by_number.setdefault(exam.banked(question.code).problem.number, []).append(question)
    assert [by_number[number][0].right_answers() for number in (1, 2, 3, 4)] == [
        ["B"],
        [["A", "B"]],
        ["False"],
        ["gain ratio"],
    ]
    assert by_number[4][0].mark(["information gain ratio"]) == 1
    assert [len(by_number[number]) for number in (12, 13)] == [3, 2]
    attempt = [(own[-1], own[-1].right_answers()) for own in by_number.values()]
    (result, _) = exam.grade([("s1", "2026-01-05 12:00", attempt)]).results
    assert result.score == result.out_of - 5  # the two written parts


def test_canvas_has_an_item_type_for_every_form(exam):
    path = exam.export("qti", "quiz.zip", variants=3).path
    items = [group.items[0] for group in read_package(path)[1]]
    kinds = [item.kind.removesuffix("_question") for item in items[:6]]
    assert kinds == [
        "multiple_choice",
        "multiple_answers",
        "multiple_choice",
        "short_answer",
        "matching",
        "matching",
    ]
    assert [[text for text, right in item.choices.items() if right] for item in items[:3]] == [
        ["B"],
        ["A", "B"],
        ["False"],
    ]
    with zipfile.ZipFile(path) as archive:
        quiz = ElementTree.fromstring(
            archive.read(next(n for n in archive.namelist() if n.count("examgen") == 2))
        )
    word, matching = list(quiz.iterfind(".//{*}item"))[3:5]
    assert [equal.text for equal in word.iterfind(".//{*}varequal")] == [
        "gain ratio",
        "information gain ratio",
    ]
    letters = ["ABCD"[int(equal.text) - 1] for equal in matching.iterfind(".//{*}varequal")]
    for letter, text in zip(letters, ["information gain", "gain ratio", "Gini index"], strict=True):
        assert f"{letter}.</strong> {text}" in items[4].text.replace("b>", "strong>")


def test_a_pool_s_questions_come_back_from_moodle_in_their_own_forms(tmp_path):
    forms = ["answer = true", "answer = [[1, 2], [3, 4]]", 'order = ["x", "y", "z"]', 'answer = "margin"']
    (tmp_path / "bank.toml").write_text("".join(f'[[problem]]\ntext = "?"\n{form}\n' for form in forms))
    students = ["s1", "s2", "s3", "s4"]
    exam = LmsExam(tmp_path, '[[problem]]\ntype = "pool"\nfrom = "bank.toml"\n', students)
    attempts = [
        (id, "2026-01-05 12:00", [(question, question.right_answers())])
        for id, question in zip(students, exam.moodle(variants=4), strict=True)
    ]
    assert [result.score for result in exam.grade(attempts).results] == [1] * 4
    (group,) = read_package(exam.export("qti", "quiz.zip", variants=4).path)[1]
    assert len({item.kind for item in group.items}) == 4
