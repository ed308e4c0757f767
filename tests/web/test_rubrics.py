"""Marking with a rubric, and with a sheet of points."""

from pathlib import Path

import openpyxl
import pytest

import examgen
from tests.web.marking import QUESTIONS, RUBRIC, Desk, sit
from tests.web.sites import ESSAY


@pytest.fixture
def desk(school, serve):
    sit(school)
    return Desk(serve()).open("/review?question=1")


def essay_points(school):
    return [result["parts"][0]["points"] for result in school.grade().values()]


def test_items_add_up_and_deductions_alone_count_down(school, desk):
    desk.give(1, 3).give(3).give(1, points="2,5", reason="Nearly")
    assert essay_points(school) == [0.5, 3.5, 2.5]
    assert school.grade()["s3"]["parts"][0]["detail"] == "Defines it (+1); Nearly"


def test_the_working_starts_with_its_types_rubric(school, desk):
    desk.open("/review?question=2g").give(*range(1, len(desk.items) + 1))
    assert school.scores()["s1"] == 10


def test_an_edit_changes_all_who_have_the_item_until_it_is_undone(school, desk):
    desk.give(1).give(1, points="2")
    desk.edit(1, "Defines it well", "1.5")
    assert "follow it: 2" in desk.said
    assert essay_points(school) == [1.5, 2.5, 0]
    desk.undo().open("/review?question=1").edit(1, "", "0", remove="")
    assert essay_points(school) == [0, 1, 0]
    desk.undo()
    assert essay_points(school) == [1, 2, 0]


def test_undoing_the_first_mark_leaves_the_rubric_to_the_others(school, desk):
    first = desk.give(1).action
    assert desk.give(2).undo(first).student == "s1"
    assert essay_points(school) == [0, 3, 0]


def test_a_new_item_is_text_and_can_be_given(school, desk):
    desk.edit(0, "<b>$x^ & 100%", "−1")
    assert "&lt;b&gt;$x^ &amp; 100%" in desk.text
    desk.give(4)
    assert essay_points(school)[0] == 3
    school.run("grade out -j 1")


@pytest.mark.parametrize(("points", "cause"), [("5", "4 points"), ("many", "many"), ("nan", "nan")])
def test_an_item_with_impossible_points_is_refused(desk, points, cause):
    assert (desk.edit(0, "Too good", points).status, cause in desk.said) == (422, True)


def test_a_script_is_not_marked_with_nothing_or_with_an_item_that_has_changed(school, serve, desk):
    assert desk.give().status == 422
    Desk(serve(), "Sample A").open("/review?question=1").edit(1, "Defines it", "2")
    assert (desk.give(1).status, "Defines it (+2)" in desk.said) == (409, True)
    assert desk.edit(1, "Mine", "1").status == 409
    assert essay_points(school) == [0, 0, 0]


def test_after_the_release_only_the_teacher_edits_an_item_and_each_move_is_logged(school, serve, desk):
    desk.give(1).give(2)
    school.run("release out --yes --cut-off")
    assert (
        Desk(serve(), "Sample A").open("/review?question=1").edit(1, "Defines it", "2", reason="x").status
        == 403
    )
    assert desk.open("/review?question=1").edit(1, "Defines it", "2").status == 422
    desk.edit(1, "Defines it", "2", reason="Too harsh").undo()
    moves = [(a.detail, a.reason) for a in examgen.history("out", "s1") if a.kind == "regrade"]
    assert moves == [("9.0 → 10.0", "Too harsh"), ("10.0 → 9.0", "An earlier decision was undone.")]
    assert not any(action.kind == "regrade" for action in examgen.history("out", "s2"))


def test_the_exam_file_changes_a_rubric_that_is_in_use(school, desk):
    desk.give(1).give(2).give(2, 3)
    changed = QUESTIONS.replace('{ text = "Defines it", points = 1 },', "").replace("-0.5", "-1")
    changed = changed.replace("rubric = [", 'rubric = [{ text = "Says what it is", points = 0.5 },')
    school.exam(changed)
    school.run("grade out --exam exam.toml --no-pdf")
    assert essay_points(school) == [0.5, 3, 2]
    school.run("release out --yes --cut-off")
    school.exam(QUESTIONS)
    assert "a rubric" in school.refusal("grade out --exam exam.toml --no-pdf")
    school.run("release out --yes --exam exam.toml --regrade Mended")
    assert essay_points(school) == [1, 3, 2.5]


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (f'[[problem]]\ntype = "svm"\n{RUBRIC}', "needs one part that is marked by hand"),
        (f'[[problem]]\ntype = "svm"\nworking = 2\n{RUBRIC}', "gives 3 for 'Gives a remedy'"),
        (ESSAY + 'rubric = [{ text = "Good" }]', "points"),
    ],
)
def test_a_rubric_that_cannot_be_used_is_refused(school, problem, cause):
    school.exam(problem)
    school.roster()
    assert cause in school.refusal("generate exam.toml --roster roster.csv -o out --no-pdf")


def test_identical_typed_answers_are_decided_once_but_working_is_not(school, serve):
    sit(school, essay="It fits  the noise.")
    desk = Desk(serve()).open("/review?question=1")
    assert "3 students wrote this" in desk.said
    desk.give(1, writers="3")
    assert essay_points(school) == [1, 1, 1]
    assert desk.undo().give(2).student == "s2"
    assert essay_points(school) == [3, 0, 0]
    assert "wrote this" not in desk.open("/review?question=2g").said


def test_points_come_from_a_sheet_with_a_column_per_question(school, desk):
    school.run("review out -o points.xlsx --by-question")
    book = openpyxl.load_workbook("points.xlsx")
    book.active["D2"], book.active["E2"], book.active["E3"] = 4, "1,5", 0
    book.save("points.xlsx")
    school.run("override out --from points.xlsx")
    assert school.scores() == {"s1": 13.5, "s2": 8, "s3": 8}
    Path("points.csv").write_text("学号;第1题 /4;第2题\ns1;3;\ns3;;２\n", encoding="utf-8-sig")
    assert "Read points for 1, 2g" in school.run("override out --from points.csv").output
    assert school.scores() == {"s1": 12.5, "s2": 8, "s3": 10}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("student,1\ns1,2", "teacher has given s1's part 1 1, not 2"),
        ("student,1,2\ns2,1,7", "row 2, column '2': part 2g carries 0 to 2"),
        ("student,1,9\ns2,1,1", "the column '9' names no one part"),
        ("student,1\ns2,1\ns2,2", "an earlier row"),
        ("student,1\ns2,good", "row 2, column '1'"),
    ],
)
def test_a_sheet_that_is_unclear_or_would_replace_a_markers_work_stores_nothing(school, desk, sheet, cause):
    desk.give(1)
    Path("points.csv").write_text(sheet, encoding="utf-8")
    assert cause in school.refusal("override out --from points.csv")
    assert essay_points(school) == [1, 0, 0]
